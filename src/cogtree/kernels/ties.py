"""A reversible rate matrix whose frequencies and rates are tied in groups."""

import math
from typing import NamedTuple

from cogtree.kernels.jit import entry, inlined
from cogtree.kernels.layout import Floats, Integers

# In place of a coordinate's index: a weight that is held at one, or at zero.
ONE, ZERO = -1, -2


class Ties(NamedTuple):
    """For each weight, the coordinate that is its logarithm."""

    frequencies: Integers  # (states,)
    rates: Integers  # (states, states), symmetric, with ZERO on the diagonal


@inlined
def _weight(coordinates: Floats, index: int) -> float:
    return math.exp(coordinates[index]) if index >= 0 else (1.0 if index == ONE else 0.0)


@entry
def fill_generator(ties: Ties, coordinates: Floats, frequencies: Floats, generator: Floats) -> None:
    """Set π and Q, scaled to one expected change per unit of length."""
    states = len(ties.frequencies)
    weights = 0.0
    for state in range(states):
        frequencies[state] = _weight(coordinates, ties.frequencies[state])
        weights += frequencies[state]
    for state in range(states):
        frequencies[state] /= weights
    flow = 0.0
    for source in range(states):
        for target in range(source + 1):
            rate = _weight(coordinates, ties.rates[source, target])
            generator[source, target] = rate * frequencies[target]
            generator[target, source] = rate * frequencies[source]
            flow += 2 * rate * frequencies[source] * frequencies[target]
    for source in range(states):
        leaving = 0.0
        for target in range(states):
            generator[source, target] /= flow
            leaving += generator[source, target]
        generator[source, source] = -leaving
