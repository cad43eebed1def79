"""The finish of a search: kicking the best optima, in generations, for as long as that helps."""

import math
from functools import partial

import numpy as np
from numpy.random import SeedSequence, default_rng

from cogtree.inference.candidate import (
    CLOSE_FIT,
    ROUGH_FIT,
    SAME_OPTIMUM,
    Candidate,
    rank_distinct,
    rearrange,
    refit,
)
from cogtree.inference.effort import CAREFUL, THOROUGH
from cogtree.inference.runner import Runner
from cogtree.kernels.layout import Floats, Integers
from cogtree.models.base import Model

_STARTS_PER_FINALIST = 5
_KICKS_PER_TIP = 0.6
_LEAST_DISAGREEMENT = 0.2
_FEW_KICKS = 8
# Kicks times a partial's size. Binds only where a single kick takes many seconds.
_KICKED_NUMBERS = 5e6
_MOST_MOVES_PER_KICK = 32
_MOST_GENERATIONS = 20


def refine(
    model: Model, optima: list[Candidate], starts: int, seed: SeedSequence, runner: Runner
) -> Candidate:
    """`optima` are the distinct results of `starts` climbs, best first.

    The more the starts disagreed, the more kicks each finalist gets. After the first generation,
    half of the finalists are the best trees so far and half are the next untried optima.
    """
    finalists = math.ceil(starts / _STARTS_PER_FINALIST)
    disagreement = min(max(len(optima) / starts, _LEAST_DISAGREEMENT), 1)
    kicks = math.ceil(_KICKS_PER_TIP * len(model.data.languages) * disagreement)
    kicks = min(kicks, math.ceil(_KICKED_NUMBERS / model.count_numbers()))
    fit = partial(refit, model, tolerance=ROUGH_FIT, stop=runner.stop)
    kick = partial(_kick, model, kicks, runner.stop)
    refined: list[Candidate] = []
    for _ in range(_MOST_GENERATIONS):
        before = refined[0].log_likelihood if refined else -np.inf
        kept = refined[: math.ceil(finalists / 2)]
        untried, optima = optima[: finalists - len(kept)], optima[finalists - len(kept) :]
        pool = kept + runner.map("Refining", fit, untried)
        tasks = [(pool[rank % len(pool)], each) for rank, each in enumerate(seed.spawn(finalists))]
        finished = _finish(model, runner.map("Refining", kick, tasks), refined, runner)
        refined = rank_distinct(finished + refined)
        same_as_best = refined[0].log_likelihood - SAME_OPTIMUM
        majority = 2 * sum(each.log_likelihood > same_as_best for each in finished) > finalists
        if before >= same_as_best or (majority and kicks <= _FEW_KICKS):
            break
    return refined[0]


def climb_thoroughly(model: Model, stop: Integers, fitted: Candidate) -> Candidate:
    climbed = rearrange(model, fitted, THOROUGH.scale_to(fitted), stop)
    return converge(model, climbed, CLOSE_FIT, stop)


def converge(model: Model, climbed: Candidate, tolerance: float, stop: Integers) -> Candidate:
    """Fit, and climb again for as long as the fit moves enough to favour another topology."""
    fitted = refit(model, climbed, tolerance, stop)
    for _ in range(_MOST_GENERATIONS):
        if stop[0] or fitted.log_likelihood < climbed.log_likelihood + SAME_OPTIMUM:
            break
        climbed = rearrange(model, fitted, THOROUGH.scale_to(fitted), stop)
        fitted = refit(model, climbed, tolerance, stop)
    return fitted


def draw_kicks(model: Model, kicks: int, seed: SeedSequence) -> Floats:
    moves = min(_MOST_MOVES_PER_KICK, 2 * len(model.data.languages) // 3)
    return default_rng(seed).random((kicks, 1 + moves, 4))


def _kick(
    model: Model, kicks: int, stop: Integers, task: tuple[Candidate, SeedSequence]
) -> Candidate:
    fitted, seed = task
    return rearrange(model, fitted, CAREFUL.scale_to(fitted), stop, draw_kicks(model, kicks, seed))


def _finish(
    model: Model, kicked: list[Candidate], refined: list[Candidate], runner: Runner
) -> list[Candidate]:
    """What becomes of each finalist. Those that reached one optimum share one climb from it."""

    def gap(one: Candidate, other: Candidate) -> float:
        return abs(one.log_likelihood - other.log_likelihood)

    new = [
        each
        for each in rank_distinct(kicked)
        if all(gap(each, known) > SAME_OPTIMUM for known in refined)
    ]
    climbed = runner.map("Refining", partial(climb_thoroughly, model, runner.stop), new)
    fates = list(zip(refined + new, refined + climbed, strict=True))
    return [min(fates, key=lambda fate: gap(each, fate[0]))[1] for each in kicked]
