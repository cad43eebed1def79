"""The unrooted binary tree that kernels work on, and the walks over it.

Node `n` owns slots `4n`, `4n + 1` and `4n + 2`; a tip uses only the first. An edge is two slots
that point at each other. Each node has one partial, which covers everything but the edge at its
`facing` slot. All valid partials face the edge last worked on, so moving on to a nearby edge
recomputes only the nodes in between.
"""

import math
from typing import NamedTuple

import numpy as np

from cogtree.kernels.jit import inlined, inner
from cogtree.kernels.layout import Floats, Integers
from cogtree.kernels.primitives import Branch, Family, combine, edge_log_likelihood, tabulate_edge

STALE = -1


class Topology(NamedTuple):
    back: Integers  # (slots,) the slot at the other end of the edge
    lengths: Floats  # (slots,) equal at both ends; an edge of length zero stays so
    facing: Integers  # (nodes,) a slot, or STALE
    scales: Floats  # (nodes,) the logarithm of what `combine` took out, or NaN if not measured
    pending: Integers  # (nodes,) scratch for the walks here
    edges: Integers  # (nodes - 1,) filled by `list_edges`
    stop: Integers  # (1,) set from outside to end long work early


def make_topology(back: Integers, lengths: Floats, stop: Integers) -> Topology:
    """Wrap copies of `back` and `lengths`."""
    nodes = len(back) // 4
    facing, pending, edges = np.empty((3, nodes), np.int64)
    return Topology(back.copy(), lengths.copy(), facing, np.empty(nodes), pending, edges[1:], stop)


@inlined
def count_tips(tree: Topology) -> int:
    return (len(tree.facing) >> 1) + 1


@inlined
def is_inner(tree: Topology, slot: int) -> bool:
    return slot >> 2 >= count_tips(tree)


@inlined
def other_slots(slot: int) -> tuple[int, int]:
    position = slot & 3
    return (slot - 2 if position == 2 else slot + 1), (slot + 2 if position == 0 else slot - 1)


@inlined
def all_slots(slot: int) -> tuple[int, int, int]:
    # From Python 3.14, a starred tuple makes Numba allocate a list.
    left, right = other_slots(slot)
    return slot, left, right


@inlined
def branch_beyond(tree: Topology, slot: int) -> Branch:
    """The partial across `slot`'s edge, with that edge's length."""
    return tree.back[slot] >> 2, tree.lengths[slot]


@inlined
def link(tree: Topology, slot: int, other: int, length: float) -> None:
    tree.back[slot], tree.back[other] = other, slot
    tree.lengths[slot] = tree.lengths[other] = length


@inner
def list_edges(tree: Topology) -> None:
    """List the edges depth first from tip 0, each by its slot farther from that tip."""
    tree.pending[0] = tree.back[0]
    waiting, listed = 1, 0
    while waiting:
        waiting -= 1
        slot = tree.edges[listed] = tree.pending[waiting]
        listed += 1
        if is_inner(tree, slot):
            left, right = other_slots(slot)
            tree.pending[waiting], tree.pending[waiting + 1] = tree.back[left], tree.back[right]
            waiting += 2


@inner
def forget_partials(tree: Topology) -> None:
    for node in range(len(tree.facing)):
        tree.facing[node] = 4 * node if node < count_tips(tree) else STALE


@inlined
def disturb(tree: Topology, slot: int) -> None:
    """Mark as stale the partials that depend on `slot`'s node. Call it before a change there."""
    while is_inner(tree, slot) and tree.facing[slot >> 2] != STALE:
        node = slot >> 2
        slot = tree.back[tree.facing[node]]
        tree.facing[node] = STALE


@inlined
def _recompute(family: Family, tree: Topology, slot: int, measure: bool) -> None:
    left, right = other_slots(slot)
    scale = combine(
        family, slot >> 2, branch_beyond(tree, left), branch_beyond(tree, right), measure
    )
    tree.facing[slot >> 2], tree.scales[slot >> 2] = slot, scale if measure else math.nan


@inner
def _refresh(family: Family, tree: Topology, slot: int) -> None:
    """Recompute the partial that faces `slot`, and whichever below it are not valid."""
    tree.pending[0] = slot
    found, visited = 1, 0
    while visited < found:
        for side in other_slots(tree.pending[visited]):
            child = tree.back[side]
            if tree.facing[child >> 2] != child:
                tree.pending[found] = child
                found += 1
        visited += 1
    while found:
        found -= 1
        _recompute(family, tree, tree.pending[found], False)


@inlined
def face(family: Family, tree: Topology, slot: int) -> None:
    if tree.facing[slot >> 2] != slot:
        _refresh(family, tree, slot)


@inner
def log_likelihood(family: Family, tree: Topology) -> float:
    """Costs a pass over the sites only for the nodes that were touched since the last call."""
    list_edges(tree)
    log_scale = 0.0
    for index in range(len(tree.edges) - 1, -1, -1):
        slot = tree.edges[index]
        if is_inner(tree, slot):
            if tree.facing[slot >> 2] != slot or math.isnan(tree.scales[slot >> 2]):
                _recompute(family, tree, slot, True)
            log_scale += tree.scales[slot >> 2]
    tabulate_edge(family, 0, tree.back[0] >> 2)
    return log_scale + edge_log_likelihood(family, tree.lengths[0])
