"""The paper's models as ways of tying the frequencies and rates of the 2^κ − 1 states."""

import math
from collections.abc import Mapping
from itertools import combinations

import numpy as np

from cogtree.data.bitvector import name_states
from cogtree.kernels.layout import Floats
from cogtree.kernels.ties import ONE, ZERO, Ties, fill_generator

_FREQUENCY_BOUNDS = (1e-6, 1e3)
_GTR_RATE_BOUNDS = (1e-3, 1e3)
_RATE_BOUNDS = (1e-6, 1e6)


class Tying:
    """Names every weight. Weights with one name are equal, and a reference is held at one.

    The coordinates are the logarithms of the other weights, frequencies first. GTR has no
    reference rate, so that no single pair of states decides where the bounds fall.
    """

    def __init__(self, base: str, kappa: int) -> None:
        states = name_states(kappa)
        frequency_names = [_name_frequency(base, state) for state in states]
        pairs = list(combinations(range(len(states)), 2))
        rate_names = [_name_rate(base, states[first], states[second]) for first, second in pairs]
        self._reference_frequency = frequency_names[2 ** (kappa - 1) - 1]
        self._reference_rate = {"MK": "lambda", "COGs": "lambda_plus", "COG": "lambda_1"}.get(base)
        self._frequency_names = frequency_names
        self._rate_names = sorted(set(rate_names) - {""})
        frequencies = sorted(set(frequency_names) - {self._reference_frequency})
        rates = [name for name in self._rate_names if name != self._reference_rate]
        self.names = frequencies + rates
        self.identifiable = len(self.names) - (base == "GTR")

        index = {name: position for position, name in enumerate(self.names)} | {"": ZERO}
        rate_ties = np.full((len(states), len(states)), ZERO)
        rows, columns = np.transpose(pairs)
        rate_ties[rows, columns] = [index.get(name, ONE) for name in rate_names]
        rate_ties[columns, rows] = rate_ties[rows, columns]
        self.ties = Ties(np.array([index.get(name, ONE) for name in frequency_names]), rate_ties)
        rate_bounds = _GTR_RATE_BOUNDS if base == "GTR" else _RATE_BOUNDS
        bounds = [_FREQUENCY_BOUNDS] * len(frequencies) + [rate_bounds] * len(rates)
        self.bounds = np.log(bounds).reshape(-1, 2).T

    def build(self, coordinates: Floats) -> tuple[Floats, Floats]:
        """The frequencies and the rate matrix."""
        states = len(self.ties.frequencies)
        frequencies, generator = np.empty(states), np.empty((states, states))
        fill_generator(self.ties, coordinates, frequencies, generator)
        return frequencies, generator

    def name_estimates(self, coordinates: Floats) -> dict[str, float]:
        if not self.names:
            return {}
        weights = {
            name: math.exp(value) for name, value in zip(self.names, coordinates, strict=True)
        }
        total = sum(weights.get(name, 1.0) for name in self._frequency_names)
        frequencies = {
            name: weights.get(name, 1.0) / total for name in sorted(self._frequency_names)
        }
        return frequencies | {name: weights.get(name, 1.0) for name in self._rate_names}

    def locate(self, estimates: Mapping[str, float]) -> Floats:
        def reference(name: str) -> float:
            key = self._reference_frequency if name.startswith("pi") else self._reference_rate
            return estimates[key] if key else 1.0

        return np.log([np.divide(estimates[name], reference(name)) for name in self.names])


def _name_frequency(base: str, state: str) -> str:
    return {"MK": "pi", "GTR": f"pi_{state}"}.get(base, f"pi_{state.count('1')}")


def _name_rate(base: str, first: str, second: str) -> str:
    """An empty name stands for a rate of zero."""
    if base == "MK":
        return "lambda"
    if base == "GTR":
        return f"lambda_{first}_{second}"
    one_step = (int(first, 2) ^ int(second, 2)).bit_count() == 1
    if base == "COGs":
        return "lambda_plus" if one_step else "lambda_0"
    return f"lambda_{min(first.count('1'), second.count('1'))}" if one_step else ""
