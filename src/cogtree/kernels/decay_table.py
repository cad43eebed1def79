"""An edge's likelihood as a sum of exponentials whose rates all sites share.

Per site, a table holds the likelihood at length zero and then one coefficient for each rate,
which multiplies expm1(-rate * length). Counting from length zero keeps short branches accurate.
"""

from cogtree.kernels.jit import inlined
from cogtree.kernels.lane_math import expm1, log
from cogtree.kernels.lanes import Lanes, at_least, load, store, total, width, zeros
from cogtree.kernels.layout import Floats

# Keeps ratios of likelihoods finite in single precision.
LIKELIHOOD_FLOOR = 1e-30


@inlined
def fill_changes(changes: Floats, row: int, rates: Floats, length: float) -> None:
    """Set `changes[row]` to expm1(-rate * length) for each rate."""
    for term in range(0, len(rates), width(rates)):
        store(changes, row * len(rates) + term, expm1(load(rates, term) * -length))


@inlined
def table_log_likelihood(
    table: Floats, weights: Floats, rates: Floats, terms: int, changes: Floats, length: float
) -> float:
    lanes = width(table)
    fill_changes(changes, 0, rates, length)
    score = zeros(table)
    for site in range(0, len(weights), lanes):
        block = site * (terms + 1)
        likelihood = load(table, block)
        for term in range(terms):
            likelihood += load(table, block + (term + 1) * lanes) * changes[0, term]
        score += load(weights, site) * log(likelihood)
    return float(total(score))


@inlined
def table_derivatives(
    table: Floats, weights: Floats, rates: Floats, terms: int, changes: Floats, length: float
) -> tuple[float, float]:
    lanes = width(table)
    fill_changes(changes, 0, rates, length)
    for term in range(0, len(rates), lanes):
        falling = (load(changes, term) + 1) * load(rates, term)
        store(changes, len(rates) + term, 0 - falling)
        store(changes, 2 * len(rates) + term, falling * load(rates, term))
    slope = curvature = zeros(table)
    for site in range(0, len(weights), lanes):
        block = site * (terms + 1)
        likelihood = load(table, block)
        first = second = zeros(table)
        for term in range(terms):
            coefficient = load(table, block + (term + 1) * lanes)
            likelihood += coefficient * changes[0, term]
            first += coefficient * changes[1, term]
            second += coefficient * changes[2, term]
        slope, curvature = add_site_derivatives(
            slope, curvature, load(weights, site), (likelihood, first, second)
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
