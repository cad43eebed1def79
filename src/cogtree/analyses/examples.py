"""Datasets with measured difficulty to learn from: real, cut down, and simulated."""

import math
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator, SeedSequence, default_rng

from cogtree.analyses.difficulty import SEARCHES, measure_parts, pose_distinct
from cogtree.analyses.features import compute_features
from cogtree.analyses.simulate import simulate
from cogtree.data.matrix import CognateMatrix
from cogtree.formats.corpus import name_family
from cogtree.inference.runner import Runner
from cogtree.messages import CogtreeError

_SIMULATED_SHARE = 0.25
_FEWEST_LANGUAGES, _MOST_LANGUAGES, _MOST_SIMULATED = 5, 90, 50
_MOST_CELLS = 100_000
# Languages² × columns. Past this, one label takes over an hour.
_MOST_WORK = 1.5e8


class Example(NamedTuple):
    dataset: str  # empty if simulated
    whole: bool
    features: dict[str, float]
    difficulty: float

    @property
    def family(self) -> str:
        return name_family(self.dataset)


class Recipe(NamedTuple):
    dataset: str
    data: CognateMatrix | None
    whole: bool
    seed: int


def label_examples(
    wordlists: Mapping[str, CognateMatrix], extra: int, seed: int, runner: Runner
) -> list[Example]:
    """Each wordlist whole, and about `extra` subsamples and simulations."""
    task = partial(follow_recipe, runner.within_task())
    return [
        each for each in runner.map("Labelling", task, list_recipes(wordlists, extra, seed)) if each
    ]


def list_recipes(wordlists: Mapping[str, CognateMatrix], extra: int, seed: int) -> list[Recipe]:
    random = default_rng(seed)
    # A large wordlist has more different parts to give.
    weights = np.log(
        [max(len(each.languages) / _FEWEST_LANGUAGES, 1.01) for each in wordlists.values()]
    )
    simulated = round(_SIMULATED_SHARE * extra)
    sources = random.choice(list(wordlists), extra - simulated, p=weights / weights.sum()).tolist()
    whole = {
        name: each
        for name, each in wordlists.items()
        if len(each.languages) * each.binary.size < _MOST_WORK
    }
    return [Recipe(name, data, True, seed) for name, data in whole.items()] + [
        Recipe(name, wordlists.get(name), False, int(random.integers(2**31)))
        for name in sources + [""] * simulated
    ]


def follow_recipe(runner: Runner, recipe: Recipe) -> Example | None:
    """None for data that have no difficulty, such as those without variation."""
    try:
        problem = pose_distinct(make_dataset(recipe))
    except CogtreeError:
        return None
    features = compute_features(problem, SeedSequence(recipe.seed), runner)
    parts = measure_parts(problem, SEARCHES, SeedSequence(recipe.seed), runner)
    return Example(recipe.dataset, recipe.whole, features, parts.difficulty)


def make_dataset(recipe: Recipe) -> CognateMatrix:
    random = default_rng(recipe.seed)
    if recipe.data is None:
        return _simulate(random)
    return recipe.data if recipe.whole else _subsample(recipe.data, random)


def _draw_on_log_scale(random: Generator, low: float, high: float) -> float:
    return math.exp(random.uniform(math.log(low), math.log(high)))


def _subsample(data: CognateMatrix, random: Generator) -> CognateMatrix:
    most = min(len(data.languages), _MOST_LANGUAGES)
    languages = int(
        _draw_on_log_scale(random, min(max(_FEWEST_LANGUAGES, most / 6), most), most + 1)
    )
    rows = random.permutation(len(data.languages))[:languages]
    chosen = random.random(len(data.concepts)) < random.uniform(0.3, 1)
    part = data.take_languages(rows).take_concepts(chosen).drop_unattested()
    affordable = random.random(len(part.concepts)) < _MOST_CELLS / part.binary.size
    return part.take_concepts(affordable)


def _simulate(random: Generator) -> CognateMatrix:
    return simulate(
        "COGs+G",
        languages=int(_draw_on_log_scale(random, _FEWEST_LANGUAGES, _MOST_SIMULATED)),
        branch_length=_draw_on_log_scale(random, 0.003, 0.1),
        concepts=int(_draw_on_log_scale(random, 60, 300)),
        classes=int(random.integers(4, 16)),
        missing=random.uniform(0, 0.6) ** 2,
        borrowing=random.exponential(1.0),
        seed=int(random.integers(2**31)),
    ).data
