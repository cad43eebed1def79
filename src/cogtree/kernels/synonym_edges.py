"""An edge's likelihood under whole-dataset COG and COGs.

As in `decay_table`, but each concept has decay rates of its own.
"""

from cogtree.kernels import primitives
from cogtree.kernels import synonym_rates as rows
from cogtree.kernels.decay_table import add_site_derivatives
from cogtree.kernels.jit import implements, inlined
from cogtree.kernels.lane_math import expm1, log
from cogtree.kernels.lanes import Lanes, total, zeros
from cogtree.kernels.synonyms import (
    HEADER,
    PAIR_FACTOR,
    PAIRS_MEAN,
    SINGLES_MEAN,
    Synonyms,
    constant,
    find_segment,
    get,
    put,
)


@inlined
def _table_start(family: Synonyms, block: int) -> int:
    return block * (1 + len(family.categories) * rows.DECAYS)


@implements(primitives.tabulate_edge, Synonyms)
def _tabulate_edge(family: Synonyms, near_row: int, far_row: int) -> None:
    table, categories = family.table, len(family.categories)
    for block in range(len(family.block_classes)):
        classes, per_class = family.block_classes[block], constant(family, rows.PER_CLASS, block)
        single_share = constant(family, rows.SINGLE_SHARE, block)
        pair_share = constant(family, rows.PAIR_SHARE, block)
        at_zero = zeros(table)
        for category in range(categories):
            near = family.partials[near_row, find_segment(family, block, category) :]
            far = family.partials[far_row, find_segment(family, block, category) :]
            singles = single_by_mean = mean_by_single = means = pairs = zeros(table)
            for first in range(HEADER, HEADER + classes):
                singles += get(near, first) * get(far, first)
                single_by_mean += get(near, first) * get(far, first + classes)
                mean_by_single += get(near, first + classes) * get(far, first)
                means += get(near, first + classes) * get(far, first + classes)
            for pair in range(HEADER + 2 * classes, HEADER + classes * (classes + 3) // 2):
                pairs += get(near, pair) * get(far, pair)
            pairs = pairs * get(near, PAIR_FACTOR) * get(far, PAIR_FACTOR)
            pairs *= 2 * per_class * constant(family, rows.PER_OTHER_CLASS, block)
            at_zero += single_share * singles * per_class + pair_share * pairs

            # The class effects are what is left of these products without the means.
            near_singles, near_pairs = get(near, SINGLES_MEAN), get(near, PAIRS_MEAN)
            far_singles, far_pairs = get(far, SINGLES_MEAN), get(far, PAIRS_MEAN)
            singles = (singles * per_class - near_singles * far_singles) * single_share
            means = (means * per_class - near_pairs * far_pairs) * 2 * pair_share
            means *= constant(family, rows.PAIR_EFFECT, block)
            single_by_mean = (single_by_mean * per_class - near_singles * far_pairs) * single_share
            mean_by_single = (
                (mean_by_single * per_class - near_pairs * far_singles) * 2 * pair_share
            )
            crossed = single_by_mean * constant(family, rows.PAIRS_TO_SINGLES, block)
            crossed += mean_by_single * constant(family, rows.SINGLES_TO_PAIRS, block)
            slow_singles = constant(family, rows.SLOW_SINGLES, block)
            slow_pairs = constant(family, rows.SLOW_PAIRS, block)
            contrast = (near_singles - near_pairs) * (far_singles - far_pairs)
            start = _table_start(family, block) + 1 + category * rows.DECAYS
            put(table, start + rows.MEAN_RATE, single_share * pair_share * contrast)
            put(
                table, start + rows.SLOW_RATE, singles * slow_singles + means * slow_pairs + crossed
            )
            put(
                table, start + rows.FAST_RATE, singles * slow_pairs + means * slow_singles - crossed
            )
            put(
                table, start + rows.PAIR_RATE, pair_share * (pairs - near_pairs * far_pairs) - means
            )
        put(table, _table_start(family, block), at_zero)


@inlined
def _expand(family: Synonyms, block: int, length: float) -> tuple[Lanes, Lanes, Lanes]:
    """The likelihood, summed over the categories, and its first two derivatives."""
    start = _table_start(family, block)
    likelihood = get(family.table, start)
    first = second = zeros(family.table)
    for category in range(len(family.categories)):
        for decay in range(rows.DECAYS):
            rate = constant(family, decay, block) * family.speeds[category]
            change = expm1(rate * -length)
            coefficient = get(family.table, start + 1 + category * rows.DECAYS + decay)
            falling = coefficient * (1 + change) * rate
            likelihood += coefficient * change
            first -= falling
            second += falling * rate
    return likelihood, first, second


@implements(primitives.edge_log_likelihood, Synonyms)
def _edge_log_likelihood(family: Synonyms, length: float) -> float:
    score = zeros(family.table)
    for block in range(len(family.block_classes)):
        likelihood = _expand(family, block, length)[0] * (1 / len(family.categories))
        score += get(family.weights, block) * log(likelihood)
    return float(total(score))


@implements(primitives.edge_derivatives, Synonyms)
def _edge_derivatives(family: Synonyms, length: float) -> tuple[float, float]:
    slope = curvature = zeros(family.table)
    for block in range(len(family.block_classes)):
        slope, curvature = add_site_derivatives(
            slope, curvature, get(family.weights, block), _expand(family, block, length)
        )
    return total(slope), total(curvature)
