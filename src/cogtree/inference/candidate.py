"""A tree with parameters and a score, and the two ways to improve it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from cogtree.inference.starts import pack_states
from cogtree.kernels.climb import climb
from cogtree.kernels.fit import fit
from cogtree.kernels.layout import EMPTY_LENGTH, MAX_LENGTH, MIN_LENGTH, Floats, Integers
from cogtree.kernels.spr import Effort
from cogtree.kernels.topology import make_topology
from cogtree.models.base import Model

# A fit ends when a round gains less log-likelihood than this.
ROUGH_FIT, CLOSE_FIT, FINAL_FIT, NO_FIT = 0.3, 0.01, 1e-5, np.inf

# Log-likelihoods closer than this count as one optimum.
SAME_OPTIMUM = 0.05

_AMONG_TIES = Effort(
    reach=4.0,
    margin=2.0,
    second_look=0.2,
    trials=1,
    min_gain=1e-6,
    tolerance=1e-6,
    short_length=MIN_LENGTH,
)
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
    fitted = Candidate(tree.back, tree.lengths, coordinates, score)
    if tolerance == FINAL_FIT and (ridge := model.find_ridge_end(coordinates)):
        end = refit(model, stretch(fitted, ridge[1])._replace(coordinates=ridge[0]), NO_FIT, stop)
        if end.log_likelihood > score + FINAL_FIT and not stop[0]:
            return refit(model, end, FINAL_FIT, stop)
    return fitted


def stretch(start: Candidate, factor: float) -> Candidate:
    """Into another unit of length."""
    stretched = (factor * start.lengths).clip(MIN_LENGTH, MAX_LENGTH)
    return start._replace(lengths=np.where(start.lengths > MIN_LENGTH, stretched, start.lengths))


def rearrange(
    model: Model, start: Candidate, effort: Effort, stop: Integers, kicks: Floats = _NO_KICKS
) -> Candidate:
    """Climb to a better topology with the parameters held."""
    return _climb(model, model.search_precision, start, effort, stop, kicks)


def break_ties(model: Model, fitted: Candidate, stop: Integers) -> Candidate:
    """Climb in double precision, which can tell apart the ways to resolve an empty branch."""
    if fitted.lengths[fitted.lengths > 0].min() >= EMPTY_LENGTH:
        return fitted
    return _climb(model, np.float64, fitted, _AMONG_TIES, stop, _NO_KICKS)


def _climb(
    model: Model,
    precision: DTypeLike,
    start: Candidate,
    effort: Effort,
    stop: Integers,
    kicks: Floats,
) -> Candidate:
    tree, required = make_topology(start.back, start.lengths, stop), model.data.required_splits
    # A tip is on one side of a split where it may not be on the other.
    sides = (
        np.empty((len(model.data.languages), 2, 0), np.uint64)
        if required is None
        else ~pack_states(required)
    )
    score = climb(model.make_family(precision), tree, start.coordinates, effort, sides, kicks)
    return Candidate(tree.back, tree.lengths, start.coordinates, score)


def rank_distinct(candidates: list[Candidate]) -> list[Candidate]:
    """One candidate for each optimum, best first."""
    distinct: list[Candidate] = []
    for each in sorted(candidates, key=lambda each: -each.log_likelihood):
        if not distinct or each.log_likelihood < distinct[-1].log_likelihood - SAME_OPTIMUM:
            distinct.append(each)
    return distinct
