"""The tree search: many quick climbs, then a thorough finish from the best of them."""

import math
from functools import partial

import numpy as np
from numpy.random import SeedSequence, default_rng

from cogtree.inference.candidate import (
    CLOSE_FIT,
    FINAL_FIT,
    ROUGH_FIT,
    Candidate,
    rearrange,
    refit,
)
from cogtree.inference.effort import CAREFUL, QUICK, THOROUGH, typical_length
from cogtree.inference.runner import Runner
from cogtree.inference.starts import NEUTRAL_LENGTH, build_start, pack_informative
from cogtree.kernels.layout import Floats, Integers
from cogtree.models.base import Model

# Log-likelihoods closer than this count as one optimum.
_SAME_OPTIMUM = 0.05
_STARTS_PER_FINALIST = 5
_KICKS_PER_TIP = 0.6
_MOST_MOVES_PER_KICK = 32
_MOST_GENERATIONS = 20


def search(model: Model, starts: int, seed: SeedSequence, runner: Runner) -> Candidate:
    """Find the best tree. The result depends on `seed`, but not on how `runner` shares the work."""
    simple, stop = model.simplify(), runner.stop
    packed = pack_informative(model.data.binary)
    pilot = runner.run("Preparing", partial(_fit_pilot, simple, packed, seed.spawn(1)[0], stop))
    climb = partial(_climb_from_start, simple, packed, pilot, stop)
    optima = runner.map("Searching", climb, enumerate(seed.spawn(starts)))
    if simple is not model:
        optima = _rank_distinct(optima)
        start = optima[0]._replace(coordinates=model.coordinates.start)
        pilot = runner.run("Fitting", partial(refit, model, start, ROUGH_FIT, stop))
        climb_on = partial(rearrange, model, effort=QUICK.scale_to(pilot), stop=stop)
        carried = (each._replace(coordinates=pilot.coordinates) for each in optima)
        optima = runner.map("Searching", climb_on, carried)
    best = _refine(model, _rank_distinct(optima), starts, seed, runner)
    return runner.run("Fitting", partial(_converge, model, best, FINAL_FIT, stop))


def fit_topology(model: Model, back: Integers, lengths: Floats, runner: Runner) -> Candidate:
    """Fit from the given lengths and from neutral ones: the given ones may be in years."""
    neutral = np.where(lengths > 0, NEUTRAL_LENGTH, 0.0)
    starts = [Candidate(back, each, model.coordinates.start) for each in (neutral, lengths)]
    fit = partial(refit, model, tolerance=FINAL_FIT, stop=runner.stop)
    return _rank_distinct(runner.map("Fitting", fit, starts))[0]


def _fit_pilot(model: Model, packed: Integers, seed: SeedSequence, stop: Integers) -> Candidate:
    """Parameters depend little on the topology, so one parsimony tree's serve every start."""
    tree = build_start(packed, default_rng(seed), NEUTRAL_LENGTH, parsimony=True)
    return refit(model, Candidate(*tree, model.coordinates.start), ROUGH_FIT, stop)


def _climb_from_start(
    model: Model, packed: Integers, pilot: Candidate, stop: Integers, task: tuple[int, SeedSequence]
) -> Candidate:
    index, seed = task
    tree = build_start(packed, default_rng(seed), typical_length(pilot), parsimony=index % 2 == 0)
    return rearrange(model, Candidate(*tree, pilot.coordinates), QUICK.scale_to(pilot), stop)


def _refine(
    model: Model, optima: list[Candidate], starts: int, seed: SeedSequence, runner: Runner
) -> Candidate:
    """Kick the best optima, in generations, for as long as that helps.

    The more the starts disagreed, the more kicks each finalist gets. After the first generation,
    half of the finalists are the best trees so far and half are the next untried optima.
    """
    finalists = math.ceil(starts / _STARTS_PER_FINALIST)
    disagreement = len(optima) / starts
    kicks = math.ceil(_KICKS_PER_TIP * len(model.data.languages) * max(disagreement, 0.2))
    finish = partial(_finish, model, kicks, runner.stop)
    refined: list[Candidate] = []
    for _ in range(_MOST_GENERATIONS):
        before = refined[0].log_likelihood if refined else -np.inf
        kept = refined[: math.ceil(finalists / 2)]
        pool, optima = kept + optima[: finalists - len(kept)], optima[finalists - len(kept) :]
        tasks = [(pool[rank % len(pool)], each) for rank, each in enumerate(seed.spawn(finalists))]
        refined = _rank_distinct(runner.map("Refining", finish, tasks) + refined)
        agreed = len(refined) == 1 and disagreement <= 0.25
        if agreed or refined[0].log_likelihood < before + _SAME_OPTIMUM:
            break
    return refined[0]


def _finish(
    model: Model, kicks: int, stop: Integers, task: tuple[Candidate, SeedSequence]
) -> Candidate:
    candidate, seed = task
    moves = min(_MOST_MOVES_PER_KICK, 2 * len(model.data.languages) // 3)
    draws = default_rng(seed).random((kicks, 1 + moves, 4))
    candidate = refit(model, candidate, ROUGH_FIT, stop)
    candidate = rearrange(model, candidate, CAREFUL.scale_to(candidate), stop, draws)
    candidate = rearrange(model, candidate, THOROUGH.scale_to(candidate), stop)
    return _converge(model, candidate, CLOSE_FIT, stop)


def _converge(model: Model, climbed: Candidate, tolerance: float, stop: Integers) -> Candidate:
    """Fit, and climb again for as long as the fit moves enough to favour another topology."""
    fitted = refit(model, climbed, tolerance, stop)
    for _ in range(_MOST_GENERATIONS):
        if fitted.log_likelihood < climbed.log_likelihood + _SAME_OPTIMUM:
            break
        climbed = rearrange(model, fitted, THOROUGH.scale_to(fitted), stop)
        fitted = refit(model, climbed, tolerance, stop)
    return fitted


def _rank_distinct(candidates: list[Candidate]) -> list[Candidate]:
    distinct: list[Candidate] = []
    for each in sorted(candidates, key=lambda each: -each.log_likelihood):
        if not distinct or each.log_likelihood < distinct[-1].log_likelihood - _SAME_OPTIMUM:
            distinct.append(each)
    return distinct
