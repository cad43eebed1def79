"""BIN with rate categories, and the all-absent columns of the ascertainment correction.

A row holds, for each vector of sites and each category, a vector for absent and one for present.
A tip is the same in all categories, so its row has only one, and keeps more of the cache free.
Columns that are not `observed` enter as log(1 − likelihood), so they are never rescaled, and their
weights are negative.
"""

import math
from collections.abc import Sized
from typing import NamedTuple

import numpy as np

from cogtree.kernels import primitives
from cogtree.kernels.decay_table import LIKELIHOOD_FLOOR, DecayTable, make_decay_table
from cogtree.kernels.gamma import fill_gamma_rates
from cogtree.kernels.jit import implements, inlined
from cogtree.kernels.lane_math import expm1, log
from cogtree.kernels.lanes import Lanes, load, store, total, width, zeros
from cogtree.kernels.layout import Floats, allocate, count_lanes, count_rows, make_loop_count
from cogtree.kernels.primitives import Branch


class MixedBinary(NamedTuple):
    partials: Floats  # (rows, sites * categories * 2)
    weights: Floats  # (sites,)
    edge: DecayTable  # with a rate for each category
    frequencies: Floats  # of absent and of present
    flips: Floats  # (3 branches, 2, lanes): each category's chance of a gain, and of a loss
    tips: int
    observed: bool
    categories: Sized


def make_mixed_binary(
    signs: Floats, weights: Floats, categories: int, *, observed: bool
) -> MixedBinary:
    """`signs` is as in `PlainBinary`."""
    tips, precision, lanes = len(signs), signs.dtype, count_lanes(signs.dtype)
    partials = allocate((count_rows(tips), 2 * len(weights) * categories), precision)
    states = partials[:tips, : 2 * len(weights)].reshape(tips, -1, 2, lanes)
    by_vector = signs.reshape(tips, -1, lanes)
    states[:, :, 0], states[:, :, 1] = by_vector <= 0, by_vector >= 0
    return MixedBinary(
        partials,
        weights,
        make_decay_table(weights, categories),
        np.zeros(2, precision),
        allocate((3, 2, lanes), precision),
        tips,
        observed,
        make_loop_count(categories),
    )


@implements(primitives.configure, MixedBinary)
def _configure(family: MixedBinary, coordinates: Floats) -> None:
    absent = 1 / (1 + math.exp(coordinates[0]))
    family.frequencies[0], family.frequencies[1] = absent, 1 - absent
    categories = len(family.categories)
    shape = math.exp(coordinates[1]) if categories > 1 else 1.0
    fill_gamma_rates(family.edge.rates, categories, shape, 0.5 / (absent * (1 - absent)))


@inlined
def _fill_flips(family: MixedBinary, which: int, length: float) -> None:
    lanes = width(family.flips)
    redrawn = 0 - expm1(load(family.edge.rates, 0) * -length)
    store(family.flips, 2 * which * lanes, redrawn * family.frequencies[1])
    store(family.flips, (2 * which + 1) * lanes, redrawn * family.frequencies[0])


@inlined
def _locate(family: MixedBinary, row: int, site: int, category: int) -> int:
    """The flat index of the vector for absent."""
    is_inner = row >= family.tips
    offset = site * (len(family.categories) if is_inner else 1)
    offset += category * width(family.partials) * is_inner
    return int(row * family.partials.shape[1] + 2 * offset)


@inlined
def _read(family: MixedBinary, row: int, site: int, category: int) -> tuple[Lanes, Lanes]:
    start = _locate(family, row, site, category)
    return load(family.partials, start), load(family.partials, start + width(family.partials))


@inlined
def _evolve(
    family: MixedBinary, which: int, row: int, site: int, category: int
) -> tuple[Lanes, Lanes]:
    """A partial at the top of the branch in `flips[which]`."""
    absent, present = _read(family, row, site, category)
    gain = 2 * which * width(family.flips) + category
    loss = gain + width(family.flips)
    excess = present - absent
    return absent + excess * family.flips.flat[gain], present - excess * family.flips.flat[loss]


@inlined
def _join(
    family: MixedBinary, left_row: int, right_row: int, site: int, category: int
) -> tuple[Lanes, Lanes]:
    left_absent, left_present = _evolve(family, 0, left_row, site, category)
    right_absent, right_present = _evolve(family, 1, right_row, site, category)
    return left_absent * right_absent, left_present * right_present


@inlined
def _weigh(family: MixedBinary, absent: Lanes, present: Lanes) -> Lanes:
    return absent * family.frequencies[0] + present * family.frequencies[1]


@implements(primitives.combine, MixedBinary)
def _combine(family: MixedBinary, row: int, left: Branch, right: Branch, measure: bool) -> float:
    partials, lanes, categories = family.partials, width(family.partials), len(family.categories)
    _fill_flips(family, 0, left[1])
    _fill_flips(family, 1, right[1])
    log_scale = zeros(partials)
    for site in range(0, len(family.weights), lanes):
        start = _locate(family, row, site, 0)
        absent_sum = present_sum = zeros(partials)
        for category in range(categories):
            absent, present = _join(family, left[0], right[0], site, category)
            store(partials, start + 2 * category * lanes, absent)
            store(partials, start + (2 * category + 1) * lanes, present)
            absent_sum += absent
            present_sum += present
        if family.observed:
            # With a mean of one, most logarithms are small, and sums of them keep their digits.
            scale = _weigh(family, absent_sum, present_sum) * (1 / categories) + LIKELIHOOD_FLOOR
            inverse = 1 / scale
            for vector in range(2 * categories):
                cell = start + vector * lanes
                store(partials, cell, load(partials, cell) * inverse)
            if measure:
                log_scale += load(family.weights, site) * log(scale)
    return float(total(log_scale)) if measure else 0.0


@implements(primitives.score_insertion, MixedBinary)
def _score_insertion(family: MixedBinary, near: Branch, far: Branch, subtree: Branch) -> float:
    _fill_flips(family, 0, near[1])
    _fill_flips(family, 1, far[1])
    _fill_flips(family, 2, subtree[1])
    score = zeros(family.partials)
    for site in range(0, len(family.weights), width(family.partials)):
        absent_without = present_without = absent_within = present_within = zeros(family.partials)
        for category in range(len(family.categories)):
            absent, present = _join(family, near[0], far[0], site, category)
            moved_absent, moved_present = _evolve(family, 2, subtree[0], site, category)
            absent_without += absent
            present_without += present
            absent_within += absent * moved_absent
            present_within += present * moved_present
        within = _weigh(family, absent_within, present_within)
        if family.observed:
            ratio = within / (_weigh(family, absent_without, present_without) + LIKELIHOOD_FLOOR)
        else:
            ratio = 1 - within * (1 / len(family.categories))
        score += load(family.weights, site) * log(ratio)
    return float(total(score))


@implements(primitives.tabulate_edge, MixedBinary)
def _tabulate_edge(family: MixedBinary, near_row: int, far_row: int) -> None:
    table, lanes, categories = family.edge.table, width(family.partials), len(family.categories)
    share, base = (1 / categories, 0) if family.observed else (-1 / categories, 1)
    variance = family.frequencies[0] * family.frequencies[1]
    for site in range(0, len(family.weights), lanes):
        block = site * (categories + 1)
        absent = present = zeros(table)
        for category in range(categories):
            near_absent, near_present = _read(family, near_row, site, category)
            far_absent, far_present = _read(family, far_row, site, category)
            absent += near_absent * far_absent
            present += near_present * far_present
            excesses = (near_present - near_absent) * (far_present - far_absent)
            store(table, block + (category + 1) * lanes, excesses * (variance * share))
        store(table, block, _weigh(family, absent, present) * share + base)
