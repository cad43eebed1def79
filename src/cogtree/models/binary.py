"""BIN, with or without gamma rates (+G) and the ascertainment correction (+ASC)."""

import copy
import math
from collections.abc import Mapping

import numpy as np
from numpy.random import Generator
from numpy.typing import DTypeLike

from cogtree.data.matrix import ABSENT, MISSING, PRESENT, CognateMatrix
from cogtree.data.patterns import group_columns
from cogtree.kernels.equal_input import arrange_tips, make_equal_input
from cogtree.kernels.layout import Floats, pad_sites
from cogtree.kernels.plain_binary import make_plain_binary
from cogtree.kernels.primitives import Family
from cogtree.models.base import Coordinates, Model
from cogtree.models.process import MatrixProcess, Process
from cogtree.models.rates import ALPHA_BOUNDS, GAMMA_CATEGORIES, category_rates

_MAX_ODDS = 1e4

_SIGNS = np.array([-1, 1, 0], np.int8)


class Binary(Model):
    encoding = "binary"

    def __init__(self, data: CognateMatrix, *, gamma: bool, ascertained: bool) -> None:
        self.data, self.columns = data, data.binary.shape[1]
        first, kinds = group_columns(data.binary)
        self._patterns, self._weights = data.binary[:, first], np.bincount(kinds)
        if ascertained:
            # Leaving languages out can empty a column, and the correction rules those out.
            self._weights *= (self._patterns == PRESENT).any(axis=0)
        absences, presences = (np.count_nonzero(data.binary == s) for s in (ABSENT, PRESENT))
        self._counts = int(absences), int(presences)
        self._choose_variant(gamma=gamma, ascertained=ascertained)

    def _choose_variant(self, *, gamma: bool, ascertained: bool) -> None:
        self._gamma, self._ascertained = gamma, ascertained
        self._inputs: dict[DTypeLike, tuple[Floats, Floats, int]] = {}
        # The correction takes a likelihood from 1, which single precision cannot afford.
        self.search_precision = np.float64 if ascertained else np.float32
        odds = np.clip((self._counts[1] + 1) / (self._counts[0] + 1), 1 / _MAX_ODDS, _MAX_ODDS)
        table = np.log([[odds, 1 / _MAX_ODDS, _MAX_ODDS], [1.0, *ALPHA_BOUNDS]])[: 1 + gamma]
        self.coordinates = Coordinates(table[np.newaxis, :, 0].copy(), table[:, 1:].T)

    def simplify(self) -> Model:
        if not (self._gamma or self._ascertained):
            return self
        plain = copy.copy(self)
        plain._choose_variant(gamma=False, ascertained=False)
        return plain

    def make_family(self, precision: DTypeLike) -> Family:
        if precision not in self._inputs:
            self._inputs[precision] = self._prepare(precision)
        tips, weights, observed_sites = self._inputs[precision]
        if self._gamma or self._ascertained:
            categories = GAMMA_CATEGORIES if self._gamma else 1
            return make_equal_input(tips, weights, observed_sites, categories)
        return make_plain_binary(tips, weights, self._counts)

    def _prepare(self, precision: DTypeLike) -> tuple[Floats, Floats, int]:
        signs = pad_sites(_SIGNS[self._patterns], precision)
        weights = pad_sites(self._weights, precision)
        observed_sites = len(weights)
        if self._ascertained:
            all_absent = np.where(self._patterns == MISSING, MISSING, ABSENT).astype(np.uint8)
            first, kinds = group_columns(all_absent)
            corrected = np.bincount(kinds, self._weights)
            # Padding is absent everywhere too, which keeps its likelihood away from 1.
            signs = np.hstack([signs, pad_sites(_SIGNS[all_absent[:, first]], precision, -1)])
            weights = np.hstack([weights, pad_sites(-corrected, precision)])
        if self._gamma or self._ascertained:
            allowed = np.stack([signs <= 0, signs >= 0], axis=1)
            return arrange_tips(allowed, precision), weights, observed_sites
        return signs, weights, observed_sites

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
        estimates = self.name_estimates(coordinates)
        frequencies = np.array([estimates["pi_0"], estimates["pi_1"]])
        generator = np.array([[-0.5, 0.5], [0.5, -0.5]]) / frequencies[:, np.newaxis]
        shape = len(self.data.concepts), self.data.kappas[0]
        speeds = random.choice(category_rates(estimates.get("alpha")), shape)
        return MatrixProcess(frequencies, generator, np.array([[False], [True]]), speeds)
