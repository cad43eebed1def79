"""A model run forwards in time, one change after another."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from cogtree.kernels.layout import Floats, Integers
from cogtree.models.exact import Chain


class Process(ABC):
    """A language's states have shape (concepts, independent parts of a concept)."""

    @abstractmethod
    def draw(self, random: Generator) -> Integers:
        """States from the stationary distribution."""

    @abstractmethod
    def leaving_rates(self, states: Integers) -> Floats: ...

    @abstractmethod
    def jump(self, states: Integers, due: NDArray[np.bool_], random: Generator) -> Integers:
        """The next states of `states[due]`."""

    @abstractmethod
    def show(self, states: Integers) -> NDArray[np.bool_]:
        """A row of the binary encoding."""

    def evolve(self, start: Integers, length: float, random: Generator) -> Integers:
        states, remaining = start.copy(), np.full(start.shape, length)
        while True:
            with np.errstate(divide="ignore"):
                remaining -= random.exponential(size=states.shape) / self.leaving_rates(states)
            if not (due := remaining > 0).any():
                return states
            states[due] = self.jump(states, due, random)


class MatrixProcess(Process):
    """`speeds` holds each part's rate."""

    def __init__(self, chain: Chain, speeds: Floats) -> None:
        self._frequencies, self._bits, self._speeds = chain.frequencies, chain.shows > 0, speeds
        self._leaving = -chain.generator.diagonal()
        onward = np.cumsum(chain.generator.clip(0), axis=1)
        self._thresholds = onward / onward[:, -1:]

    def draw(self, random: Generator) -> Integers:
        return random.choice(len(self._frequencies), self._speeds.shape, p=self._frequencies)

    def leaving_rates(self, states: Integers) -> Floats:
        return self._leaving[states] * self._speeds

    def jump(self, states: Integers, due: NDArray[np.bool_], random: Generator) -> Integers:
        passed: Integers = (self._thresholds[states[due]] <= random.random((due.sum(), 1))).sum(1)
        return passed

    def show(self, states: Integers) -> NDArray[np.bool_]:
        return self._bits[states].ravel()
