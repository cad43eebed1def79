"""Models in which every change draws a fresh state from the frequencies.

These are MK, and BIN with rate categories or the ascertainment correction. A branch then mixes a
partial with its own mean, so no matrix is needed.

A row holds, for each vector of sites, one vector per category and state. Sites from
`observed_sites` on are the all-absent columns of the correction. They are never rescaled, since
they enter as log(1 − likelihood), and their weights are negative.
"""

import math
from collections.abc import Sized
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from cogtree.kernels import primitives
from cogtree.kernels.decay_table import (
    LIKELIHOOD_FLOOR,
    fill_changes,
    table_derivatives,
    table_log_likelihood,
)
from cogtree.kernels.gamma import fill_gamma_rates
from cogtree.kernels.jit import implements, inlined
from cogtree.kernels.lane_math import log
from cogtree.kernels.lanes import Lanes, at_least, load, store, total, width, zeros
from cogtree.kernels.layout import (
    Floats,
    allocate,
    count_lanes,
    count_rows,
    make_loop_count,
    pad_sites,
)
from cogtree.kernels.primitives import Branch


class EqualInput(NamedTuple):
    partials: Floats  # (rows, sites * categories * states)
    weights: Floats  # (sites,)
    table: Floats  # (sites * (categories + 1),)
    frequencies: Floats  # (states,)
    rates: Floats  # (categories, padded)
    changes: Floats  # (3, categories, padded)
    observed_sites: int
    categories: Sized
    states: Sized


def arrange_tips(allowed: NDArray[np.bool_], precision: DTypeLike) -> Floats:
    """Bring an array of shape (tips, states, padded sites) into the order of a row."""
    blocks = allowed.reshape(*allowed.shape[:2], -1, count_lanes(precision))
    return np.ascontiguousarray(blocks.swapaxes(1, 2), precision)


def make_equal_input(
    tips: Floats, weights: Floats, observed_sites: int, categories: int
) -> EqualInput:
    """`tips` comes from `arrange_tips`."""
    tip_count, vectors, states, lanes = tips.shape
    partials = allocate((count_rows(tip_count), vectors, categories, states, lanes), tips.dtype)
    partials[:tip_count] = tips[:, :, np.newaxis]
    rates = pad_sites(np.zeros(categories), tips.dtype)
    return EqualInput(
        partials.reshape(len(partials), -1),
        weights,
        allocate((len(weights) * (categories + 1),), tips.dtype),
        np.zeros(states, tips.dtype),
        rates,
        allocate((3, len(rates)), tips.dtype),
        observed_sites,
        make_loop_count(categories),
        make_loop_count(states),
    )


@implements(primitives.configure, EqualInput)
def _configure(family: EqualInput, coordinates: Floats) -> None:
    states = len(family.states)
    if states > 2:
        for state in range(states):
            family.frequencies[state] = 1 / states
        family.rates[0] = states / (states - 1)
        return
    absent = 1 / (1 + math.exp(coordinates[0]))
    family.frequencies[0], family.frequencies[1] = absent, 1 - absent
    categories = len(family.categories)
    shape = math.exp(coordinates[1]) if categories > 1 else 1.0
    fill_gamma_rates(family.rates, categories, shape, 0.5 / (absent * (1 - absent)))


@inlined
def _locate(family: EqualInput, row: int, site: int, category: int) -> int:
    """The flat index of the first state's vector."""
    offset = site * len(family.categories) + category * width(family.partials)
    return int(row * family.partials.shape[1] + offset * len(family.states))


@inlined
def _mean(family: EqualInput, start: int) -> Lanes:
    partials = family.partials
    mean = load(partials, start) * family.frequencies[0]
    for state in range(1, len(family.states)):
        mean += load(partials, start + state * width(partials)) * family.frequencies[state]
    return mean


@inlined
def _evolve(partials: Floats, start: int, state: int, mean: Lanes, change: float) -> Lanes:
    value = load(partials, start + state * width(partials))
    return value + (value - mean) * change


@implements(primitives.combine, EqualInput)
def _combine(family: EqualInput, row: int, left: Branch, right: Branch, measure: bool) -> float:
    partials, changes, lanes = family.partials, family.changes, width(family.partials)
    categories, states = len(family.categories), len(family.states)
    fill_changes(changes, 0, family.rates, left[1])
    fill_changes(changes, 1, family.rates, right[1])
    log_scale = zeros(partials)
    for site in range(0, len(family.weights), lanes):
        scale = zeros(partials)
        for category in range(categories):
            left_start = _locate(family, left[0], site, category)
            right_start = _locate(family, right[0], site, category)
            start = _locate(family, row, site, category)
            left_mean, right_mean = _mean(family, left_start), _mean(family, right_start)
            left_change, right_change = changes[0, category], changes[1, category]
            for state in range(states):
                joined = _evolve(partials, left_start, state, left_mean, left_change)
                joined *= _evolve(partials, right_start, state, right_mean, right_change)
                store(partials, start + state * lanes, joined)
                scale += joined * family.frequencies[state]
        if site < family.observed_sites:
            scale = at_least(scale * (1 / categories), LIKELIHOOD_FLOOR)
            inverse = 1 / scale
            start = _locate(family, row, site, 0)
            for vector in range(categories * states):
                cell = start + vector * lanes
                store(partials, cell, load(partials, cell) * inverse)
            if measure:
                log_scale += load(family.weights, site) * log(scale)
    return float(total(log_scale)) if measure else 0.0


@implements(primitives.score_insertion, EqualInput)
def _score_insertion(family: EqualInput, near: Branch, far: Branch, subtree: Branch) -> float:
    partials, changes, categories = family.partials, family.changes, len(family.categories)
    fill_changes(changes, 0, family.rates, near[1])
    fill_changes(changes, 1, family.rates, far[1])
    fill_changes(changes, 2, family.rates, subtree[1])
    score = zeros(partials)
    for site in range(0, len(family.weights), width(partials)):
        without = within = zeros(partials)
        for category in range(categories):
            near_start = _locate(family, near[0], site, category)
            far_start = _locate(family, far[0], site, category)
            start = _locate(family, subtree[0], site, category)
            near_mean, far_mean = _mean(family, near_start), _mean(family, far_start)
            mean = _mean(family, start)
            for state in range(len(family.states)):
                joined = _evolve(partials, near_start, state, near_mean, changes[0, category])
                joined *= _evolve(partials, far_start, state, far_mean, changes[1, category])
                joined *= family.frequencies[state]
                without += joined
                within += joined * _evolve(partials, start, state, mean, changes[2, category])
        if site < family.observed_sites:
            ratio = within / at_least(without, LIKELIHOOD_FLOOR)
        else:
            ratio = 1 - within * (1 / categories)
        score += load(family.weights, site) * log(ratio)
    return float(total(score))


@implements(primitives.tabulate_edge, EqualInput)
def _tabulate_edge(family: EqualInput, near_row: int, far_row: int) -> None:
    partials, lanes, categories = family.partials, width(family.partials), len(family.categories)
    for site in range(0, len(family.weights), lanes):
        observed = site < family.observed_sites
        share = (1 if observed else -1) / categories
        block = site * (categories + 1)
        at_zero = zeros(partials) + (0 if observed else 1)
        for category in range(categories):
            near_start = _locate(family, near_row, site, category)
            far_start = _locate(family, far_row, site, category)
            agreement = zeros(partials)
            for state in range(len(family.states)):
                near = load(partials, near_start + state * lanes) * family.frequencies[state]
                agreement += near * load(partials, far_start + state * lanes)
            by_chance = _mean(family, near_start) * _mean(family, far_start)
            store(family.table, block + (category + 1) * lanes, (agreement - by_chance) * share)
            at_zero += agreement * share
        store(family.table, block, at_zero)


@implements(primitives.edge_log_likelihood, EqualInput)
def _edge_log_likelihood(family: EqualInput, length: float) -> float:
    return table_log_likelihood(
        family.table, family.weights, family.rates, len(family.categories), family.changes, length
    )


@implements(primitives.edge_derivatives, EqualInput)
def _edge_derivatives(family: EqualInput, length: float) -> tuple[float, float]:
    return table_derivatives(
        family.table, family.weights, family.rates, len(family.categories), family.changes, length
    )
