"""Training the difficulty predictor, and measuring its error on families it has not seen."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cogtree.analyses.examples import Example, label_examples
from cogtree.analyses.features import PYTHIA_FEATURES
from cogtree.analyses.predict import find_interval, locate_errors
from cogtree.data.matrix import CognateMatrix
from cogtree.formats.folder import dump_json
from cogtree.formats.output import check_writable, write_new_files
from cogtree.formats.text import FilePath
from cogtree.inference.result import stamp
from cogtree.inference.runner import open_runner
from cogtree.kernels.layout import Floats
from cogtree.messages import CogtreeError, Displayed, import_extra, require_at_least

EXTRA_DATASETS = 2400
_REPEATABLE = {"deterministic": True, "force_col_wise": True, "num_threads": 1, "verbose": -1}
_OURS = {
    "objective": "l1",
    "num_iterations": 250,
    "learning_rate": 0.05,
    "num_leaves": 12,
    "min_data_in_leaf": 15,
    "feature_fraction": 0.5,
}
# LightGBM's defaults, but with leaves small enough for a few dozen datasets to split at all.
_AS_IN_THE_PAPER = {"objective": "l2", "min_data_in_leaf": 5}
_BANDS = 6


@dataclass(frozen=True, kw_only=True)
class Training(Displayed):
    """Mean absolute errors on the whole wordlists, each predicted by a model that lacked it."""

    wordlists: int
    families: int
    examples: int
    error: float  # with its whole family left out
    median_error: float  # of guessing the other families' median
    paper_error: float  # with Pythia's features and the other whole wordlists alone
    interval_coverage: float
    bands: list[list[float]]
    predictions: list[dict[str, Any]]

    def to_dict(self) -> dict[str, Any]:
        return stamp(asdict(self))


def train(
    wordlists: Mapping[str, CognateMatrix],
    output: FilePath,
    *,
    extra: int = EXTRA_DATASETS,
    seed: int = 1,
    threads: int | None = None,
    progress: bool = False,
) -> Training:
    """Write a predictor trained on `wordlists` and on `extra` subsamples and simulations.

    Each wordlist's name ends in its family, as in dravlex-dravidian.
    """
    require_at_least(0, extra, "number of extra datasets")
    require_at_least(0, seed, "seed")
    import_extra("lightgbm", "predict")
    path = Path(output)
    check_writable(path.parent, [path.name, locate_errors(path).name], [])
    largest = max(each.binary.size for each in wordlists.values())
    with open_runner(threads, progress, 32 * largest) as runner:
        examples = label_examples(wordlists, extra, seed, runner)
    training = assess(examples)
    text = _fit(examples, list(examples[0].features), _OURS).model_to_string()
    errors = dump_json(training.to_dict())
    write_new_files(
        path.parent, {path.name: text.encode(), locate_errors(path).name: errors.encode()}
    )
    return training


def assess(examples: Sequence[Example]) -> Training:
    real = [each for each in examples if each.dataset]
    families = np.array([each.family for each in real])
    if len(set(families)) < 3:
        raise CogtreeError("A predictor needs wordlists of three families, named dataset-family.")
    truth = np.array([each.difficulty for each in real])
    whole = np.array([each.whole for each in real])
    ours, medians = np.empty((2, len(real)))
    for family in set(families):
        held_out, others = families == family, [each for each in examples if each.family != family]
        tested = [each for each in real if each.family == family]
        ours[held_out] = _predict(others, tested, list(real[0].features), _OURS)
        medians[held_out] = np.median(truth[whole & ~held_out])
    wordlists = [each for each in real if each.whole]
    paper = predict_as_in_the_paper(wordlists)
    bands = _measure_bands(ours, truth)
    truth, ours, medians = truth[whole], ours[whole], medians[whole]
    lows, highs = np.transpose([find_interval(bands, value) for value in ours])
    columns = [each.dataset for each in wordlists], truth.tolist(), ours.tolist(), paper.tolist()
    keys = "dataset", "measured", "predicted", "predicted_as_in_the_paper"
    return Training(
        wordlists=len(wordlists),
        families=len(set(families)),
        examples=len(examples),
        error=float(abs(ours - truth).mean()),
        median_error=float(abs(medians - truth).mean()),
        paper_error=float(abs(paper - truth).mean()),
        interval_coverage=float(((lows <= truth) & (truth <= highs)).mean()),
        bands=bands,
        predictions=[dict(zip(keys, row, strict=True)) for row in zip(*columns, strict=True)],
    )


def predict_as_in_the_paper(wordlists: Sequence[Example]) -> Floats:
    """Each from the others alone, on Pythia's features."""
    return np.concatenate(
        [
            _predict(
                [other for other in wordlists if other is not each],
                [each],
                PYTHIA_FEATURES,
                _AS_IN_THE_PAPER,
            )
            for each in wordlists
        ]
    )


def _measure_bands(predicted: Floats, truth: Floats) -> list[list[float]]:
    groups = np.array_split(np.argsort(predicted, kind="stable"), min(_BANDS, len(truth)))
    return [
        [
            float(np.median(predicted[rows])),
            *np.quantile(truth[rows] - predicted[rows], [0.05, 0.95]).tolist(),
        ]
        for rows in groups
    ]


def _tabulate(examples: Sequence[Example], names: Sequence[str]) -> Floats:
    return np.array([[each.features[name] for name in names] for each in examples])


def _fit(examples: Sequence[Example], names: Sequence[str], settings: Mapping[str, Any]) -> Any:
    lightgbm = import_extra("lightgbm", "predict")
    labels = np.array([each.difficulty for each in examples])
    table = lightgbm.Dataset(_tabulate(examples, names), labels, feature_name=list(names))
    return lightgbm.train({**_REPEATABLE, **settings}, table)


def _predict(
    known: Sequence[Example],
    tested: Sequence[Example],
    names: Sequence[str],
    settings: Mapping[str, Any],
) -> Floats:
    booster = _fit(known, names, settings)
    return np.asarray(booster.predict(_tabulate(tested, names), num_threads=1)).clip(0, 1)
