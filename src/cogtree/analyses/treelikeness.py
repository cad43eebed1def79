"""How well the distances between languages fit a tree, quartet by quartet."""

import math
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from cogtree.data.matrix import Indices
from cogtree.kernels.layout import Floats

MOST_QUARTETS = 300_000


class Treelikeness(NamedTuple):
    """Each language's means over its quartets: 0 on a tree, and NaN without a quartet."""

    delta: Floats
    q_residual: Floats


def score_quartets(distances: Floats) -> Treelikeness:
    """The δ score of Holland et al. (2002) and the Q-residual of Gray et al. (2010)."""
    size = len(distances)
    quartets = _list_quartets(size)
    a, b, c, d = quartets
    pairings = ((a, b, c, d), (a, c, b, d), (a, d, b, c))
    sums = np.array([distances[w, x] + distances[y, z] for w, x, y, z in pairings])
    known = np.isfinite(sums).all(axis=0)
    least, middle, most = np.sort(sums[:, known], axis=0)
    members = quartets[:, known].ravel()
    apart = distances[np.isfinite(distances) & ~np.eye(size, dtype=bool)]
    unit = apart.mean() if apart.any() else 1.0
    deltas = np.divide(most - middle, most - least, np.zeros(len(most)), where=most - least > 1e-12)

    def average(scores: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.bincount(members, np.tile(scores, 4), size) / np.bincount(members, None, size)

    return Treelikeness(average(deltas), average(((most - middle) / unit) ** 2))


def _list_quartets(size: int) -> Indices:
    """All of them, or a fixed sample where there are too many."""
    if math.comb(size, 4) <= MOST_QUARTETS:
        listed = np.fromiter(chain.from_iterable(combinations(range(size), 4)), np.intp)
        return listed.reshape(-1, 4).T
    drawn = np.sort(np.random.default_rng(0).integers(size, size=(4, MOST_QUARTETS)), axis=0)
    return drawn[:, np.diff(drawn, axis=0).all(axis=0)]
