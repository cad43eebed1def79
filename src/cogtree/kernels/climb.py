"""Hill climbing by subtree moves, with random kicks to leave a local optimum."""

from typing import NamedTuple

import numpy as np

from cogtree.kernels.branches import fit_edge
from cogtree.kernels.constraint import Constraint, bar_places
from cogtree.kernels.jit import entry, inner
from cogtree.kernels.layout import Floats, Integers
from cogtree.kernels.primitives import Family, configure
from cogtree.kernels.spr import Effort, Scratch, improve_subtree, make_scratch, regraft
from cogtree.kernels.topology import (
    Topology,
    all_slots,
    count_tips,
    disturb,
    forget_partials,
    is_inner,
    list_edges,
    log_likelihood,
    other_slots,
)

# Rounding in single precision could let two equally good trees displace each other for ever.
_MAX_ROUNDS = 50
_MAX_SWEEPS = 10
# A length that gains this share of the tolerance has moved enough to unsettle its neighbours.
_RIPPLE = 0.1
# Kicks go on from any tree whose log-likelihood is within this of the best.
_PLATEAU = 1.5
_BEST, _CURRENT = range(2)


class Climber(NamedTuple):
    restless: Integers  # (nodes,) whether something changed nearby since the node was last tried
    touched: Integers  # (nodes,) whether it was restless at any time since the last kick
    saved_back: Integers  # (2, slots): the best tree, and the one that kicks start from
    saved_lengths: Floats


def climb(
    family: Family,
    tree: Topology,
    coordinates: Floats,
    effort: Effort,
    sides: Integers,
    draws: Floats,
) -> float:
    """Take `tree` to a local optimum, then kick it, and return its log-likelihood.

    `draws` holds uniform numbers in the shape (kicks, 1 + most moves per kick, 4).
    `sides` gives the splits to keep, as `make_constraint` takes them.
    """
    restless, touched = np.ones((2, len(tree.facing)), np.int64)
    climber = Climber(restless, touched, np.array([tree.back] * 2), np.array([tree.lengths] * 2))
    return _climb(family, tree, climber, make_scratch(effort, sides), coordinates, effort, draws)


@inner
def _stir(tree: Topology, restless: Integers, slot: int) -> None:
    """Mark `slot`'s node and its neighbours."""
    restless[slot >> 2] = True
    if is_inner(tree, slot):
        for side in all_slots(slot):
            restless[tree.back[side] >> 2] = True


@inner
def _stir_move(tree: Topology, restless: Integers, pruned: int, joined: int) -> None:
    left, right = other_slots(pruned)
    for slot in (joined, tree.back[joined], tree.back[pruned], tree.back[left], tree.back[right]):
        _stir(tree, restless, slot)


@inner
def _fit_around(
    family: Family, tree: Topology, chosen: Integers, touched: Integers, tolerance: float
) -> float:
    """Improve the lengths at the chosen nodes once, and return the gain."""
    list_edges(tree)
    total = 0.0
    for index in range(len(tree.edges)):
        slot = tree.edges[index]
        near, far = slot >> 2, tree.back[slot] >> 2
        if chosen[near] or chosen[far]:
            gain = fit_edge(family, tree, slot, tolerance)
            if gain > _RIPPLE * tolerance:
                touched[near] = touched[far] = True
            total += gain
    return total


@inner
def _settle(
    family: Family, tree: Topology, climber: Climber, scratch: Scratch, effort: Effort
) -> None:
    """Fit lengths and move subtrees around the restless nodes until none is left."""
    restless = climber.restless
    for _ in range(_MAX_ROUNDS):
        _fit_around(family, tree, restless, climber.touched, effort.tolerance)
        for tip in range(count_tips(tree)):
            restless[tip] = False
        moved = False
        for index in range(len(tree.edges)):
            slot = tree.edges[index]
            if tree.stop[0] or not (is_inner(tree, slot) and restless[slot >> 2]):
                continue
            restless[slot >> 2], climber.touched[slot >> 2] = False, True
            for pruned in all_slots(slot):
                joined = tree.back[other_slots(pruned)[0]]
                if improve_subtree(family, tree, scratch, effort, pruned):
                    _stir_move(tree, restless, pruned, joined)
                    moved = True
        if not moved:
            break


@inner
def _kick(
    tree: Topology,
    restless: Integers,
    constraint: Constraint,
    node: int,
    draws: Floats,
    length: float,
) -> None:
    """Swap subtrees at random across the inner edges along a short random walk."""
    for move in range(1, 2 + int(draws[0, 1] * (len(draws) - 1))):
        # Of the node's inner edges, prefer short ones: the data say least about them.
        crossed, shortest = 0, np.inf
        for position in range(3):
            slot = 4 * node + position
            jittered = (tree.lengths[slot] + length) * draws[move, position]
            if is_inner(tree, tree.back[slot]) and jittered < shortest:
                crossed, shortest = slot, jittered
        choice, entry = int(draws[move, 3] * 4), tree.back[crossed]
        pruned, place = other_slots(crossed)[choice & 1], other_slots(entry)[choice >> 1]
        if constraint.beyond.shape[2]:
            bar_places(tree, constraint, pruned)
        if constraint.barred[tree.back[place] >> 2]:
            node = entry >> 2
            continue
        joined = tree.back[other_slots(pruned)[0]]
        regraft(tree, pruned, place, max(tree.lengths[pruned], length))
        _stir_move(tree, restless, pruned, joined)
        beyond = tree.back[other_slots(pruned)[1]]
        node = (beyond if is_inner(tree, beyond) else entry) >> 2


@inner
def _save(tree: Topology, climber: Climber, which: int) -> None:
    for slot in range(len(tree.back)):
        climber.saved_back[which, slot] = tree.back[slot]
        climber.saved_lengths[which, slot] = tree.lengths[slot]


@inner
def _restore(tree: Topology, climber: Climber, which: int) -> None:
    for slot in range(len(tree.back)):
        relinked = tree.back[slot] != climber.saved_back[which, slot]
        if relinked or tree.lengths[slot] != climber.saved_lengths[which, slot]:
            disturb(tree, slot)
    for slot in range(len(tree.back)):
        tree.back[slot] = climber.saved_back[which, slot]
        tree.lengths[slot] = climber.saved_lengths[which, slot]


@inner
def _polish(
    family: Family, tree: Topology, touched: Integers, tolerance: float, wanted: float
) -> float:
    """The log-likelihood, after fitting the touched lengths if it may then reach `wanted`."""
    reached = log_likelihood(family, tree)
    if reached < wanted - _PLATEAU:
        return reached
    for _ in range(_MAX_SWEEPS):
        if _fit_around(family, tree, touched, touched, tolerance) < tolerance:
            break
    return log_likelihood(family, tree)


@entry
def _climb(
    family: Family,
    tree: Topology,
    climber: Climber,
    scratch: Scratch,
    coordinates: Floats,
    effort: Effort,
    draws: Floats,
) -> float:
    configure(family, coordinates)
    forget_partials(tree)
    tips = count_tips(tree)
    best = current = -np.inf
    centre, on_plateau = tips, False
    for kick in range(-1, len(draws)):
        if tree.stop[0]:
            break
        if kick >= 0:
            for node in range(len(climber.touched)):
                climber.touched[node] = False
            # Where one kick found another tree about as good, the next may find a better one.
            if not on_plateau:
                centre = tips + int(draws[kick, 0, 0] * (tips - 2))
            _kick(
                tree, climber.restless, scratch.constraint, centre, draws[kick], effort.short_length
            )
        _settle(family, tree, climber, scratch, effort)
        reached = _polish(family, tree, climber.touched, effort.tolerance, best - _PLATEAU)
        accepted = reached > best - _PLATEAU
        if kick >= 0:
            moved = accepted and abs(reached - current) > effort.tolerance
            on_plateau = moved or (on_plateau and draws[kick, 0, 2] < 0.5)
        if reached > best:
            best = reached
            _save(tree, climber, _BEST)
        if accepted:
            current = reached
            _save(tree, climber, _CURRENT)
        else:
            _restore(tree, climber, _CURRENT)
    _restore(tree, climber, _BEST)
    return best
