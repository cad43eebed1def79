"""Difficulty foretold by boosted trees, for data too large to measure at once."""

import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import SeedSequence

from cogtree.analyses.difficulty import interpret, pose_distinct
from cogtree.analyses.features import PYTHIA_FEATURES, compute_features
from cogtree.data.matrix import CognateMatrix
from cogtree.formats.text import FilePath, read_text
from cogtree.inference.result import stamp
from cogtree.inference.runner import open_runner
from cogtree.inference.warm_up import load_kernels
from cogtree.messages import CogtreeError, Displayed, import_extra, name_some, require_at_least

SHIPPED_PREDICTOR = Path(__file__).with_name("difficulty_predictor.txt")


@dataclass(frozen=True, kw_only=True)
class Prediction(Displayed):
    difficulty: float
    interval: tuple[float, float] | None  # for 90%; None if the predictor has no record of errors
    reading: str
    features: dict[str, float]
    search_seconds: float
    options: dict[str, Any]
    input: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        return stamp(asdict(self) | {"predicted": True})


def locate_errors(predictor: Path) -> Path:
    return predictor.parent / f"{predictor.name}.errors.json"


def predict_difficulty(
    data: CognateMatrix,
    predictor: FilePath | None = None,
    *,
    kappa: int | None = None,
    seed: int = 1,
    threads: int | None = None,
    progress: bool = False,
) -> Prediction:
    """Estimate the difficulty without a search. `predictor` is a LightGBM text model."""
    require_at_least(0, seed, "seed")
    path = Path(predictor or SHIPPED_PREDICTOR)
    booster = load_predictor(path)
    started = time.perf_counter()
    problem = pose_distinct(data, kappa)
    started += load_kernels(problem, searching=True)
    with open_runner(threads, progress, problem.estimate_bytes()) as runner:
        features = compute_features(problem, SeedSequence(seed), runner)
    [value] = apply_predictor(booster, path, [features])
    return Prediction(
        difficulty=value,
        interval=_look_up_interval(locate_errors(path), value),
        reading=interpret(value),
        features=features,
        search_seconds=time.perf_counter() - started,
        options={"kappa": kappa, "seed": seed, "predictor": predictor and path.name},
        input=data.source.identify(),
    )


def apply_predictor(
    booster: Any, path: Path, features: Sequence[Mapping[str, float]]
) -> list[float]:
    names = booster.feature_name()
    if names == [f"Column_{index}" for index in range(len(PYTHIA_FEATURES))]:
        names = PYTHIA_FEATURES
    if unknown := [name for name in names if name not in features[0]]:
        raise CogtreeError(
            f"{path} asks for features that cogtree does not compute: {name_some(unknown)}. "
            f"Pythia's are: {', '.join(PYTHIA_FEATURES)}."
        )
    rows = np.array([[each[name] for name in names] for each in features])
    return list(booster.predict(rows, num_threads=1).clip(0, 1).tolist())


def find_interval(bands: list[list[float]], value: float) -> tuple[float, float]:
    """Each band is a typical prediction, and the 5% and 95% points of the truth around it."""
    centres, lows, highs = np.transpose(bands)
    low, high = (value + np.interp(value, centres, errors) for errors in (lows, highs))
    return max(float(low), 0.0), min(float(high), 1.0)


def _look_up_interval(path: Path, value: float) -> tuple[float, float] | None:
    if not path.exists():
        return None
    try:
        return find_interval(json.loads(path.read_bytes())["bands"], value)
    except (ValueError, KeyError, TypeError) as error:
        raise CogtreeError(f"{path} is not as cogtree train wrote it. Move it away.") from error


def load_predictor(path: Path) -> Any:
    lightgbm = import_extra("lightgbm", "predict")
    # LightGBM finds each tree by its offset, and ends the process if a file was cut or converted.
    text = read_text(path).replace("\r\n", "\n")
    lines = (line for line in text.splitlines(True) if not line.startswith("tree_sizes="))
    fault = CogtreeError(f"{path} is not a whole LightGBM text model of one number.")
    if "end of trees" not in text:
        raise fault
    try:
        booster = lightgbm.Booster(model_str="".join(lines))
    except lightgbm.basic.LightGBMError as error:
        raise fault from error
    if booster.num_model_per_iteration() != 1:
        raise fault
    return booster
