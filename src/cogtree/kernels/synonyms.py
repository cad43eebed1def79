"""Whole-dataset COG and COGs: partials over single classes and pairs, at O(κ²) a branch.

Concepts are sorted by κ, and each vector of them (a block) has room for its largest. For each
block and rate category, a row holds a segment of vectors:

    the factor that the pairs still owe, the mean of the singles, the mean of the pairs,
    each class's single, each class's mean over its pairs, and the pairs (1,0), (2,0), (2,1), ...

The pairs are rescaled only when they are next read, which saves a pass over most of the data.
"""

import math
from collections.abc import Sized
from typing import NamedTuple

import numpy as np

from cogtree.kernels import primitives
from cogtree.kernels import synonym_rates as rows
from cogtree.kernels.decay_table import LIKELIHOOD_FLOOR
from cogtree.kernels.gamma import fill_gamma_rates
from cogtree.kernels.jit import entry, implements, inlined, inner
from cogtree.kernels.lane_math import expm1, log
from cogtree.kernels.lanes import Lanes, at_least, at_most, load, store, total, width, zeros
from cogtree.kernels.layout import (
    Floats,
    Integers,
    allocate,
    count_lanes,
    count_rows,
    make_loop_count,
)
from cogtree.kernels.primitives import Branch

PAIR_FACTOR, SINGLES_MEAN, PAIRS_MEAN, HEADER = range(4)
# Stands in for a probability that rounding took to zero or below. Its square is no denormal.
_TRACE = 1e-18


class Synonyms(NamedTuple):
    partials: Floats  # (rows, all segments)
    block_classes: Integers  # (blocks,)
    block_starts: Integers  # (blocks + 1,) for one category
    weights: Floats  # (sites,)
    spectrum: Floats  # (SPECTRUM_ROWS, sites)
    table: Floats  # (sites * (1 + categories * DECAYS),)
    evolved: Floats  # (3, 2 * classes * lanes): for each class, its single and its term in pairs
    speeds: Floats  # (categories,)
    categories: Sized
    direct: bool


def make_synonyms(
    kappas: Floats, weights: Floats, presence: Floats, single: Floats, categories: int, direct: bool
) -> Synonyms:
    """`presence` has, for each tip, a vector per block and class, with 1 where a class is allowed.

    `single`, of shape (tips, sites), is 1 where the cell may be a single class.
    """
    precision, lanes = weights.dtype, count_lanes(weights.dtype)
    classes = kappas.reshape(-1, lanes).max(axis=1).astype(np.int64)
    starts = np.append(0, np.cumsum(HEADER + classes * (classes + 3) // 2)) * lanes
    spectrum = allocate((rows.SPECTRUM_ROWS, len(weights)), precision)
    spectrum[:] = 0
    spectrum[rows.KAPPA] = kappas
    family = Synonyms(
        allocate((count_rows(len(single)), int(starts[-1]) * categories), precision),
        classes,
        starts,
        weights,
        spectrum,
        allocate((len(weights) * (1 + categories * rows.DECAYS),), precision),
        allocate((3, 2 * int(classes.max()) * lanes), precision),
        np.ones(categories),
        make_loop_count(categories),
        direct,
    )
    _load_tips(family, presence, single)
    return family


@inlined
def find_segment(family: Synonyms, block: int, category: int) -> int:
    start, end = family.block_starts[block], family.block_starts[block + 1]
    return int(start * len(family.categories) + category * (end - start))


@inlined
def get(vectors: Floats, index: int) -> Lanes:
    return load(vectors, index * width(vectors))


@inlined
def put(vectors: Floats, index: int, value: Lanes) -> None:
    store(vectors, index * width(vectors), value)


@inlined
def constant(family: Synonyms, row: int, block: int) -> Lanes:
    return get(family.spectrum[row], block)


@inlined
def _exists(family: Synonyms, block: int, cognate_class: int) -> Lanes:
    """1 for the concepts that have this many classes, and 0 for those padded with it."""
    return at_most(at_least(constant(family, rows.KAPPA, block) - cognate_class, 0), 1)


@inlined
def _put_pair(out: Floats, classes: int, pair: int, second: int, value: Lanes) -> None:
    put(out, pair, value)
    put(out, HEADER + classes + second, get(out, HEADER + classes + second) + value)


@inlined
def _summarise(family: Synonyms, out: Floats, block: int) -> None:
    """Turn each class's sum over its pairs into a mean, and fill the header."""
    classes, kappa = family.block_classes[block], constant(family, rows.KAPPA, block)
    per_class, per_other = 1 / kappa, 1 / (kappa - 1)
    singles = pairs = zeros(out)
    for first in range(classes):
        mean = get(out, HEADER + classes + first) * per_other
        put(out, HEADER + classes + first, mean)
        singles += get(out, HEADER + first)
        pairs += mean
    put(out, PAIR_FACTOR, zeros(out) + 1)
    put(out, SINGLES_MEAN, singles * per_class)
    put(out, PAIRS_MEAN, pairs * per_class)


@entry
def _load_tips(family: Synonyms, presence: Floats, single: Floats) -> None:
    for tip in range(len(single)):
        allowed = presence[tip]
        for block in range(len(family.block_classes)):
            classes = family.block_classes[block]
            for category in range(len(family.categories)):
                out = family.partials[tip, find_segment(family, block, category) :]
                pair = HEADER + 2 * classes
                for first in range(classes):
                    put(out, HEADER + first, get(allowed, first) * get(single[tip], block))
                    row_sum = zeros(out)
                    for second in range(first):
                        both = get(allowed, first) * get(allowed, second)
                        _put_pair(out, classes, pair + second, second, both)
                        row_sum += both
                    put(out, HEADER + classes + first, row_sum)
                    pair += first
                _summarise(family, out, block)
            allowed = allowed[classes * width(allowed) :]


@implements(primitives.configure, Synonyms)
def _configure(family: Synonyms, coordinates: Floats) -> None:
    for site in range(len(family.weights)):
        rows.fill_spectrum(family.spectrum, site, coordinates, family.direct)
    if len(family.categories) > 1:
        shape = math.exp(coordinates[3 + family.direct])
        fill_gamma_rates(family.speeds, len(family.categories), shape, 1.0)


@inlined
def _evolve(family: Synonyms, branch: Branch, block: int, category: int, out: Floats) -> Lanes:
    """Take a partial up its branch. Pair (a, b) becomes the returned factor times its stored value,
    plus the terms of a and of b in `out`."""
    source = family.partials[branch[0], find_segment(family, block, category) :]
    classes = family.block_classes[block]
    time = -branch[1] * family.speeds[category]
    mean_change = expm1(constant(family, rows.MEAN_RATE, block) * time)
    slow = expm1(constant(family, rows.SLOW_RATE, block) * time)
    fast = expm1(constant(family, rows.FAST_RATE, block) * time)
    pair_change = expm1(constant(family, rows.PAIR_RATE, block) * time)
    slow_singles = constant(family, rows.SLOW_SINGLES, block)
    slow_pairs = constant(family, rows.SLOW_PAIRS, block)
    single_on_single = slow * slow_singles + fast * slow_pairs
    pairs_on_single = (slow - fast) * constant(family, rows.PAIRS_TO_SINGLES, block)
    single_on_pair = (slow - fast) * constant(family, rows.SINGLES_TO_PAIRS, block)
    pairs_on_pair = slow * slow_pairs + fast * slow_singles - pair_change
    pairs_on_pair *= constant(family, rows.PAIR_EFFECT, block)
    singles, pairs = get(source, SINGLES_MEAN), get(source, PAIRS_MEAN)
    drift = mean_change * (singles - pairs)
    single_base = drift * constant(family, rows.PAIR_SHARE, block)
    single_base -= single_on_single * singles + pairs_on_single * pairs
    pair_base = -0.5 * (drift * constant(family, rows.SINGLE_SHARE, block) + pair_change * pairs)
    pair_base -= single_on_pair * singles + pairs_on_pair * pairs
    single_on_single += 1
    for first in range(classes):
        single, mean = get(source, HEADER + first), get(source, HEADER + classes + first)
        alone = single_base + single_on_single * single + pairs_on_single * mean
        term = pair_base + single_on_pair * single + pairs_on_pair * mean
        put(out, 2 * first, at_least(alone, _TRACE))
        put(out, 2 * first + 1, at_least(term, _TRACE))
    return (1 + pair_change) * get(source, PAIR_FACTOR)


@inlined
def _pair(
    source: Floats, pair: int, factor: Lanes, first_term: Lanes, terms: Floats, second: int
) -> Lanes:
    return get(source, pair + second) * factor + (first_term + get(terms, 2 * second + 1))


@implements(primitives.combine, Synonyms)
def _combine(family: Synonyms, row: int, left: Branch, right: Branch, measure: bool) -> float:
    return _join_blocks(family, row, left, right, measure)


@inner
def _join_blocks(family: Synonyms, row: int, left: Branch, right: Branch, measure: bool) -> float:
    """Too large to be copied into every caller, as a primitive's own body is."""
    left_terms = family.evolved[0]
    right_terms = family.evolved[1]
    categories = len(family.categories)
    log_scale = zeros(left_terms)
    for block in range(len(family.block_classes)):
        classes, scale = family.block_classes[block], zeros(left_terms) + LIKELIHOOD_FLOOR
        for category in range(categories):
            left_factor = _evolve(family, left, block, category, left_terms)
            right_factor = _evolve(family, right, block, category, right_terms)
            left_pairs = family.partials[left[0], find_segment(family, block, category) :]
            right_pairs = family.partials[right[0], find_segment(family, block, category) :]
            out = family.partials[row, find_segment(family, block, category) :]
            pair = HEADER + 2 * classes
            for first in range(classes):
                exists, row_sum = _exists(family, block, first), zeros(out)
                single = get(left_terms, 2 * first) * get(right_terms, 2 * first)
                put(out, HEADER + first, single * exists)
                left_term = get(left_terms, 2 * first + 1)
                right_term = get(right_terms, 2 * first + 1)
                for second in range(first):
                    both = (
                        _pair(left_pairs, pair, left_factor, left_term, left_terms, second) * exists
                    )
                    both *= _pair(right_pairs, pair, right_factor, right_term, right_terms, second)
                    _put_pair(out, classes, pair + second, second, both)
                    row_sum += both
                put(out, HEADER + classes + first, row_sum)
                pair += first
            _summarise(family, out, block)
            scale += get(out, SINGLES_MEAN) * constant(family, rows.SINGLE_SHARE, block)
            scale += get(out, PAIRS_MEAN) * constant(family, rows.PAIR_SHARE, block)
        inverse = categories / scale
        for category in range(categories):
            out = family.partials[row, find_segment(family, block, category) :]
            for index in range(HEADER + 2 * classes):
                put(out, index, get(out, index) * inverse)
        if measure:
            log_scale -= get(family.weights, block) * log(inverse)
    return float(total(log_scale))


@implements(primitives.score_insertion, Synonyms)
def _score_insertion(family: Synonyms, near: Branch, far: Branch, subtree: Branch) -> float:
    return _score_blocks(family, near, far, subtree)


@inner
def _score_blocks(family: Synonyms, near: Branch, far: Branch, subtree: Branch) -> float:
    near_terms, far_terms, terms = family.evolved[0], family.evolved[1], family.evolved[2]
    score = zeros(terms)
    for block in range(len(family.block_classes)):
        classes = family.block_classes[block]
        single_weight = constant(family, rows.SINGLE_SHARE, block)
        pair_weight = 2 * constant(family, rows.PAIR_SHARE, block)
        pair_weight *= constant(family, rows.PER_OTHER_CLASS, block)
        within = zeros(terms)
        without = within + LIKELIHOOD_FLOOR
        for category in range(len(family.categories)):
            near_factor = _evolve(family, near, block, category, near_terms)
            far_factor = _evolve(family, far, block, category, far_terms)
            factor = _evolve(family, subtree, block, category, terms)
            near_pairs = family.partials[near[0], find_segment(family, block, category) :]
            far_pairs = family.partials[far[0], find_segment(family, block, category) :]
            pairs = family.partials[subtree[0], find_segment(family, block, category) :]
            pair = HEADER + 2 * classes
            for first in range(classes):
                near_term, far_term = get(near_terms, 2 * first + 1), get(far_terms, 2 * first + 1)
                term = get(terms, 2 * first + 1)
                pairs_without = pairs_within = zeros(terms)
                for second in range(first):
                    both = _pair(near_pairs, pair, near_factor, near_term, near_terms, second)
                    both *= _pair(far_pairs, pair, far_factor, far_term, far_terms, second)
                    pairs_without += both
                    pairs_within += both * _pair(pairs, pair, factor, term, terms, second)
                pair += first
                exists = _exists(family, block, first)
                single = get(near_terms, 2 * first) * get(far_terms, 2 * first) * single_weight
                without += (single + pairs_without * pair_weight) * exists
                within += (single * get(terms, 2 * first) + pairs_within * pair_weight) * exists
        score += get(family.weights, block) * log(within / without)
    return float(total(score))
