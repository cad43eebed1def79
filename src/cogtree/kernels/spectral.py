"""Any reversible model, with partials kept in the rate matrix's eigenbasis.

A branch then scales each mode, and no transition matrix is ever built. A row holds, for each
vector of sites, one vector per mode. The states are padded to a multiple of four.

The basis loses probabilities below about 1e-16 to cancellation. That does not steer a search, but
reported values must come from `models.exact`.
"""

import math
from collections.abc import Sized
from typing import NamedTuple

import numpy as np
from numba import types

from cogtree.kernels import primitives
from cogtree.kernels.decay_table import (
    LIKELIHOOD_FLOOR,
    DecayTable,
    fill_changes,
    make_decay_table,
)
from cogtree.kernels.jit import implements, inlined
from cogtree.kernels.lane_math import log
from cogtree.kernels.lanes import Lanes, at_least, load, store, total, width, zeros
from cogtree.kernels.layout import (
    Floats,
    Integers,
    allocate,
    count_lanes,
    count_rows,
    make_loop_count,
)
from cogtree.kernels.native import link_routine
from cogtree.kernels.primitives import Branch
from cogtree.kernels.ties import Ties, fill_generator

# Positions in `Spectral.matrices`. The last two are scratch.
GENERATOR, TO_STATES, TO_MODES, SENSITIVITY, PRODUCT = range(5)

_dsyev = link_routine("scipy.linalg.cython_lapack", "dsyev", types.void(*[types.voidptr] * 9))


class Spectral(NamedTuple):
    partials: Floats  # (rows, sites * modes)
    tip_states: Integers  # (tips, sites); the first padding state stands for missing data
    weights: Floats  # (sites,)
    edge: DecayTable  # its rates are minus the eigenvalues
    frequencies: Floats  # (modes,)
    matrices: Floats  # (5, modes, modes)
    blocks: Floats  # (4, modes * lanes): one vector of sites, in passing
    mode_pairs: Floats  # (modes * modes * lanes,) for the gradient
    lapack_options: Integers
    ties: Ties
    modes: Sized


def make_spectral(tip_states: Integers, weights: Floats, ties: Ties) -> Spectral:
    (tips, sites), states, lanes = tip_states.shape, len(ties.frequencies), count_lanes(float)
    modes = states + 4 - states % 4
    mode_pairs = allocate((modes * modes * lanes,), float)
    letters = np.frombuffer(b"VVVVLLLL", np.int32)
    return Spectral(
        allocate((count_rows(tips), sites * modes), float),
        tip_states,
        weights,
        make_decay_table(weights, modes),
        np.zeros(modes),
        np.zeros((5, modes, modes)),
        allocate((4, modes * lanes), float),
        mode_pairs,
        np.array([*letters, states, modes, len(mode_pairs), 0], np.int32),
        ties,
        make_loop_count(modes),
    )


@inlined
def _decompose(family: Spectral, symmetric: Floats) -> None:
    """Replace `symmetric` by its eigenvectors, as rows, and put the eigenvalues in `rates`."""
    options = family.lapack_options
    _dsyev(
        options[0:].ctypes,
        options[1:].ctypes,
        options[2:].ctypes,
        symmetric.ctypes,
        options[3:].ctypes,
        family.edge.rates.ctypes,
        family.mode_pairs.ctypes,
        options[4:].ctypes,
        options[5:].ctypes,
    )


@implements(primitives.configure, Spectral)
def _configure(family: Spectral, coordinates: Floats) -> None:
    states, modes = len(family.ties.frequencies), len(family.modes)
    matrices, frequencies = family.matrices, family.frequencies
    fill_generator(family.ties, coordinates, frequencies, matrices[GENERATOR])
    for source in range(states):
        for target in range(states):
            balance = math.sqrt(frequencies[source] / frequencies[target])
            matrices[PRODUCT, source, target] = matrices[GENERATOR, source, target] * balance
    _decompose(family, matrices[PRODUCT])
    for mode in range(states):
        family.edge.rates[mode] = max(-family.edge.rates[mode], 0.0)
        anything = 0.0
        for state in range(states):
            element, root = matrices[PRODUCT, mode, state], math.sqrt(frequencies[state])
            matrices[TO_STATES, state, mode] = element / root
            matrices[TO_MODES, mode, state] = element * root
            anything += element * root
        # The padding state is zero in every partial, so its column is free to serve the tips.
        matrices[TO_MODES, mode, states] = anything
    lanes = width(family.partials)
    for tip in range(len(family.tip_states)):
        for site in range(len(family.weights)):
            start = site // lanes * lanes * modes + site % lanes
            state = family.tip_states[tip, site]
            for mode in range(modes):
                family.partials[tip, start + mode * lanes] = matrices[TO_MODES, mode, state]


@inlined
def _transform(matrix: Floats, size: int, source: Floats, target: Floats) -> None:
    """Multiply one vector of sites by `matrix`, four rows at a time to keep the processor busy."""
    lanes = width(source)
    for row in range(0, size, 4):
        first = second = third = fourth = zeros(source)
        for column in range(size):
            value = load(source, column * lanes)
            first += value * matrix.flat[row * size + column]
            second += value * matrix.flat[(row + 1) * size + column]
            third += value * matrix.flat[(row + 2) * size + column]
            fourth += value * matrix.flat[(row + 3) * size + column]
        store(target, row * lanes, first)
        store(target, (row + 1) * lanes, second)
        store(target, (row + 2) * lanes, third)
        store(target, (row + 3) * lanes, fourth)


@inlined
def evolve(family: Spectral, row: int, site: int, which: int) -> None:
    """Put in `blocks[which]`, by state, a partial at the top of the branch in `changes[which]`."""
    modes, lanes, decayed = len(family.modes), width(family.partials), family.blocks[3]
    start = row * family.partials.shape[1] + site * modes
    for mode in range(modes):
        value = load(family.partials, start + mode * lanes)
        store(decayed, mode * lanes, value + value * family.edge.changes[which, mode])
    _transform(family.matrices[TO_STATES], modes, decayed, family.blocks[which])


@inlined
def _multiply_states(left: Floats, right: Floats, cell: int) -> Lanes:
    """Rounding can leave a tiny probability below zero."""
    return at_least(load(left, cell), 0) * at_least(load(right, cell), 0)


@implements(primitives.combine, Spectral)
def _combine(family: Spectral, row: int, left: Branch, right: Branch, measure: bool) -> float:
    modes, lanes = len(family.modes), width(family.partials)
    joined, other = family.blocks[0], family.blocks[1]
    fill_changes(family.edge, 0, left[1])
    fill_changes(family.edge, 1, right[1])
    log_scale = zeros(joined)
    for site in range(0, len(family.weights), lanes):
        evolve(family, left[0], site, 0)
        evolve(family, right[0], site, 1)
        scale = zeros(joined) + LIKELIHOOD_FLOOR
        for state in range(modes):
            value = _multiply_states(joined, other, state * lanes)
            store(joined, state * lanes, value)
            scale += value * family.frequencies[state]
        inverse = 1 / scale
        for state in range(modes):
            store(joined, state * lanes, load(joined, state * lanes) * inverse)
        _transform(family.matrices[TO_MODES], modes, joined, family.partials[row, site * modes :])
        if measure:
            log_scale += load(family.weights, site) * log(scale)
    return float(total(log_scale)) if measure else 0.0


@implements(primitives.score_insertion, Spectral)
def _score_insertion(family: Spectral, near: Branch, far: Branch, subtree: Branch) -> float:
    blocks, lanes = family.blocks, width(family.partials)
    fill_changes(family.edge, 0, near[1])
    fill_changes(family.edge, 1, far[1])
    fill_changes(family.edge, 2, subtree[1])
    score = zeros(blocks)
    for site in range(0, len(family.weights), lanes):
        evolve(family, near[0], site, 0)
        evolve(family, far[0], site, 1)
        evolve(family, subtree[0], site, 2)
        within = zeros(blocks)
        without = within + LIKELIHOOD_FLOOR
        for state in range(len(family.modes)):
            joined = (
                _multiply_states(blocks[0], blocks[1], state * lanes) * family.frequencies[state]
            )
            without += joined
            within += joined * load(blocks[2], state * lanes)
        score += load(family.weights, site) * log(within / without)
    return float(total(score))


@implements(primitives.tabulate_edge, Spectral)
def _tabulate_edge(family: Spectral, near_row: int, far_row: int) -> None:
    modes, lanes = len(family.modes), width(family.partials)
    near, far = family.partials[near_row], family.partials[far_row]
    for site in range(0, len(family.weights), lanes):
        at_zero = zeros(near)
        for mode in range(modes):
            cell = site * modes + mode * lanes
            product = load(near, cell) * load(far, cell)
            store(family.edge.table, cell + site + lanes, product)
            at_zero += product
        store(family.edge.table, site * (modes + 1), at_zero)
