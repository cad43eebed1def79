"""Parameters and branch lengths on a fixed topology. Needs a family in double precision.

The two are improved in turn. The tree's overall scale moves with the parameters, as one more
coordinate, because taking turns is slow along that direction.
"""

import math

import numpy as np

from cogtree.kernels.branches import fit_edges, saturate_edges
from cogtree.kernels.jit import entry, implements, inner
from cogtree.kernels.layout import MAX_LENGTH, MIN_LENGTH, Floats
from cogtree.kernels.primitives import Family, configure
from cogtree.kernels.quasi_newton import (
    Ascent,
    accept_trial,
    choose_direction,
    make_ascent,
    place_trial,
    remember_gradient,
)
from cogtree.kernels.topology import Topology, forget_partials, log_likelihood

_MAX_ROUNDS = 1000
_STEPS_PER_ROUND = 6
_SWEEPS_PER_ROUND = 3
_MAX_BACKTRACKS = 10
_NUDGE = 1e-6
_FIRST_STEP = 0.1
_SNAP_BELOW = 1e-3
_FLAT = 1e-9


def fit(
    family: Family, tree: Topology, coordinates: Floats, bounds: Floats, tolerance: float
) -> tuple[float, Floats]:
    """Fit `tree`'s lengths in place; return the log-likelihood and the new coordinates.

    `bounds` has shape (2, coordinates). An infinite `tolerance` changes nothing and only scores.
    """
    point, lower, upper = np.c_[np.vstack([coordinates, bounds]), [0, -np.inf, np.inf]].copy()
    score = _fit(family, tree, make_ascent(point, lower, upper), tree.lengths.copy(), tolerance)
    return score, point[:-1]


@inner
def _score(family: Family, tree: Topology, point: Floats, unscaled: Floats) -> float:
    scale = math.exp(point[-1])
    for slot in range(len(unscaled)):
        if MIN_LENGTH < unscaled[slot] < MAX_LENGTH:
            tree.lengths[slot] = min(max(unscaled[slot] * scale, MIN_LENGTH), MAX_LENGTH)
    configure(family, point)
    forget_partials(tree)
    return log_likelihood(family, tree)


def fill_gradient(
    family: Family, tree: Topology, ascent: Ascent, unscaled: Floats, score: float
) -> None:
    """Set the gradient and the stiffness at the ascent's point, where the tree has `score`."""
    raise NotImplementedError


@implements(fill_gradient, None)
def _fill_differences(
    family: Family, tree: Topology, ascent: Ascent, unscaled: Floats, score: float
) -> None:
    point, steepest = ascent.point, 1.0
    for index in range(len(point)):
        held = point[index]
        point[index] = held + _NUDGE
        ascent.gradient[index] = (_score(family, tree, point, unscaled) - score) / _NUDGE
        point[index] = held
        steepest = max(steepest, abs(ascent.gradient[index]))
    for index in range(len(point)):
        ascent.stiffness[index] = steepest / _FIRST_STEP


@inner
def _snap_to_bounds(
    family: Family, tree: Topology, ascent: Ascent, unscaled: Floats, score: float
) -> None:
    """Finish the estimates that were heading for a bound, where the likelihood flattens out."""
    point = ascent.point
    for index in range(len(point) - 1):
        held = point[index]
        point[index] = ascent.upper[index] if ascent.gradient[index] > 0 else ascent.lower[index]
        if point[index] != held and not tree.stop[0]:
            reached = _score(family, tree, point, unscaled)
            if reached > score + _FLAT:
                score, held = reached, point[index]
        point[index] = held
    _score(family, tree, point, unscaled)
    saturate_edges(family, tree)


@entry
def _fit(
    family: Family, tree: Topology, ascent: Ascent, unscaled: Floats, tolerance: float
) -> float:
    score = _score(family, tree, ascent.point, unscaled)
    remembered = 0
    gain = np.inf
    for _ in range(_MAX_ROUNDS):
        if gain <= tolerance or tree.stop[0]:
            break
        before = score
        for _ in range(_SWEEPS_PER_ROUND):
            if fit_edges(family, tree, 0.1 * tolerance) < tolerance:
                break
        for slot in range(len(unscaled)):
            unscaled[slot] = tree.lengths[slot]
        ascent.point[-1] = 0.0
        score = log_likelihood(family, tree)
        enough = max(0.3 * tolerance, 0.01 * min(score - before, 1.0))
        for step in range(_STEPS_PER_ROUND):
            fill_gradient(family, tree, ascent, unscaled, score)
            if step:
                remember_gradient(ascent, remembered)
                remembered += 1
            slope = choose_direction(ascent, remembered)
            # Until a few steps have shown the curvature, a long valley looks like a summit.
            if tree.stop[0] or not slope > (
                enough if remembered >= min(len(ascent.point), 4) else _FLAT
            ):
                break
            stride, reached = 1.0, -np.inf
            for _ in range(_MAX_BACKTRACKS):
                place_trial(ascent, stride)
                reached = _score(family, tree, ascent.trial, unscaled)
                if reached > score or tree.stop[0]:
                    break
                # The top of the parabola through both scores and the slope.
                stride *= max(0.1, 0.5 * slope * stride / (slope * stride + score - reached))
            if not reached > score:
                remembered = 0
                break
            accept_trial(ascent, remembered)
            score = reached
        score = _score(family, tree, ascent.point, unscaled)
        gain = score - before
    if tolerance < _SNAP_BELOW:
        _snap_to_bounds(family, tree, ascent, unscaled, score)
        score = log_likelihood(family, tree)
    return score
