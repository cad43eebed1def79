"""Search directions for maximising within bounds, by limited-memory BFGS.

SciPy's optimiser would hold the GIL, and its overhead exceeds a small wordlist's likelihood.
"""

from typing import NamedTuple

import numpy as np

from cogtree.kernels.jit import inlined, inner
from cogtree.kernels.layout import Floats

_MEMORY = 12
_MAX_STEP = 2.0


class Ascent(NamedTuple):
    point: Floats
    lower: Floats
    upper: Floats
    gradient: Floats
    stiffness: Floats  # a guess at each coordinate's curvature
    direction: Floats
    trial: Floats
    free: Floats  # 1 where a coordinate may move, else 0
    steps: Floats  # (memory, coordinates), a ring
    gradient_drops: Floats  # (memory, coordinates)
    shares: Floats  # (memory,)


def make_ascent(point: Floats, lower: Floats, upper: Floats) -> Ascent:
    gradient, stiffness, direction, trial, free = np.zeros((5, len(point)))
    steps, drops = np.zeros((2, _MEMORY, len(point)))
    return Ascent(
        point,
        lower,
        upper,
        gradient,
        stiffness,
        direction,
        trial,
        free,
        steps,
        drops,
        np.zeros(_MEMORY),
    )


@inner
def _dot(left: Floats, right: Floats, free: Floats) -> float:
    product = 0.0
    for index in range(len(free)):
        product += left[index] * right[index] * free[index]
    return product


@inlined
def _add(target: Floats, source: Floats, factor: float) -> None:
    for index in range(len(target)):
        target[index] += factor * source[index]


@inner
def choose_direction(ascent: Ascent, remembered: int) -> float:
    """Set the direction from the steps remembered so far, and return the slope along it."""
    direction, free, gradient = ascent.direction, ascent.free, ascent.gradient
    for index in range(len(free)):
        bound = ascent.upper[index] if gradient[index] > 0 else ascent.lower[index]
        free[index] = ascent.point[index] != bound
        direction[index] = gradient[index]
    oldest = max(0, remembered - _MEMORY)
    scale = 0.0
    for age in range(remembered - 1, oldest - 1, -1):
        step, drop = ascent.steps[age % _MEMORY], ascent.gradient_drops[age % _MEMORY]
        curvature = _dot(step, drop, free)
        if curvature > 0:
            share = ascent.shares[age % _MEMORY] = _dot(step, direction, free) / curvature
            _add(direction, drop, -share)
            if scale == 0:
                for index in range(len(free)):
                    scale += drop[index] ** 2 * free[index] / (ascent.stiffness[index] * curvature)
    for index in range(len(free)):
        direction[index] /= ascent.stiffness[index] * (scale or 1.0)
    for age in range(oldest, remembered):
        step, drop = ascent.steps[age % _MEMORY], ascent.gradient_drops[age % _MEMORY]
        curvature = _dot(step, drop, free)
        if curvature > 0:
            share = ascent.shares[age % _MEMORY] - _dot(drop, direction, free) / curvature
            _add(direction, step, share)
    longest = _MAX_STEP
    for index in range(len(free)):
        direction[index] *= free[index]
        longest = max(longest, abs(direction[index]))
    _add(direction, direction, _MAX_STEP / longest - 1)
    return _dot(gradient, direction, free)


@inner
def place_trial(ascent: Ascent, stride: float) -> None:
    for index in range(len(ascent.point)):
        moved = ascent.point[index] + stride * ascent.direction[index]
        ascent.trial[index] = min(max(moved, ascent.lower[index]), ascent.upper[index])


@inner
def accept_trial(ascent: Ascent, remembered: int) -> None:
    """Move to the trial point. Call `remember_gradient` once the gradient there is known."""
    for index in range(len(ascent.point)):
        ascent.steps[remembered % _MEMORY, index] = ascent.trial[index] - ascent.point[index]
        ascent.gradient_drops[remembered % _MEMORY, index] = ascent.gradient[index]
        ascent.point[index] = ascent.trial[index]


@inner
def remember_gradient(ascent: Ascent, remembered: int) -> None:
    _add(ascent.gradient_drops[remembered % _MEMORY], ascent.gradient, -1.0)
