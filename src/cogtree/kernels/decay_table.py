"""An edge's likelihood as a sum of exponentials whose rates all sites share.

Per site, a table holds the likelihood at length zero and then one coefficient for each rate,
which multiplies expm1(-rate * length). Counting from length zero keeps short branches accurate.
"""

from collections.abc import Sized
from typing import NamedTuple

import numpy as np

from cogtree.kernels import primitives
from cogtree.kernels.jit import implements, inlined
from cogtree.kernels.lane_math import expm1, log
from cogtree.kernels.lanes import Lanes, at_least, load, store, total, width, zeros
from cogtree.kernels.layout import Floats, allocate, make_loop_count, pad_sites
from cogtree.kernels.primitives import Family

# Keeps ratios of likelihoods finite in single precision.
LIKELIHOOD_FLOOR = 1e-30


class DecayTable(NamedTuple):
    """A family that has one as its `edge` need only fill it."""

    table: Floats  # (sites * (terms + 1),)
    rates: Floats  # (terms, padded)
    changes: Floats  # (3, terms, padded), scratch
    terms: Sized


def make_decay_table(weights: Floats, terms: int) -> DecayTable:
    rates = pad_sites(np.zeros(terms), weights.dtype)
    table = allocate((len(weights) * (terms + 1),), weights.dtype)
    return DecayTable(
        table, rates, allocate((3, len(rates)), weights.dtype), make_loop_count(terms)
    )


@inlined
def fill_changes(edge: DecayTable, row: int, length: float) -> None:
    """Set `changes[row]` to expm1(-rate * length) for each rate."""
    rates = edge.rates
    for term in range(0, len(rates), width(rates)):
        store(edge.changes, row * len(rates) + term, expm1(load(rates, term) * -length))


@inlined
def table_log_likelihood(family: Family, length: float) -> float:
    table, changes, terms = family.edge.table, family.edge.changes, len(family.edge.terms)
    fill_changes(family.edge, 0, length)
    score = zeros(table)
    for site in range(0, len(family.weights), width(table)):
        block = site * (terms + 1)
        likelihood = load(table, block)
        for term in range(terms):
            likelihood += load(table, block + (term + 1) * width(table)) * changes[0, term]
        score += load(family.weights, site) * log(likelihood)
    return float(total(score))


@implements(primitives.edge_log_likelihood, None)
def _edge_log_likelihood(family: Family, length: float) -> float:
    return table_log_likelihood(family, length)


@implements(primitives.edge_derivatives, None)
def _edge_derivatives(family: Family, length: float) -> tuple[float, float]:
    table, rates, changes = family.edge.table, family.edge.rates, family.edge.changes
    lanes, terms = width(table), len(family.edge.terms)
    fill_changes(family.edge, 0, length)
    for term in range(0, len(rates), lanes):
        falling = (load(changes, term) + 1) * load(rates, term)
        store(changes, len(rates) + term, 0 - falling)
        store(changes, 2 * len(rates) + term, falling * load(rates, term))
    slope = curvature = zeros(table)
    for site in range(0, len(family.weights), lanes):
        block = site * (terms + 1)
        likelihood = load(table, block)
        first = second = zeros(table)
        for term in range(terms):
            coefficient = load(table, block + (term + 1) * lanes)
            likelihood += coefficient * changes[0, term]
            first += coefficient * changes[1, term]
            second += coefficient * changes[2, term]
        slope, curvature = add_site_derivatives(
            slope, curvature, load(family.weights, site), (likelihood, first, second)
        )
    return total(slope), total(curvature)


@inlined
def add_site_derivatives(
    slope: Lanes, curvature: Lanes, weight: Lanes, expansion: tuple[Lanes, Lanes, Lanes]
) -> tuple[Lanes, Lanes]:
    """Add the derivatives of a logarithm, given the likelihood and its own first two."""
    likelihood, first, second = expansion
    inverse = 1 / at_least(likelihood, LIKELIHOOD_FLOOR)
    site_slope = first * inverse
    site_curvature = weight * second * inverse - weight * site_slope * site_slope
    return slope + weight * site_slope, curvature + site_curvature
