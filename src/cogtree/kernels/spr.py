"""One subtree's prune-and-regraft move: scan for places, try the best, keep or undo."""

from typing import NamedTuple

import numpy as np

from cogtree.kernels.branches import fit_edge
from cogtree.kernels.constraint import Constraint, bar_places, make_constraint
from cogtree.kernels.jit import inlined, inner
from cogtree.kernels.layout import (
    EMPTY_LENGTH,
    MAX_LENGTH,
    MAX_RADIUS,
    MIN_LENGTH,
    Floats,
    Integers,
)
from cogtree.kernels.primitives import Family, combine, score_insertion
from cogtree.kernels.topology import (
    Topology,
    branch_beyond,
    disturb,
    face,
    is_inner,
    link,
    other_slots,
)

_JOURNAL_SIZE = 32
_MOST_LOOKS = 4


class Effort(NamedTuple):
    """How hard to look. All but `trials` and `short_length` are in log-likelihood units."""

    reach: float  # the scan goes on past an edge that scores within this of the best
    margin: float  # a place is tried if, before any fitting, it loses less than this
    second_look: float  # a move still this close after fitting has more edges fitted
    trials: int  # the most places tried for one subtree
    min_gain: float
    tolerance: float  # for `fit_edge`
    short_length: float  # no pruned branch is scanned with less


class Scratch(NamedTuple):
    frontier: Integers  # (scan stack, 3): exit slot, entry slot, depth
    places: Integers  # (trials,) best first
    place_gains: Floats  # (trials,)
    journal_slots: Integers  # (entries, 2): the two ends of an edge before the move
    journal_lengths: Floats  # (entries,)
    constraint: Constraint


def make_scratch(effort: Effort, sides: Integers) -> Scratch:
    return Scratch(
        np.empty((2 * MAX_RADIUS + 2, 3), np.int64),
        np.empty(effort.trials, np.int64),
        np.empty(effort.trials),
        np.empty((_JOURNAL_SIZE, 2), np.int64),
        np.empty(_JOURNAL_SIZE),
        make_constraint(sides),
    )


@inlined
def _joined_length(tree: Topology, pruned: int) -> float:
    left, right = other_slots(pruned)
    return float(min(tree.lengths[left] + tree.lengths[right], MAX_LENGTH))


@inlined
def _half(length: float) -> float:
    return max(0.5 * length, MIN_LENGTH)


@inlined
def _is_empty(tree: Topology, slot: int) -> bool:
    return bool(tree.lengths[slot] < EMPTY_LENGTH)


@inlined
def _rank_place(scratch: Scratch, found: int, place: int, gain: float) -> int:
    """Put `place` among the best so far, and return their number."""
    rank = found
    while rank > 0 and gain > scratch.place_gains[rank - 1]:
        if rank < len(scratch.places):
            scratch.places[rank] = scratch.places[rank - 1]
            scratch.place_gains[rank] = scratch.place_gains[rank - 1]
        rank -= 1
    if rank < len(scratch.places):
        scratch.places[rank], scratch.place_gains[rank] = place, gain
    return min(found + 1, len(scratch.places))


@inlined
def _push_exits(frontier: Integers, waiting: int, entry: int, depth: int) -> int:
    for exit_slot in other_slots(entry):
        frontier[waiting, 0], frontier[waiting, 1], frontier[waiting, 2] = exit_slot, entry, depth
        waiting += 1
    return waiting


@inner
def _scan(family: Family, tree: Topology, scratch: Scratch, effort: Effort, pruned: int) -> int:
    """Rank the edges that might take the subtree beyond `pruned`. The tree is not changed."""
    left, right = other_slots(pruned)
    if scratch.constraint.beyond.shape[2]:
        bar_places(tree, scratch.constraint, pruned)
    for slot in (pruned, left, right):
        face(family, tree, tree.back[slot])
    subtree = branch_beyond(tree, pruned)
    current = score_insertion(
        family, branch_beyond(tree, left), branch_beyond(tree, right), subtree
    )
    subtree = subtree[0], max(subtree[1], effort.short_length)
    first_scratch_row = len(tree.facing)
    best, found = 0.0, 0
    for ahead, behind in ((left, right), (right, left)):
        if not is_inner(tree, tree.back[ahead]):
            continue
        waiting = _push_exits(scratch.frontier, 0, tree.back[ahead], 0)
        while waiting:
            waiting -= 1
            frontier = scratch.frontier
            place, entry, depth = frontier[waiting, 0], frontier[waiting, 1], frontier[waiting, 2]
            if scratch.constraint.barred[tree.back[place] >> 2]:
                continue
            row = first_scratch_row + depth
            if depth:
                passed = row - 1, tree.lengths[entry]
            else:
                passed = tree.back[behind] >> 2, _joined_length(tree, pruned)
            aside = place ^ entry ^ (entry | 3)  # the node's third slot
            combine(family, row, passed, branch_beyond(tree, aside), False)
            half, target = _half(tree.lengths[place]), tree.back[place]
            gain = best
            # Past one empty edge, another is the same point of the tree.
            if not (_is_empty(tree, place) and _is_empty(tree, entry)):
                gain = score_insertion(family, (row, half), (target >> 2, half), subtree) - current
                best = max(best, gain)
                if gain > -effort.margin:
                    found = _rank_place(scratch, found, place, gain)
            if gain > best - effort.reach and depth + 1 < MAX_RADIUS and is_inner(tree, target):
                waiting = _push_exits(frontier, waiting, target, depth + 1)
    return found


@inner
def regraft(tree: Topology, pruned: int, place: int, subtree_length: float) -> None:
    """Move `pruned`'s node, with the subtree beyond that slot, to the middle of `place`'s edge."""
    left, right = other_slots(pruned)
    target, half = tree.back[place], _half(tree.lengths[place])
    disturb(tree, pruned)
    disturb(tree, place)
    link(tree, tree.back[left], tree.back[right], _joined_length(tree, pruned))
    link(tree, left, place, half)
    link(tree, right, target, half)
    link(tree, pruned, tree.back[pruned], subtree_length)


@inlined
def _record(tree: Topology, scratch: Scratch, entries: int, slot: int) -> int:
    scratch.journal_slots[entries, 0], scratch.journal_slots[entries, 1] = slot, tree.back[slot]
    scratch.journal_lengths[entries] = tree.lengths[slot]
    return entries + 1


@inner
def _undo(tree: Topology, scratch: Scratch, entries: int) -> None:
    slots = scratch.journal_slots
    for entry in range(entries):
        disturb(tree, slots[entry, 0])
        disturb(tree, slots[entry, 1])
    while entries:
        entries -= 1
        link(tree, slots[entries, 0], slots[entries, 1], scratch.journal_lengths[entries])


@inner
def _try_move(
    family: Family, tree: Topology, scratch: Scratch, effort: Effort, pruned: int, rank: int
) -> bool:
    left, right = other_slots(pruned)
    place, gain, joined = scratch.places[rank], scratch.place_gains[rank], tree.back[left]
    entries = 0
    for slot in (pruned, left, right, place):
        entries = _record(tree, scratch, entries, slot)
    regraft(tree, pruned, place, max(tree.lengths[pruned], effort.short_length))
    changed = (left, right, pruned, joined)
    for slot in changed:
        gain += fit_edge(family, tree, slot, effort.tolerance)
    # With nothing on the edge that the move made, the data do not want the new group.
    hope = 0.0 if _is_empty(tree, left) else effort.second_look
    around = (joined, tree.back[joined], tree.back[left], tree.back[right], tree.back[pruned])
    for look in range(_MOST_LOOKS):
        if not -hope < gain <= effort.min_gain:
            break
        before = gain
        for end in around:
            if is_inner(tree, end):
                for slot in other_slots(end):
                    if look == 0:
                        entries = _record(tree, scratch, entries, slot)
                    gain += fit_edge(family, tree, slot, effort.tolerance)
        for slot in changed:
            gain += fit_edge(family, tree, slot, effort.tolerance)
        hope = gain - before
    if gain > effort.min_gain:
        return True
    _undo(tree, scratch, entries)
    return False


@inner
def improve_subtree(
    family: Family, tree: Topology, scratch: Scratch, effort: Effort, pruned: int
) -> bool:
    """Move the subtree beyond `pruned` if a better place is found."""
    for rank in range(_scan(family, tree, scratch, effort, pruned)):
        if _try_move(family, tree, scratch, effort, pruned, rank):
            return True
    return False
