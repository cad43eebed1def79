"""Maximum-likelihood branch lengths, one edge at a time."""

import math

from cogtree.kernels.jit import inlined, inner
from cogtree.kernels.layout import MAX_LENGTH, MIN_LENGTH
from cogtree.kernels.primitives import Family, edge_derivatives, edge_log_likelihood, tabulate_edge
from cogtree.kernels.topology import Topology, face, link, list_edges

_MAX_STEPS = 20
_NEGLIGIBLE = 0.05
_SATURATED_WITHIN = 1e-5


@inlined
def _propose(length: float, slope: float, curvature: float) -> float:
    """A Newton step, bent to fit `changes * log(length) - sites * length`.

    That is the shape of a short branch's log-likelihood, on which plain steps creep upwards and
    overshoot downwards.
    """
    if not curvature < 0:
        return length * 4 if slope > 0 else length / 4
    step = -slope / (curvature * length)
    if step < 0:
        return length / (1 - step)
    if step < 1:
        return length * (1 + step * (1 + step * (1 + step)))
    return length * (3 + step)


@inlined
def _turn_to(family: Family, tree: Topology, slot: int) -> None:
    for end in (slot, tree.back[slot]):
        face(family, tree, end)
    tabulate_edge(family, slot >> 2, tree.back[slot] >> 2)


@inner
def fit_edge(family: Family, tree: Topology, slot: int, tolerance: float) -> float:
    """Improve one length and return the gain. Stops once a step promises less than `tolerance`."""
    start = length = tree.lengths[slot]
    if start == 0 or tree.stop[0]:
        return 0.0
    _turn_to(family, tree, slot)
    too_short, too_long = 0.0, math.inf
    gain = 0.0
    for step in range(_MAX_STEPS):
        slope, curvature = edge_derivatives(family, length)
        if slope > 0:
            too_short = length
        else:
            too_long = length
        proposed = min(max(_propose(length, slope, curvature), MIN_LENGTH), MAX_LENGTH)
        if proposed == length:
            break
        if not too_short < proposed < too_long:
            proposed = math.sqrt(too_short * too_long)
        promise = 0.5 * slope * (proposed - length)
        settled = promise < tolerance and curvature < 0 and proposed < 2 * length + 0.01
        length = proposed
        if settled:
            # A negligible gain is not worth two more passes to measure.
            if step == 0 and promise < _NEGLIGIBLE * tolerance:
                gain = promise
            break
    if gain == 0 and length != start:
        gain = edge_log_likelihood(family, length) - edge_log_likelihood(family, start)
        if not gain > 0:
            return 0.0
    link(tree, slot, tree.back[slot], length)
    return gain


@inner
def fit_edges(family: Family, tree: Topology, tolerance: float) -> float:
    """Improve every length once and return the gain."""
    list_edges(tree)
    gain = 0.0
    for index in range(len(tree.edges)):
        gain += fit_edge(family, tree, tree.edges[index], tolerance)
    return gain


@inner
def saturate_edges(family: Family, tree: Topology) -> None:
    """Put on the upper bound each long edge that may as well be there."""
    list_edges(tree)
    for index in range(len(tree.edges)):
        slot = tree.edges[index]
        if tree.lengths[slot] > 1:
            _turn_to(family, tree, slot)
            now = edge_log_likelihood(family, tree.lengths[slot])
            if edge_log_likelihood(family, MAX_LENGTH) > now - _SATURATED_WITHIN:
                link(tree, slot, tree.back[slot], MAX_LENGTH)
