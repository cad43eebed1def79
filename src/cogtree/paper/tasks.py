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
from cogtree.inference.infer import infer
from cogtree.inference.runner import open_runner
from cogtree.inference.store import make_key
from cogtree.messages import CogtreeError
from cogtree.paper.corpus import Dataset

PARTS = ("entropy", "subsets", "models", "crossval", "difficulty")
MODELS = ("BIN", "MK", "GTR", "COGs", "COG")
# Bounds on the work of one task at the usual effort: languages² × columns, or × states.
_MOST_FOR_BIN, _MOST_FOR_COG = 3e7, 3e7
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
        work = len(data.languages) ** 2 * data.binary.shape[1]
        cut = work > 5 * _MOST_FOR_BIN and not settings.full
        options = {"searches": 10 if cut else SEARCHES, "seed": settings.seed}
        yield Task(name, data, "difficulty", options, work, "10 searches" * cut)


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
    work = squared * data.binary.shape[1]
    few = {} if settings.full else {"starts": min(settings.starts, _FEW_STARTS)}
    cut = few if work > _MOST_FOR_BIN else {}
    lowered = f"{_FEW_STARTS} starts" * bool(cut)
    yield Task(name, data, "crossval", {"models": "BIN", **usual, **cut}, work, lowered)
    work, lowered = squared * int((data.kappas**2).sum()), f"{_FEW_STARTS} starts" * bool(few)
    if work > _MOST_FOR_COG and not settings.full:
        few["splits"] = min(settings.splits, 3)
        kept = min(
            max(round(len(data.concepts) * 10 * _MOST_FOR_COG / work), 25), len(data.concepts)
        )
        lowered += f", {few['splits']} splits" + f", {kept} concepts" * (kept < len(data.concepts))
        data = data.take_concepts(
            np.random.default_rng(settings.seed).permutation(len(data.concepts)) < kept
        )
    yield Task(name, data, "crossval", {"models": "BIN,COG", **usual, **few}, work, lowered)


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
