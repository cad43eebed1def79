"""MK: every change draws a fresh state, all equally likely.

A branch then mixes a partial with its own mean, so no matrix is needed. A row holds, for each
vector of sites, one vector per state, scaled so that their mean is one.
"""

from collections.abc import Sized
from typing import NamedTuple

import numpy as np

from cogtree.kernels import primitives
from cogtree.kernels.decay_table import (
    LIKELIHOOD_FLOOR,
    DecayTable,
    make_decay_table,
    table_log_likelihood,
)
from cogtree.kernels.jit import implements, inlined
from cogtree.kernels.lane_math import expm1, log
from cogtree.kernels.lanes import Lanes, load, store, total, width, zeros
from cogtree.kernels.layout import Floats, allocate, count_lanes, count_rows, make_loop_count
from cogtree.kernels.primitives import Branch


class EqualInput(NamedTuple):
    partials: Floats  # (rows, sites * states)
    weights: Floats  # (sites,)
    edge: DecayTable  # with one rate
    tip_scale: float  # the logarithm of what was taken out of the tips
    states: Sized


def make_equal_input(allowed: Floats, weights: Floats) -> EqualInput:
    """`allowed` holds ones and zeros, in the shape (tips, sites, states)."""
    (tips, sites, states), lanes = allowed.shape, count_lanes(weights.dtype)
    partials = allocate((count_rows(tips), sites // lanes, states, lanes), weights.dtype)
    means = allowed.mean(axis=2, keepdims=True)
    partials[:tips] = (allowed / means).reshape(tips, -1, lanes, states).swapaxes(2, 3)
    edge = make_decay_table(weights, 1)
    edge.rates[0] = states / (states - 1)
    tip_scale = float(np.log(means).sum(axis=(0, 2)) @ weights)
    rows = partials.reshape(len(partials), -1)
    return EqualInput(rows, weights, edge, tip_scale, make_loop_count(states))


@implements(primitives.configure, EqualInput)
def _configure(family: EqualInput, coordinates: Floats) -> None:
    """MK has no parameter."""


@inlined
def _find_change(family: EqualInput, length: float) -> Lanes:
    return expm1(zeros(family.partials) - family.edge.rates[0] * length)


@inlined
def _locate(family: EqualInput, row: int, site: int, state: int) -> int:
    start = row * family.partials.shape[1] + site * len(family.states)
    return int(start + state * width(family.partials))


@inlined
def _evolve(family: EqualInput, row: int, site: int, state: int, change: Lanes) -> Lanes:
    return load(family.partials, _locate(family, row, site, state)) * (1 + change) - change


@implements(primitives.combine, EqualInput)
def _combine(family: EqualInput, row: int, left: Branch, right: Branch, measure: bool) -> float:
    partials, states = family.partials, len(family.states)
    left_change, right_change = _find_change(family, left[1]), _find_change(family, right[1])
    log_scale = zeros(partials)
    for site in range(0, len(family.weights), width(partials)):
        scale = zeros(partials) + LIKELIHOOD_FLOOR
        for state in range(states):
            joined = _evolve(family, left[0], site, state, left_change)
            joined *= _evolve(family, right[0], site, state, right_change)
            store(partials, _locate(family, row, site, state), joined)
            scale += joined
        inverse = states / scale
        for state in range(states):
            cell = _locate(family, row, site, state)
            store(partials, cell, load(partials, cell) * inverse)
        if measure:
            log_scale -= load(family.weights, site) * log(inverse)
    return float(total(log_scale)) if measure else 0.0


@implements(primitives.score_insertion, EqualInput)
def _score_insertion(family: EqualInput, near: Branch, far: Branch, subtree: Branch) -> float:
    near_change, far_change = _find_change(family, near[1]), _find_change(family, far[1])
    subtree_change, score = _find_change(family, subtree[1]), zeros(family.partials)
    for site in range(0, len(family.weights), width(family.partials)):
        within = zeros(family.partials)
        without = within + LIKELIHOOD_FLOOR
        for state in range(len(family.states)):
            joined = _evolve(family, near[0], site, state, near_change)
            joined *= _evolve(family, far[0], site, state, far_change)
            without += joined
            within += joined * _evolve(family, subtree[0], site, state, subtree_change)
        score += load(family.weights, site) * log(within / without)
    return float(total(score))


@implements(primitives.tabulate_edge, EqualInput)
def _tabulate_edge(family: EqualInput, near_row: int, far_row: int) -> None:
    partials, states = family.partials, len(family.states)
    for site in range(0, len(family.weights), width(partials)):
        agreement = zeros(partials)
        for state in range(states):
            near = load(partials, _locate(family, near_row, site, state))
            agreement += near * load(partials, _locate(family, far_row, site, state))
        at_zero = agreement * (1 / states)
        store(family.edge.table, 2 * site, at_zero)
        store(family.edge.table, 2 * site + width(partials), at_zero - 1)


@implements(primitives.edge_log_likelihood, EqualInput)
def _edge_log_likelihood(family: EqualInput, length: float) -> float:
    return table_log_likelihood(family, length) + family.tip_scale
