"""Start trees, built by adding the tips one at a time: anywhere, or where parsimony is best."""

from typing import Any

import numpy as np
from numba.extending import intrinsic

from cogtree.kernels.jit import entry, inlined, inner
from cogtree.kernels.layout import Floats, Integers, count_slots
from cogtree.kernels.topology import (
    Topology,
    count_tips,
    is_inner,
    link,
    make_topology,
    other_slots,
)


def add_tips(
    states: Integers, binding_words: int, order: Integers, draws: Floats, length: float
) -> tuple[Integers, Floats]:
    """The `back` and `lengths` of a tree with every branch at `length`.

    `states[tip, s]` has a bit set for each column in which the tip may be in state `s` (0 or 1).
    `draws[step]` chooses among equally good edges, so without columns the tree is uniformly random.
    The columns of the first `binding_words` outweigh all others, so each changes only once.
    """
    slots = count_slots(len(states))
    tree = make_topology(np.zeros(slots, np.int64), np.zeros(slots), np.zeros(1, np.int64))
    sets = np.empty((slots, *states.shape[1:]), np.uint64)
    sets[: 4 * len(states) : 4] = states
    _add_tips(tree, sets, binding_words, order, draws, length)
    return tree.back, tree.lengths


@intrinsic
def _count_bits(typing: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, values: builder.ctpop(values[0])


@inlined
def _fitch(sets: Integers, left: int, right: int, word: int) -> tuple[int, int]:
    left_absent, left_present = sets[left, 0, word], sets[left, 1, word]
    right_absent, right_present = sets[right, 0, word], sets[right, 1, word]
    absent, present = left_absent & right_absent, left_present & right_present
    conflict = ~(absent | present)
    return absent | conflict, present | conflict


@inner
def _fill_set(tree: Topology, sets: Integers, slot: int) -> bool:
    """Find the Fitch set of all that lies behind `slot`, and return whether it changed."""
    left, right = other_slots(slot)
    left, right, change = tree.back[left], tree.back[right], np.uint64(0)
    for word in range(sets.shape[2]):
        absent, present = _fitch(sets, left, right, word)
        change |= (absent ^ sets[slot, 0, word]) | (present ^ sets[slot, 1, word])
        sets[slot, 0, word], sets[slot, 1, word] = absent, present
    return bool(change)


@inner
def _spread_sets(tree: Topology, sets: Integers, node: int) -> None:
    """Fill a new node's sets, and those outwards from it for as far as they change."""
    for position in range(3):
        _fill_set(tree, sets, node + position)
    tree.pending[0], tree.pending[1], waiting = node + 1, node + 2, 2
    while waiting:
        waiting -= 1
        reached = tree.back[tree.pending[waiting]]
        if is_inner(tree, reached):
            for slot in other_slots(reached):
                if _fill_set(tree, sets, slot):
                    tree.pending[waiting] = slot
                    waiting += 1


@entry
def _add_tips(
    tree: Topology,
    sets: Integers,
    binding_words: int,
    order: Integers,
    draws: Floats,
    length: float,
) -> None:
    tips = count_tips(tree)
    link(tree, 4 * order[0], 4 * order[1], length)
    tree.edges[0] = 4 * order[0]
    for step in range(2, tips):
        tip, edges, lowest, ties = 4 * order[step], 2 * step - 3, np.inf, 0
        for index in range(edges):
            slot, cost = tree.edges[index], np.uint64(0)
            for word in range(sets.shape[2]):
                absent, present = _fitch(sets, slot, tree.back[slot], word)
                cost += _count_bits(~(absent & sets[tip, 0, word] | present & sets[tip, 1, word]))
                if word == binding_words - 1:
                    cost <<= np.uint64(32)
                if cost > lowest:
                    break
            if cost < lowest:
                lowest, ties = float(cost), 0
            if cost == lowest:
                tree.pending[ties] = slot
                ties += 1
        place, node = tree.pending[int(draws[step] * ties)], 4 * (tips + step - 2)
        tree.edges[edges], tree.edges[edges + 1] = tree.back[place], tip
        link(tree, node + 2, tree.back[place], length)
        link(tree, node + 1, place, length)
        link(tree, node, tip, length)
        _spread_sets(tree, sets, node)
