"""MK, GTR, COGs and COG on a κ-subset, as in the paper."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import DTypeLike

import cogtree.kernels.spectral_gradient  # noqa: F401 (gives the spectral family its gradient)
from cogtree.data.bitvector import NO_STATE, encode_bitvectors, name_states
from cogtree.data.matrix import CognateMatrix
from cogtree.data.patterns import group_columns
from cogtree.kernels.equal_input import make_equal_input
from cogtree.kernels.layout import Floats, Integers, pad_sites
from cogtree.kernels.primitives import Family
from cogtree.kernels.spectral import make_spectral
from cogtree.models.ancestral import reconstruct_classes
from cogtree.models.base import Coordinates, Model
from cogtree.models.exact import Chain, score_sites
from cogtree.models.process import MatrixProcess, Process
from cogtree.models.tying import Tying
from cogtree.trees.tree import Tree

# Each start makes larger cells this much rarer than observed, and rates this much faster.
_STARTS: dict[str, list[tuple[float, float]]] = {
    "MK": [(1, 1)],
    "GTR": [(1, 1)],
    "COGs": [(1, 0.1), (0.1, 1e-3), (0.1, 100), (1, 1)],
    "COG": [(1, 1), (1, 30), (0.1, 0.03), (10, 1000)],
}
# GTR has a great many local optima, so its starts are scattered, on the log scale.
_GTR_SCATTER = 1.2


class Bitvector(Model):
    encoding = "bitvector"

    def __init__(self, data: CognateMatrix, base: str) -> None:
        self.data, self.columns = data, len(data.concepts)
        self._base, self._kappa = base, int(data.kappas[0])
        self._tying, self._states = Tying(base, self._kappa), 2**self._kappa - 1
        cells = encode_bitvectors(data)
        self._counts = np.bincount(cells[cells != NO_STATE], minlength=self._states)
        cells[cells == NO_STATE] = self._states
        first, self._kinds = group_columns(cells.astype(np.uint8))
        self._patterns, self._weights = cells[:, first], np.bincount(self._kinds).astype(float)
        # Row s allows state s, and the last row, for missing data, allows all.
        self._allowed = np.vstack([np.eye(self._states), np.ones(self._states)])
        starts = np.array([self._choose_start(*factors) for factors in _STARTS[base]])
        if base == "GTR":
            starts = starts.repeat(min(5 * self._states, 100), axis=0)
            starts[1:] += np.random.default_rng(0).normal(0, _GTR_SCATTER, starts[1:].shape)
        self.coordinates = Coordinates(starts.clip(*self._tying.bounds), self._tying.bounds)
        self.shares_estimates = base == "MK"
        self.search_precision = np.float32 if base == "MK" else np.float64

    def _choose_start(self, rarity: float, speed: float) -> Floats:
        groups = self._tying.ties.frequencies + 1
        mean_counts = (np.bincount(groups, self._counts) + 0.5) / np.bincount(groups)
        start = np.full(len(self._tying.names), np.log(speed))
        start[: len(mean_counts) - 1] = np.log(rarity * mean_counts[1:] / mean_counts[0])
        return start

    def simplify(self) -> Model:
        return self if self._base == "MK" else Bitvector(self.data, "MK")

    def make_family(self, precision: DTypeLike) -> Family:
        tips = pad_sites(self._patterns, precision, self._states).astype(np.int64)
        weights = pad_sites(self._weights, precision)
        if self._base == "MK":
            return make_equal_input(self._allowed[tips], weights)
        return make_spectral(tips, weights, self._tying.ties)

    def score_columns(self, back: Integers, lengths: Floats, coordinates: Floats) -> Floats:
        return score_sites(back, lengths, self._make_chain(coordinates))[self._kinds]

    def reconstruct(self, tree: Tree, coordinates: Floats) -> Floats:
        chances = reconstruct_classes(tree, self.data.names, self._make_chain(coordinates), [1.0])
        return chances[:, self._kinds].reshape(len(chances), -1)

    def _make_chain(self, coordinates: Floats) -> Chain:
        shows = np.array([list(state) for state in name_states(self._kappa)], float)
        frequencies, generator = self._tying.build(coordinates)
        return Chain(self._allowed[self._patterns], frequencies, generator, shows)

    def count_parameters(self) -> int:
        return self._tying.identifiable

    def describe(self, back: Integers, lengths: Floats, coordinates: Floats) -> dict[str, Any]:
        names = name_states(self._kappa)
        unseen = [names[state] for state in np.flatnonzero(self._counts == 0)]
        return {"states": self._states, "states_never_observed": len(unseen), "unobserved": unseen}

    def name_estimates(self, coordinates: Floats) -> dict[str, float]:
        return self._tying.name_estimates(coordinates)

    def locate(self, estimates: Mapping[str, float]) -> Floats:
        return self._tying.locate(estimates)

    def name_coordinates(self) -> list[str]:
        return self._tying.names

    def suggest_parameters(self, random: Generator) -> dict[str, float]:
        """Each further synonym is ten times rarer. GTR's rates are drawn at random."""
        coordinates = random.normal(size=len(self._tying.names)) * (self._base == "GTR")
        for state, index in zip(
            name_states(self._kappa), self._tying.ties.frequencies, strict=True
        ):
            if index >= 0:
                coordinates[index] = np.log(0.1) * (state.count("1") - 1)
        return self.name_estimates(coordinates) | (
            {"lambda_0": 0.1} if self._base == "COGs" else {}
        )

    def make_process(self, coordinates: Floats, random: Generator) -> Process:
        return MatrixProcess(self._make_chain(coordinates), np.ones((self.columns, 1)))
