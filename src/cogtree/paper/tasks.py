"""What the study does with each dataset. Every task calls the function behind a single command."""

import json
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.random import SeedSequence

from cogtree.analyses.crossval import crossval
from cogtree.analyses.difficulty import SEARCHES, difficulty, pose_distinct
from cogtree.analyses.features import compute_features
from cogtree.analyses.properties import inspect
from cogtree.data.bitvector import KAPPAS
from cogtree.data.entropy import Alignment
from cogtree.data.matrix import CognateMatrix
from cogtree.data.patterns import order_languages
from cogtree.inference.infer import infer
from cogtree.inference.runner import open_runner
from cogtree.inference.store import make_key
from cogtree.messages import CogtreeError
from cogtree.paper.corpus import Dataset

PARTS = ("entropy", "subsets", "models", "crossval", "difficulty")
MODELS = ("BIN", "MK", "GTR", "COGs", "COG")
# In languages² × columns under BIN, and × Σκ² under COG.
_LARGE, _MOST_FOR_BIN, _MOST_FOR_COG = 2e7, 5e7, 2e8
_FEW_SPLITS = 3
_FEW_STARTS = 2


class Settings(NamedTuple):
    starts: int
    splits: int
    seed: int
    full: bool


class Task(NamedTuple):
    dataset: str
    data: CognateMatrix | Alignment
    job: str  # inspect, infer, crossval or difficulty
    options: dict[str, Any]
    cost: float = 0.0  # only to put the longest first
    lowered: str = ""  # how its effort falls short of the paper's

    @property
    def key(self) -> str:
        return make_key(self.data.fingerprint, self.job, sorted(self.options.items()))


def count_subset(data: CognateMatrix, kappa: int) -> tuple[int, int]:
    """Its concepts, and its languages that have data."""
    filled = data.filled[:, data.kappas == kappa]
    return filled.shape[1], int(filled.any(axis=1).sum())


def qualifies(data: CognateMatrix, kappa: int) -> bool:
    """As in the paper: at least as many concepts as languages."""
    concepts, languages = count_subset(data, kappa)
    return data.marks_concepts and concepts >= max(languages, 1)


def list_tasks(dataset: Dataset, parts: Collection[str], settings: Settings) -> Iterator[Task]:
    name, data = dataset[:2]
    if data is None:
        return
    if isinstance(data, Alignment):
        yield Task(name, data, "inspect", {})
        return
    data = replace(data, words=())
    if {"entropy", "subsets"} & set(parts):
        yield Task(name, data, "inspect", {})
    if "models" in parts:
        yield from _list_searches(name, data, settings)
    if "crossval" in parts:
        yield from _list_validations(name, data, settings)
    if "difficulty" in parts:
        part, work, lowered = _shrink(data, 1, _MOST_FOR_BIN, settings)
        options = {"searches": 20 if lowered else SEARCHES, "seed": settings.seed}
        yield Task(name, part, "difficulty", options, work, lowered and f"{lowered}, 20 searches")


def _shrink(
    data: CognateMatrix, power: int, most: float, settings: Settings
) -> tuple[CognateMatrix, float, str]:
    """A sample of the languages within `most` work, that work, and a note if any were left out."""
    rows = np.random.default_rng(settings.seed).permutation(order_languages(data))
    part = data
    while (
        work := len(part.languages) ** 2 * float((part.kappas**power).sum())
    ) > most and not settings.full:
        part = data.take_languages(rows[: int(0.9 * len(part.languages))]).drop_unattested()
    return part, work, "" if part is data else f"{len(part.languages)} languages"


def _list_searches(name: str, data: CognateMatrix, settings: Settings) -> Iterator[Task]:
    for kappa in (each for each in KAPPAS if qualifies(data, each)):
        for model in MODELS:
            cut = (
                (model, kappa) == ("GTR", 6) and settings.starts > _FEW_STARTS and not settings.full
            )
            starts = _FEW_STARTS if cut else settings.starts
            options = {"model": model, "kappa": kappa, "starts": starts, "seed": settings.seed}
            cost = len(data.languages) ** 2 * (8 if model == "GTR" else 4) ** kappa
            yield Task(name, data, "infer", options, cost, f"{starts} starts" * cut)


def _list_validations(name: str, data: CognateMatrix, settings: Settings) -> Iterator[Task]:
    usual = {"splits": settings.splits, "starts": settings.starts, "seed": settings.seed}
    squared = len(data.languages) ** 2
    for model in MODELS if qualifies(data, 3) else ():
        yield Task(name, data, "crossval", {"models": model, "kappa": 3, **usual}, 1000 * squared)
    for models, power, most in (("BIN", 1, _MOST_FOR_BIN), ("BIN,COG", 2, _MOST_FOR_COG)):
        part, work, sampled = _shrink(data, power, most, settings)
        fewer = {}
        if work > _LARGE or "COG" in models:
            fewer["starts"] = _FEW_STARTS
        if sampled or (work > _LARGE and "COG" in models):
            fewer["splits"] = _FEW_SPLITS
        fewer = {
            key: size for key, size in fewer.items() if size < usual[key] and not settings.full
        }
        lowered = ", ".join(
            filter(None, [sampled, *(f"{size} {key}" for key, size in fewer.items())])
        )
        yield Task(name, part, "crossval", {"models": models, **usual, **fewer}, work, lowered)


def perform(task: Task) -> dict[str, Any]:
    """The command's JSON object, or under `skipped` the reason why it does not suit the data."""
    try:
        if isinstance(task.data, Alignment) or task.job == "inspect":
            result = inspect(task.data).to_dict()
        elif task.job == "difficulty":
            result = difficulty(task.data, **task.options).to_dict()
            with open_runner(None, False, 1) as runner:
                seed = SeedSequence(task.options["seed"])
                result["features"] = compute_features(pose_distinct(task.data), seed, runner)
        else:
            function: Any = infer if task.job == "infer" else crossval
            result = function(task.data, **task.options).to_dict()
    except CogtreeError as error:
        return {"skipped": str(error).replace(task.data.source.name, "the dataset")}
    plain: dict[str, Any] = json.loads(json.dumps(result))
    return plain
