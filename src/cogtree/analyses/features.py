"""Numbers that foretell a dataset's difficulty, none of which needs a search."""

import math
from functools import partial

import numpy as np
from numpy.random import SeedSequence, default_rng

from cogtree.analyses.treelikeness import score_quartets
from cogtree.data.entropy import measure_entropy
from cogtree.data.matrix import MISSING, PRESENT, CognateMatrix
from cogtree.data.overlap import count_shared_concepts, share_cognates
from cogtree.data.patterns import group_columns
from cogtree.inference.convert import to_tree
from cogtree.inference.problem import Problem
from cogtree.inference.runner import Runner
from cogtree.kernels.layout import EMPTY_LENGTH
from cogtree.trees.splits import count_splits, find_splits, mean_robinson_foulds

# In the order and spelling of Pythia 2.
PYTHIA_FEATURES = (
    "num_patterns/num_taxa",
    "num_sites/num_taxa",
    "num_patterns/num_sites",
    "proportion_gaps",
    "proportion_invariant",
    "entropy",
    "bollback",
    "pattern_entropy",
    "avg_rfdist_parsimony",
    "proportion_unique_topos_parsimony",
)
_PARSIMONY_TREES, _FITTED_TREES = 24, 8


def compute_features(problem: Problem, seed: SeedSequence, runner: Runner) -> dict[str, float]:
    """Pythia's ten, and others made for cognates. None depends on a file marking its concepts."""
    data = problem.data
    return _describe_columns(data) | _describe_pairs(data) | _describe_trees(problem, seed, runner)


def _describe_columns(data: CognateMatrix) -> dict[str, float]:
    languages, columns = data.binary.shape
    repeats = np.bincount(group_columns(data.binary)[1])
    pattern_entropy = float(repeats @ np.log(repeats))
    presences, known = (data.binary == PRESENT).sum(axis=0), data.binary != MISSING
    informative = (presences > 1) & (known.sum(axis=0) - presences > 1)
    return {
        "num_taxa": languages,
        "num_sites": columns,
        "num_patterns": len(repeats),
        "num_patterns/num_taxa": len(repeats) / languages,
        "num_sites/num_taxa": columns / languages,
        "num_patterns/num_sites": len(repeats) / columns,
        "proportion_gaps": 1 - float(known.mean()),
        # Pythia counts none in binary data, and its models have learnt that.
        "proportion_invariant": 0.0,
        "entropy": measure_entropy(data) / columns,
        "bollback": pattern_entropy - columns * math.log(columns),
        "pattern_entropy": pattern_entropy,
        "informative_per_language": int(informative.sum()) / languages,
        "fewest_informative": int((data.binary[:, informative] == PRESENT).sum(axis=1).min()),
        "singleton_share": float((presences == 1).mean()),
        "least_coverage": float(known.mean(axis=1).min()),
    }


def _describe_pairs(data: CognateMatrix) -> dict[str, float]:
    distances = 1 - share_cognates(data)
    delta, q_residual = (np.nan_to_num(each) for each in score_quartets(distances))
    distances = np.nan_to_num(distances, nan=1.0)
    nearest = (distances + np.eye(len(distances))).min(axis=1)
    return {
        "mean_distance": float(distances.mean()),
        "nearest_distance": float(nearest.mean()),
        "least_distance": float(nearest.min()),
        "most_isolated": float(nearest.max()),
        "least_overlap": float(count_shared_concepts(data).min() / len(data.concepts)),
        "delta": float(delta.mean()),
        "worst_delta": float(delta.max()),
        "q_residual": float(q_residual.mean()),
    }


def _describe_trees(problem: Problem, seed: SeedSequence, runner: Runner) -> dict[str, float]:
    """Parsimony trees, a few of them with branch lengths fitted under BIN."""
    from cogtree.inference.candidate import CLOSE_FIT, Candidate, refit
    from cogtree.inference.starts import NEUTRAL_LENGTH, build_start, pack_informative

    model, names = problem.name.bind(problem.data), problem.tip_names
    packed = pack_informative(problem.data)
    build = partial(build_start, packed, length=NEUTRAL_LENGTH, parsimony=True)
    built = runner.map("Predicting", build, map(default_rng, seed.spawn(_PARSIMONY_TREES)))
    trees = [find_splits(to_tree(*each, names), names) for each in built]
    shares = np.array(list(count_splits(trees).values())) / len(trees)
    starts = [Candidate(*each, model.coordinates.starts[0]) for each in built[:_FITTED_TREES]]
    fit = partial(refit, model, tolerance=CLOSE_FIT, stop=runner.stop)
    fitted = sorted(runner.map("Predicting", fit, starts), key=lambda each: -each.log_likelihood)
    inner_lengths = [
        each.lengths[4 * len(names) :][each.back[4 * len(names) :] >= 4 * len(names)]
        for each in fitted
    ]
    best, branches = fitted[0], len(names) - 3
    empty = [float((lengths < EMPTY_LENGTH).mean()) for lengths in inner_lengths]
    changes = inner_lengths[0] * model.columns
    lead = best.log_likelihood - float(np.mean([each.log_likelihood for each in fitted]))
    return {
        "avg_rfdist_parsimony": mean_robinson_foulds(trees, len(names)),
        "proportion_unique_topos_parsimony": len(set(trees)) / len(trees),
        "majority_splits": int((shares > 0.5).sum()) / branches,
        "doubtful_splits": branches - int((shares > 0.9).sum()),
        "empty_share_best": empty[0],
        "empty_share_mean": float(np.mean(empty)),
        "empty_branches": min(empty) * branches,
        "short_branches": int((changes < 3).sum()) / 2,
        "median_changes": float(np.median(changes)),
        "empty_tips": float((best.lengths[: 4 * len(names) : 4] < EMPTY_LENGTH).mean()),
        "longest_branch": float(best.lengths.max()),
        "mean_length": float(best.lengths.sum()) / (4 * len(names) - 6),
        "presence_odds": float(best.coordinates[0]),
        "lead_per_branch": lead / branches,
    }
