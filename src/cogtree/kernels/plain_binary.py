"""BIN with one rate: a partial is one number per site.

For a partial likelihood x that number is the contrast √(π₀π₁)(x₁ − x₀)/(π₀x₀ + π₁x₁).
A branch multiplies it by a decay, and nothing can underflow.
"""

import math
from typing import NamedTuple

import numpy as np

from cogtree.kernels import primitives
from cogtree.kernels.jit import implements, inlined
from cogtree.kernels.lane_math import expm1, log
from cogtree.kernels.lanes import Lanes, at_least, at_most, load, store, total, width, zeros
from cogtree.kernels.layout import Floats, Integers, allocate, count_lanes, count_rows
from cogtree.kernels.primitives import Branch

# Positions in `PlainBinary.model`.
_RATE, _SKEW, _ABSENT_CONTRAST, _PRESENT_CONTRAST, _TIP_SCALE, _ABSENCES, _PRESENCES = range(7)
# Far below any true value: it only stops rounding from reaching zero.
_FLOOR = 1e-15
# A site's factor lies between 1e-7 and 1e8, so this many stay within single precision.
_LONGEST_RUN = 4


class PlainBinary(NamedTuple):
    partials: Floats  # (rows, sites)
    signs: Floats  # (tips, sites): 1 present, -1 absent, 0 missing
    weights: Floats  # (sites,)
    runs: Integers  # from `find_runs`
    table: Floats  # (sites,)
    model: Floats


def find_runs(weights: Floats) -> Integers:
    """The sites at which runs of equal vectors of weights start, and then the end.

    Within a run, likelihoods are multiplied and one logarithm serves them all.
    """
    vectors = weights.reshape(-1, count_lanes(weights.dtype))
    numbers = np.arange(len(vectors))
    differs = np.append(True, (vectors[1:] != vectors[:-1]).any(axis=1))
    place = numbers - np.maximum.accumulate(numbers * differs)
    return np.append(numbers[place % _LONGEST_RUN == 0] * vectors.shape[1], len(weights))


def make_plain_binary(
    signs: Floats, weights: Floats, runs: Integers, counts: tuple[int, int]
) -> PlainBinary:
    """`counts` holds the numbers of absent and of present cells in the whole matrix."""
    tips, sites = signs.shape
    rows = allocate((count_rows(tips) + 1, sites), signs.dtype)
    model = np.zeros(7)
    model[_ABSENCES], model[_PRESENCES] = counts
    return PlainBinary(rows[1:], signs, weights, runs, rows[0], model)


@implements(primitives.configure, PlainBinary)
def _configure(family: PlainBinary, coordinates: Floats) -> None:
    model = family.model
    absent = 1 / (1 + math.exp(coordinates[0]))
    present = 1 - absent
    spread = math.sqrt(absent * present)
    absent_contrast, present_contrast = -spread / absent, spread / present
    model[_RATE] = 0.5 / (absent * present)
    model[_SKEW] = absent_contrast + present_contrast
    model[_ABSENT_CONTRAST], model[_PRESENT_CONTRAST] = absent_contrast, present_contrast
    model[_TIP_SCALE] = model[_ABSENCES] * math.log(absent) + model[_PRESENCES] * math.log(present)
    for cell in range(0, family.signs.size, width(family.signs)):
        sign = load(family.signs, cell)
        contrast = at_least(sign, 0) * present_contrast - at_most(sign, 0) * absent_contrast
        store(family.partials, cell, contrast)


@inlined
def _decay(family: PlainBinary, length: float) -> Lanes:
    return 1 + expm1(zeros(family.table) - family.model[_RATE] * length)


@inlined
def _join(left: Lanes, right: Lanes, skew: float) -> tuple[Lanes, Lanes]:
    """The scale of two subtrees together, and their contrast times that scale."""
    product = left * right
    return 1 + product, left + right + skew * product


@implements(primitives.combine, PlainBinary)
def _combine(family: PlainBinary, row: int, left: Branch, right: Branch, measure: bool) -> float:
    partials, model, sites = family.partials, family.model, len(family.weights)
    left_decay, right_decay = _decay(family, left[1]), _decay(family, right[1])
    skew, lowest, highest = model[_SKEW], model[_ABSENT_CONTRAST], model[_PRESENT_CONTRAST]
    log_scale = zeros(partials)
    for site in range(0, sites, width(partials)):
        scale, contrast = _join(
            load(partials, left[0] * sites + site) * left_decay,
            load(partials, right[0] * sites + site) * right_decay,
            skew,
        )
        store(partials, row * sites + site, at_most(at_least(contrast / scale, lowest), highest))
        if measure:
            log_scale += load(family.weights, site) * log(scale)
    return float(total(log_scale)) if measure else 0.0


@implements(primitives.score_insertion, PlainBinary)
def _score_insertion(family: PlainBinary, near: Branch, far: Branch, subtree: Branch) -> float:
    partials, model, sites = family.partials, family.model, len(family.weights)
    near_decay, far_decay = _decay(family, near[1]), _decay(family, far[1])
    subtree_decay, skew = _decay(family, subtree[1]), model[_SKEW]
    score = zeros(partials)
    for run in range(len(family.runs) - 1):
        without = within = zeros(partials) + 1
        for site in range(family.runs[run], family.runs[run + 1], width(partials)):
            scale, contrast = _join(
                load(partials, near[0] * sites + site) * near_decay,
                load(partials, far[0] * sites + site) * far_decay,
                skew,
            )
            inserted = load(partials, subtree[0] * sites + site) * subtree_decay
            without *= scale
            within *= scale + inserted * contrast
        score += load(family.weights, family.runs[run]) * log(within / without)
    return float(total(score))


@implements(primitives.tabulate_edge, PlainBinary)
def _tabulate_edge(family: PlainBinary, near_row: int, far_row: int) -> None:
    partials, sites = family.partials, len(family.weights)
    for site in range(0, sites, width(partials)):
        product = load(partials, near_row * sites + site) * load(partials, far_row * sites + site)
        store(family.table, site, product)


@implements(primitives.edge_log_likelihood, PlainBinary)
def _edge_log_likelihood(family: PlainBinary, length: float) -> float:
    decay = _decay(family, length)
    score = zeros(family.table)
    for run in range(len(family.runs) - 1):
        likelihood = zeros(family.table) + 1
        for site in range(family.runs[run], family.runs[run + 1], width(family.table)):
            likelihood *= 1 + load(family.table, site) * decay
        score += load(family.weights, family.runs[run]) * log(likelihood)
    return float(total(score) + family.model[_TIP_SCALE])


@implements(primitives.edge_derivatives, PlainBinary)
def _edge_derivatives(family: PlainBinary, length: float) -> tuple[float, float]:
    decay, rate = _decay(family, length), family.model[_RATE]
    shares = squares = zeros(family.table)
    for site in range(0, len(family.weights), width(family.table)):
        product = load(family.table, site) * decay
        share = product / at_least(1 + product, _FLOOR)
        weighted = load(family.weights, site) * share
        shares += weighted
        squares += weighted * share
    return -rate * total(shares), rate * rate * total(shares - squares)
