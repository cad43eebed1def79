"""COG and COGs on a whole dataset: every concept on one tree, with a few shared parameters."""

import copy
import math
from collections import defaultdict
from collections.abc import Mapping
from itertools import groupby
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import DTypeLike

import cogtree.kernels.synonym_edges  # noqa: F401 (completes the family)
from cogtree.data.bitvector import count_kappas
from cogtree.data.matrix import ABSENT, MISSING, PRESENT, Cells, CognateMatrix
from cogtree.data.patterns import sort_columns
from cogtree.kernels.layout import Floats, Integers, count_lanes, pad_sites
from cogtree.kernels.primitives import Family
from cogtree.kernels.synonym_rates import find_rates
from cogtree.kernels.synonyms import make_synonyms
from cogtree.models.ancestral import reconstruct_classes
from cogtree.models.base import Coordinates, Model
from cogtree.models.binary import Binary
from cogtree.models.exact import score_sites
from cogtree.models.process import Process
from cogtree.models.rates import ALPHA_BOUNDS, GAMMA_CATEGORIES, mix_categories
from cogtree.models.whole_exact import make_chain
from cogtree.models.whole_process import SynonymProcess
from cogtree.trees.tree import Tree

# Each parameter's typical value and its bounds.
_PARAMETERS = {
    "rho0": (0.03, 1e-6, 100.0),
    "gamma": (1.0, -2.0, 4.0),
    "delta": (0.5, -3.0, 4.0),
    "f": (0.5, 1e-6, 1 - 1e-6),
    "alpha": (2.0, *ALPHA_BOUNDS),
}
# With more states than this for each binary column, the first climbs are much cheaper under BIN.
_STATES_PER_COLUMN_FOR_BIN = 15


class Whole(Model):
    encoding = "pairs"

    def __init__(self, data: CognateMatrix, *, direct: bool, gamma: bool) -> None:
        self.data, self.columns, self._direct = data, len(data.concepts), direct
        self._states = int((data.kappas**2).sum()) // 2
        alike = defaultdict(list)
        for concept, (start, kappa) in enumerate(zip(data.first_columns, data.kappas, strict=True)):
            cells = sort_columns(data.binary[:, start : start + kappa])
            alike[kappa, cells.tobytes()].append((concept, cells))
        groups = [alike[key] for key in sorted(alike)]
        self._sites: list[Cells] = [group[0][1] for group in groups]
        self._kinds = np.empty(self.columns, np.intp)
        for kind, group in enumerate(groups):
            self._kinds[[concept for concept, _ in group]] = kind
        self._weights = np.array([len(group) for group in groups], float)
        self._inputs: dict[DTypeLike, tuple[Floats, Floats, Floats, Floats]] = {}
        self._choose_variant(gamma=gamma)

    def _choose_variant(self, *, gamma: bool) -> None:
        self._gamma = gamma
        self._names = ["rho0", "gamma", "delta"] + ["f"] * self._direct + ["alpha"] * gamma
        start, lower, upper = (
            self.locate({name: values[column] for name, values in _PARAMETERS.items()})
            for column in range(3)
        )
        self.coordinates = Coordinates(start[np.newaxis], np.array([lower, upper]))

    def count_numbers(self) -> int:
        return self._states * (GAMMA_CATEGORIES if self._gamma else 1)

    def simplify(self) -> Model:
        if self._states > _STATES_PER_COLUMN_FOR_BIN * self.data.kappas.sum():
            return Binary(self.data, gamma=False, ascertained=False)
        if not self._gamma:
            return self
        plain = copy.copy(self)
        plain._choose_variant(gamma=False)
        return plain

    def make_family(self, precision: DTypeLike) -> Family:
        if precision not in self._inputs:
            self._inputs[precision] = self._prepare(precision)
        categories = GAMMA_CATEGORIES if self._gamma else 1
        return make_synonyms(*self._inputs[precision], categories, self._direct)

    def _prepare(self, precision: DTypeLike) -> tuple[Floats, Floats, Floats, Floats]:
        """Padding goes first, beside the smallest concepts, where it costs least."""
        lanes, tips = count_lanes(precision), len(self.data.languages)
        spare = -len(self._sites) % lanes
        sites = [np.full((tips, 2), MISSING, np.uint8)] * spare + self._sites
        blocks = []
        for start in range(0, len(sites), lanes):
            block = np.zeros((tips, sites[start + lanes - 1].shape[1], lanes), precision)
            for lane, cells in enumerate(sites[start : start + lanes]):
                block[:, : cells.shape[1], lane] = cells != ABSENT
            blocks.append(block.reshape(tips, -1))
        single = np.transpose([(cells == PRESENT).sum(axis=1) < 2 for cells in sites])
        return (
            pad_sites(np.array([cells.shape[1] for cells in sites]), precision),
            pad_sites(np.append(np.zeros(spare), self._weights), precision),
            np.hstack(blocks),
            pad_sites(single, precision),
        )

    def _find_rates(self, kappa: int, coordinates: Floats) -> tuple[float, float, float]:
        return find_rates(float(kappa), coordinates, self._direct)

    def _score_categories(self, back: Integers, lengths: Floats, coordinates: Floats) -> Floats:
        """Log-likelihoods of shape (categories, sites)."""
        scores, speeds = [], self.find_speeds(coordinates)
        for kappa, sites in groupby(self._sites, key=lambda cells: cells.shape[1]):
            chain = make_chain(np.stack(list(sites), axis=1), self._find_rates(kappa, coordinates))
            scores.append([score_sites(back, lengths * each, chain) for each in speeds])
        return np.hstack(scores)

    def reconstruct(self, tree: Tree, coordinates: Floats) -> Floats:
        data, speeds = self.data, self.find_speeds(coordinates)
        chances = np.empty((len(tree.parents), data.binary.shape[1]))
        for kappa in count_kappas(data):
            columns = data.first_columns[data.kappas == kappa, np.newaxis] + np.arange(kappa)
            chain = make_chain(data.binary[:, columns], self._find_rates(kappa, coordinates))
            chances[:, columns] = reconstruct_classes(tree, data.names, chain, speeds)
        return chances

    def score_columns(self, back: Integers, lengths: Floats, coordinates: Floats) -> Floats:
        return mix_categories(self._score_categories(back, lengths, coordinates))[self._kinds]

    def describe(self, back: Integers, lengths: Floats, coordinates: Floats) -> dict[str, Any]:
        speeds = np.ones(self.columns)
        if self._gamma:
            scores = self._score_categories(back, lengths, coordinates)
            means = self.find_speeds(coordinates) @ np.exp(scores - np.logaddexp.reduce(scores))
            speeds = means[self._kinds]
        by_kappa = {}
        for kappa, concepts in count_kappas(self.data).items():
            gain, loss, replacement = self._find_rates(kappa, coordinates)
            by_kappa[kappa] = {
                "kappa": kappa,
                "concepts": concepts,
                "replacement_rate": gain / 2 + replacement,
                "synonym_share": gain / (gain + 2 * loss),
                "synonym_lifetime": 1 / (2 * loss),
            }
        return {
            "cells_with_synonyms": int((self.data.cell_sizes > 1).sum()),
            "cells_with_more_than_two_classes": int((self.data.cell_sizes > 2).sum()),
            "direct_share": self.name_estimates(coordinates).get("f", 0.0),
            "by_kappa": list(by_kappa.values()),
            "concept_rates": {
                concept.id: speed * by_kappa[len(concept.classes)]["replacement_rate"]
                for concept, speed in zip(self.data.concepts, speeds.tolist(), strict=True)
            },
        }

    def name_estimates(self, coordinates: Floats) -> dict[str, float]:
        estimates = dict(zip(self._names, coordinates.tolist(), strict=True))
        for name in estimates.keys() & {"rho0", "f", "alpha"}:
            odds = math.exp(estimates[name])
            estimates[name] = odds / (1 + odds) if name == "f" else odds
        return estimates

    def locate(self, estimates: Mapping[str, float]) -> Floats:
        values = np.array([estimates[name] for name in self._names], float)
        if self._direct:
            values[3] /= 1 - values[3]
        return np.array([np.log(values[0]), *values[1:3], *np.log(values[3:])])

    def name_coordinates(self) -> list[str]:
        return self._names

    def suggest_parameters(self, random: Generator) -> dict[str, float]:
        return {name: _PARAMETERS[name][0] for name in self._names}

    def make_process(self, coordinates: Floats, random: Generator) -> Process:
        rates = np.array([self._find_rates(kappa, coordinates) for kappa in self.data.kappas])
        speeds = random.choice(self.find_speeds(coordinates), (self.columns, 1))
        return SynonymProcess(self.data.kappas, rates * speeds)
