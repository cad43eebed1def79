"""BIN with the ascertainment correction: the observed columns, and the all-absent ones.

The correction takes a likelihood from 1, which single precision cannot afford. Its columns are few,
so they form a family of their own, always in double precision.
"""

from typing import NamedTuple

from cogtree.kernels import primitives
from cogtree.kernels.jit import implements
from cogtree.kernels.layout import Floats
from cogtree.kernels.mixed_binary import MixedBinary
from cogtree.kernels.primitives import Branch, Family


class Ascertained(NamedTuple):
    observed: Family
    unobserved: MixedBinary


@implements(primitives.configure, Ascertained)
def _configure(family: Ascertained, coordinates: Floats) -> None:
    primitives.configure(family.observed, coordinates)
    primitives.configure(family.unobserved, coordinates)


@implements(primitives.combine, Ascertained)
def _combine(family: Ascertained, row: int, left: Branch, right: Branch, measure: bool) -> float:
    primitives.combine(family.unobserved, row, left, right, measure)
    return primitives.combine(family.observed, row, left, right, measure)


@implements(primitives.score_insertion, Ascertained)
def _score_insertion(family: Ascertained, near: Branch, far: Branch, subtree: Branch) -> float:
    score = primitives.score_insertion(family.observed, near, far, subtree)
    return score + primitives.score_insertion(family.unobserved, near, far, subtree)


@implements(primitives.tabulate_edge, Ascertained)
def _tabulate_edge(family: Ascertained, near_row: int, far_row: int) -> None:
    primitives.tabulate_edge(family.observed, near_row, far_row)
    primitives.tabulate_edge(family.unobserved, near_row, far_row)


@implements(primitives.edge_log_likelihood, Ascertained)
def _edge_log_likelihood(family: Ascertained, length: float) -> float:
    score = primitives.edge_log_likelihood(family.observed, length)
    return score + primitives.edge_log_likelihood(family.unobserved, length)


@implements(primitives.edge_derivatives, Ascertained)
def _edge_derivatives(family: Ascertained, length: float) -> tuple[float, float]:
    slope, curvature = primitives.edge_derivatives(family.observed, length)
    more_slope, more_curvature = primitives.edge_derivatives(family.unobserved, length)
    return slope + more_slope, curvature + more_curvature
