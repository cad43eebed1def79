"""Whole-dataset COG and COGs, run forwards."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from cogtree.kernels.layout import Floats, Integers
from cogtree.models.process import Process


class SynonymProcess(Process):
    """The state `a * κ + b` holds the classes a and b, which are equal for a single word.

    `rates` has one row per concept: gain, loss and direct replacement.
    """

    def __init__(self, kappas: Integers, rates: Floats) -> None:
        self._kappas = kappas[:, np.newaxis]
        self._gain, self._loss, self._replacement = rates.T[:, :, np.newaxis]

    def _draw_other(self, classes: Integers, random: Generator) -> Integers:
        other: Integers = (classes + random.integers(1, self._kappas)) % self._kappas
        return other

    def draw(self, random: Generator) -> Integers:
        first = random.integers(self._kappas)
        paired = random.random(first.shape) * (self._gain + 2 * self._loss) < self._gain
        return np.asarray(
            first * self._kappas + np.where(paired, self._draw_other(first, random), first)
        )

    def leaving_rates(self, states: Integers) -> Floats:
        first, second = np.divmod(states, self._kappas)
        rates: Floats = np.where(first == second, self._gain + self._replacement, 2 * self._loss)
        return rates

    def jump(self, states: Integers, due: NDArray[np.bool_], random: Generator) -> Integers:
        first, second = np.divmod(states, self._kappas)
        chance, newcomer = random.random(states.shape), self._draw_other(first, random)
        stays = chance * (self._gain + self._replacement) < self._gain
        from_single = np.where(stays, first, newcomer) * self._kappas + newcomer
        from_pair = np.where(chance < 0.5, first, second) * (self._kappas + 1)
        return np.extract(due, np.where(first == second, from_single, from_pair))

    def show(self, states: Integers) -> NDArray[np.bool_]:
        row = np.zeros(self._kappas.sum(), bool)
        starts = np.cumsum(self._kappas, axis=0) - self._kappas
        for classes in np.divmod(states, self._kappas):
            row[starts + classes] = True
        return row
