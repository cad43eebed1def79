"""BIN, with or without gamma rates (+G) and the ascertainment correction (+ASC)."""

import copy
import math
from collections.abc import Mapping
from functools import cached_property

import numpy as np
from numpy.random import Generator
from numpy.typing import DTypeLike

from cogtree.data.matrix import ABSENT, MISSING, PRESENT, Cells, CognateMatrix
from cogtree.data.patterns import group_columns
from cogtree.kernels.layout import Floats, Integers, pad_sites
from cogtree.kernels.plain_binary import find_runs, make_plain_binary
from cogtree.kernels.primitives import Family
from cogtree.models.ancestral import reconstruct_classes
from cogtree.models.base import Coordinates, Model
from cogtree.models.exact import Chain, score_sites
from cogtree.models.process import MatrixProcess, Process
from cogtree.models.rates import ALPHA_BOUNDS, GAMMA_CATEGORIES, mix_categories
from cogtree.trees.tree import Tree

_MAX_ODDS = 1e4

_SIGNS = np.array([-1, 1, 0], np.int8)


class Binary(Model):
    encoding = "binary"

    def __init__(self, data: CognateMatrix, *, gamma: bool, ascertained: bool) -> None:
        self.data, self.columns = data, data.binary.shape[1]
        first, kinds = group_columns(data.binary)
        # Equal weights side by side let the kernels take fewer logarithms.
        order = np.argsort(-np.bincount(kinds), kind="stable")
        self._kinds = np.argsort(order)[kinds]
        self._patterns, self._weights = data.binary[:, first[order]], np.bincount(self._kinds)
        if ascertained:
            # Leaving languages out can empty a column, and the correction rules those out.
            self._weights *= (self._patterns == PRESENT).any(axis=0)
        absences, presences = (
            np.count_nonzero(self._patterns == state, axis=0) @ self._weights
            for state in (ABSENT, PRESENT)
        )
        self._counts = int(absences), int(presences)
        self._choose_variant(gamma=gamma, ascertained=ascertained)

    def _choose_variant(self, *, gamma: bool, ascertained: bool) -> None:
        self._gamma, self._ascertained = gamma, ascertained
        self._inputs: dict[DTypeLike, tuple[Floats, Floats, Integers]] = {}
        odds = np.clip((self._counts[1] + 1) / (self._counts[0] + 1), 1 / _MAX_ODDS, _MAX_ODDS)
        table = np.log([[odds, 1 / _MAX_ODDS, _MAX_ODDS], [1.0, *ALPHA_BOUNDS]])[: 1 + gamma]
        self.coordinates = Coordinates(table[np.newaxis, :, 0].copy(), table[:, 1:].T)

    def count_numbers(self) -> int:
        return self.columns * (2 * GAMMA_CATEGORIES if self._gamma else 1)

    def find_ridge_end(self, coordinates: Floats) -> tuple[Floats, float] | None:
        """Under +ASC, ever rarer classes on ever shorter branches fit much alike."""
        end = np.append(self.coordinates.bounds[0, 0], coordinates[1:])
        if not self._ascertained or end[0] == coordinates[0]:
            return None
        return end, self.name_estimates(end)["pi_1"] / self.name_estimates(coordinates)["pi_1"]

    def simplify(self) -> Model:
        if not (self._gamma or self._ascertained):
            return self
        plain = copy.copy(self)
        plain._choose_variant(gamma=False, ascertained=False)
        return plain

    def make_family(self, precision: DTypeLike) -> Family:
        if precision not in self._inputs:
            weights = pad_sites(self._weights, precision)
            signs = pad_sites(_SIGNS[self._patterns], precision)
            self._inputs[precision] = signs, weights, find_runs(weights)
        signs, weights, runs = self._inputs[precision]
        if not (self._gamma or self._ascertained):
            return make_plain_binary(signs, weights, runs, self._counts)
        # Late, since gamma rates bring in SciPy.
        from cogtree.kernels.ascertained import Ascertained
        from cogtree.kernels.mixed_binary import make_mixed_binary

        categories = GAMMA_CATEGORIES if self._gamma else 1
        observed = (
            make_mixed_binary(signs, weights, categories, observed=True)
            if self._gamma
            else make_plain_binary(signs, weights, runs, self._counts)
        )
        if not self._ascertained:
            return observed
        return Ascertained(
            observed, make_mixed_binary(*self._unobserved, categories, observed=False)
        )

    @cached_property
    def _unobserved(self) -> tuple[Floats, Floats]:
        """The signs and weights of the all-absent columns, one for each pattern of gaps."""
        all_absent = _erase_presences(self._patterns)
        first, kinds = group_columns(all_absent)
        # Padding is absent everywhere too, which keeps its likelihood away from 1.
        signs = pad_sites(_SIGNS[all_absent[:, first]], np.float64, -1)
        return signs, pad_sites(-np.bincount(kinds, self._weights), np.float64)

    def _make_chain(self, patterns: Cells, coordinates: Floats) -> Chain:
        estimates = self.name_estimates(coordinates)
        frequencies = np.array([estimates["pi_0"], estimates["pi_1"]])
        generator = np.array([[-0.5, 0.5], [0.5, -0.5]]) / frequencies[:, np.newaxis]
        tips = np.stack([patterns != PRESENT, patterns != ABSENT], axis=2).view(np.uint8)
        return Chain(tips, frequencies, generator, np.array([[0.0], [1.0]]))

    def reconstruct(self, tree: Tree, coordinates: Floats) -> Floats:
        chain, speeds = self._make_chain(self._patterns, coordinates), self.find_speeds(coordinates)
        return reconstruct_classes(tree, self.data.names, chain, speeds)[:, self._kinds, 0]

    def score_columns(self, back: Integers, lengths: Floats, coordinates: Floats) -> Floats:
        def score(patterns: Cells) -> Floats:
            chain, speeds = self._make_chain(patterns, coordinates), self.find_speeds(coordinates)
            return mix_categories(np.array([score_sites(back, lengths * s, chain) for s in speeds]))

        scores = score(self._patterns)
        if self._ascertained:
            attested = self._weights > 0
            all_absent = _erase_presences(self._patterns[:, attested])
            scores[attested] -= np.log(-np.expm1(score(all_absent)))
            scores[~attested] = 0.0
        return scores[self._kinds]

    def score_concepts(self, back: Integers, lengths: Floats, coordinates: Floats) -> Floats:
        columns = self.score_columns(back, lengths, coordinates)
        return np.add.reduceat(columns, self.data.first_columns)

    def correct_score(
        self, back: Integers, lengths: Floats, coordinates: Floats, score: float
    ) -> float:
        """With two states nothing cancels."""
        return score

    def name_estimates(self, coordinates: Floats) -> dict[str, float]:
        present = 1 / (1 + math.exp(-coordinates[0]))
        shape = {"alpha": math.exp(coordinates[1])} if self._gamma else {}
        return {"pi_0": 1 - present, "pi_1": present, **shape}

    def locate(self, estimates: Mapping[str, float]) -> Floats:
        present = estimates["pi_1"]
        shape = [estimates["alpha"]] if self._gamma else []
        return np.log([present / np.float64(1 - present), *shape])

    def name_coordinates(self) -> list[str]:
        return ["pi_1", "alpha"][: 1 + self._gamma]

    def suggest_parameters(self, random: Generator) -> dict[str, float]:
        return {"pi_1": 0.25, "alpha": 1.0} if self._gamma else {"pi_1": 0.25}

    def make_process(self, coordinates: Floats, random: Generator) -> Process:
        shape = len(self.data.concepts), self.data.kappas[0]
        speeds = random.choice(self.find_speeds(coordinates), shape)
        return MatrixProcess(self._make_chain(self._patterns, coordinates), speeds)


def _erase_presences(cells: Cells) -> Cells:
    return np.where(cells == MISSING, MISSING, ABSENT).astype(np.uint8)
