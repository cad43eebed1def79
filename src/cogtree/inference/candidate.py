"""A tree with parameters and a score, and the two ways to improve it."""

from typing import NamedTuple

import numpy as np

from cogtree.kernels.climb import climb
from cogtree.kernels.fit import fit
from cogtree.kernels.layout import Floats, Integers
from cogtree.kernels.spr import Effort
from cogtree.kernels.topology import make_topology
from cogtree.models.base import Model

# A fit ends when a round gains less log-likelihood than this.
ROUGH_FIT, CLOSE_FIT, FINAL_FIT, NO_FIT = 0.3, 0.01, 1e-5, np.inf

# Log-likelihoods closer than this count as one optimum.
SAME_OPTIMUM = 0.05

_NO_KICKS = np.empty((0, 1, 4))


class Candidate(NamedTuple):
    """`back` and `lengths` are laid out as in `kernels.topology`."""

    back: Integers
    lengths: Floats
    coordinates: Floats
    log_likelihood: float = -np.inf


def refit(model: Model, start: Candidate, tolerance: float, stop: Integers) -> Candidate:
    """Fit lengths and parameters, in double precision."""
    tree = make_topology(start.back, start.lengths, stop)
    family = model.make_family(np.float64)
    score, coordinates = fit(family, tree, start.coordinates, model.coordinates.bounds, tolerance)
    if tolerance in (FINAL_FIT, NO_FIT):
        score = model.correct_score(tree.back, tree.lengths, coordinates, score)
    return Candidate(tree.back, tree.lengths, coordinates, score)


def rearrange(
    model: Model, start: Candidate, effort: Effort, stop: Integers, kicks: Floats = _NO_KICKS
) -> Candidate:
    """Climb to a better topology with the parameters held."""
    tree = make_topology(start.back, start.lengths, stop)
    score = climb(model.make_family(model.search_precision), tree, start.coordinates, effort, kicks)
    return Candidate(tree.back, tree.lengths, start.coordinates, score)


def rank_distinct(candidates: list[Candidate]) -> list[Candidate]:
    """One candidate for each optimum, best first."""
    distinct: list[Candidate] = []
    for each in sorted(candidates, key=lambda each: -each.log_likelihood):
        if not distinct or each.log_likelihood < distinct[-1].log_likelihood - SAME_OPTIMUM:
            distinct.append(each)
    return distinct
