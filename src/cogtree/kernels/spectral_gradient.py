"""The gradient in all of a spectral model's parameters, from one pass over the tree.

With the tree hung from tip 0, each edge adds the outer product of its two partials, weighted by
divided differences of the decays, to the sensitivity of the log-likelihood to the rate matrix.
"""

from cogtree.kernels.decay_table import LIKELIHOOD_FLOOR, fill_changes
from cogtree.kernels.fit import fill_gradient
from cogtree.kernels.jit import implements, inlined, inner
from cogtree.kernels.lane_math import expm1
from cogtree.kernels.lanes import at_least, load, store, total, width, zeros
from cogtree.kernels.layout import MAX_LENGTH, Floats
from cogtree.kernels.quasi_newton import Ascent
from cogtree.kernels.spectral import (
    GENERATOR,
    PRODUCT,
    SENSITIVITY,
    TO_STATES,
    Spectral,
    evolve,
)
from cogtree.kernels.topology import Topology, face, list_edges

_TINY_GAP = 1e-100
_LEAST_STIFFNESS = 1e-4


@implements(fill_gradient, Spectral)
def _fill_gradient(
    family: Spectral, tree: Topology, ascent: Ascent, unscaled: Floats, score: float
) -> None:
    for cell in range(len(family.mode_pairs)):
        family.mode_pairs[cell] = 0
    for index in range(len(ascent.point)):
        ascent.gradient[index] = ascent.stiffness[index] = 0
    list_edges(tree)
    tree_length = 0.0
    for index in range(len(tree.edges)):
        below = tree.edges[index]
        face(family, tree, below)
        face(family, tree, tree.back[below])
        _add_edge(family, tree.back[below] >> 2, below >> 2, tree.lengths[below])
        if tree.lengths[below] < MAX_LENGTH:
            tree_length += tree.lengths[below]
        if index == 0:
            _add_root(family, ascent, below >> 2, tree.lengths[below])
    _change_basis(family)
    sites = 0.0
    for weight in family.weights:
        sites += weight
    _add_rates(family, ascent, tree_length * sites)


@inner
def _add_edge(family: Spectral, upper_row: int, lower_row: int, length: float) -> None:
    modes, lanes, rates = len(family.modes), width(family.partials), family.edge.rates
    upper, lower = family.partials[upper_row], family.partials[lower_row]
    changes, weighted, sites = family.edge.changes, family.edge.table, len(family.weights)
    fill_changes(family.edge, 0, length)
    for site in range(0, sites, lanes):
        likelihood = zeros(upper)
        for mode in range(modes):
            cell = site * modes + mode * lanes
            likelihood += load(upper, cell) * load(lower, cell) * (1 + changes[0, mode])
        share = load(family.weights, site) / at_least(likelihood, LIKELIHOOD_FLOOR)
        for cell in range(site * modes, (site + lanes) * modes, lanes):
            store(weighted, cell, load(upper, cell) * share)
    for mode in range(modes):
        for other in range(0, len(rates), lanes):
            difference = load(rates, other) - rates[mode]
            gap = at_least(at_least(difference, 0 - difference), _TINY_GAP)
            slower_decay = 1 + at_least(load(changes, other), changes[0, mode])
            store(changes, len(rates) + other, expm1(gap * -length) * slower_decay / gap)
        for other in range(modes):
            product = zeros(upper)
            for start in range(0, sites * modes, lanes * modes):
                product += load(weighted, start + mode * lanes) * load(lower, start + other * lanes)
            cell = (mode * modes + other) * lanes
            store(
                family.mode_pairs, cell, load(family.mode_pairs, cell) - product * changes[1, other]
            )


@inner
def _add_root(family: Spectral, ascent: Ascent, rest_row: int, length: float) -> None:
    """The frequencies also count as the prior at tip 0."""
    states, lanes = len(family.ties.frequencies), width(family.partials)
    tip, rest = family.blocks[0], family.blocks[1]
    fill_changes(family.edge, 0, 0.0)
    fill_changes(family.edge, 1, length)
    for site in range(0, len(family.weights), lanes):
        evolve(family, 0, site, 0)
        evolve(family, rest_row, site, 1)
        likelihood = zeros(tip) + LIKELIHOOD_FLOOR
        for state in range(states):
            joint = load(tip, state * lanes) * load(rest, state * lanes) * family.frequencies[state]
            store(tip, state * lanes, joint)
            likelihood += joint
        for state in range(states):
            weights, prior = load(family.weights, site), family.frequencies[state]
            surplus = total(weights * (load(tip, state * lanes) / likelihood - prior))
            _add_to(ascent, family.ties.frequencies[state], surplus, total(weights) * prior)


@inlined
def _add_to(ascent: Ascent, index: int, slope: float, stiffness: float) -> None:
    if index >= 0:
        ascent.gradient[index] += slope
        ascent.stiffness[index] += stiffness


@inner
def _change_basis(family: Spectral) -> None:
    """From pairs of modes to the derivative in each Q[i, j], divided by π[i]."""
    matrices, modes = family.matrices, len(family.modes)
    for mode in range(modes):
        for other in range(modes):
            cell = (mode * modes + other) * width(family.partials)
            matrices[SENSITIVITY, mode, other] = total(load(family.mode_pairs, cell))
    _multiply_transposed(matrices[TO_STATES], matrices[SENSITIVITY], matrices[PRODUCT])
    _multiply_transposed(matrices[TO_STATES], matrices[PRODUCT], matrices[SENSITIVITY])


@inner
def _multiply_transposed(left: Floats, right: Floats, product: Floats) -> None:
    for row in range(len(left)):
        for column in range(len(left)):
            element = 0.0
            for index in range(len(left)):
                element += left[row, index] * right[column, index]
            product[row, column] = element


@inner
def _add_rates(family: Spectral, ascent: Ascent, expected_changes: float) -> None:
    """The chain rule, from the rate matrix to the coordinates and the tree's scale.

    A coordinate's stiffness is about the number of changes that it governs.
    """
    ties, frequencies, matrices = family.ties, family.frequencies, family.matrices
    states, scale_slope = len(ties.frequencies), 0.0
    for source in range(states):
        for target in range(states):
            flow = frequencies[source] * matrices[GENERATOR, source, target]
            excess = matrices[SENSITIVITY, source, target] - matrices[SENSITIVITY, source, source]
            matrices[PRODUCT, source, target] = excess * flow
            scale_slope += excess * flow
    _add_to(ascent, len(ascent.point) - 1, scale_slope, expected_changes)
    for source in range(states):
        _add_to(ascent, ties.frequencies[source], frequencies[source] * scale_slope, 0.0)
        for target in range(states):
            if target != source:
                flow = frequencies[source] * matrices[GENERATOR, source, target]
                slope = matrices[PRODUCT, source, target] - scale_slope * flow
                changes = expected_changes * flow
                _add_to(ascent, ties.rates[source, target], slope, changes)
                _add_to(ascent, ties.frequencies[target], slope - scale_slope * flow, changes)
    for index in range(len(ascent.point)):
        ascent.stiffness[index] += abs(ascent.gradient[index]) + _LEAST_STIFFNESS
