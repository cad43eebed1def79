"""Which moves keep the splits that a search must respect.

A split has two sides, and may leave tips out. A tree has it unless some edge has tips of both
sides at each of its ends.
"""

from typing import NamedTuple

import numpy as np

from cogtree.kernels.jit import inlined, inner
from cogtree.kernels.layout import Integers
from cogtree.kernels.topology import Topology, is_inner, other_slots


class Constraint(NamedTuple):
    """A set bit says that a part of the tree has a tip on that side of that split."""

    beyond: Integers  # (nodes, 2, words): the node's subtree, seen from the pruned node
    behind: Integers  # the same shape: the rest, without the pruned subtree
    barred: Integers  # (nodes,) whether the edge to the node may not take the pruned subtree


def make_constraint(sides: Integers) -> Constraint:
    """`sides` has the shape (tips, 2, words). With no words, everything is allowed."""
    beyond, behind = np.zeros((2, 2 * len(sides) - 2, *sides.shape[1:]), np.uint64)
    beyond[: len(sides)] = sides
    return Constraint(beyond, behind, np.zeros(len(beyond), np.int64))


@inlined
def _unite(
    into: Integers, node: int, first: Integers, one: int, second: Integers, other: int
) -> None:
    for side in range(2):
        for word in range(into.shape[2]):
            into[node, side, word] = first[one, side, word] | second[other, side, word]


@inner
def bar_places(tree: Topology, constraint: Constraint, pruned: int) -> None:
    """Find where the subtree beyond `pruned` may not go."""
    beyond, behind, barred = constraint
    order, listed, visited = tree.pending, 3, 0
    left, right = other_slots(pruned)
    order[0], order[1], order[2] = tree.back[pruned], tree.back[left], tree.back[right]
    while visited < listed:
        if is_inner(tree, order[visited]):
            for slot in other_slots(order[visited]):
                order[listed] = tree.back[slot]
                listed += 1
        visited += 1
    for index in range(listed - 1, -1, -1):
        if is_inner(tree, order[index]):
            left, right = other_slots(order[index])
            node = order[index] >> 2
            _unite(beyond, node, beyond, tree.back[left] >> 2, beyond, tree.back[right] >> 2)
    for node, other in ((order[1] >> 2, order[2] >> 2), (order[2] >> 2, order[1] >> 2)):
        _unite(behind, node, beyond, other, beyond, other)
        barred[node] = False
    moved = order[0] >> 2
    for index in range(1, listed):
        if not is_inner(tree, order[index]):
            continue
        parent, (left, right) = order[index] >> 2, other_slots(order[index])
        left, right = tree.back[left] >> 2, tree.back[right] >> 2
        for node, sibling in ((left, right), (right, left)):
            _unite(behind, node, behind, parent, beyond, sibling)
            barred[node] = barred[parent]
            for word in range(beyond.shape[2]):
                torn = behind[node, 0, word] & behind[node, 1, word]
                for side in range(2):
                    torn &= beyond[node, side, word] | beyond[moved, side, word]
                if torn:
                    barred[node] = True
