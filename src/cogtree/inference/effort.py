"""How hard each stage of the search looks, scaled to the data at hand."""

from typing import NamedTuple

import numpy as np

from cogtree.inference.candidate import Candidate
from cogtree.inference.starts import NEUTRAL_LENGTH
from cogtree.kernels.layout import EMPTY_LENGTH
from cogtree.kernels.spr import Effort

# The rounding error of a single-precision gain, relative to the log-likelihood.
_ROUNDING = 2e-7
# On a few dozen concepts, a share of a branch's log-likelihood is too little.
_LEAST_REACH, _LEAST_MARGIN = 4.0, 1.0
# Where a branch is worth less than this, a second look wins less back, in proportion.
_FULL_LOOK_COST = 40.0
# On huge data, most of a branch's cost lies in words of one language, which favour no place.
_HUGE_BELOW, _MOST_COST_IF_HUGE = -1e5, 50.0


class Level(NamedTuple):
    """As `Effort`, but `reach` and `margin` count in the mean log-likelihood of a branch."""

    reach: float
    margin: float
    second_look: float
    trials: int
    min_gain: float

    def scale_to(self, fitted: Candidate) -> Effort:
        cost_per_branch = -fitted.log_likelihood / (len(fitted.back) // 4 - 1)
        if fitted.log_likelihood < _HUGE_BELOW:
            cost_per_branch = min(cost_per_branch, _MOST_COST_IF_HUGE)
        second_look = self.second_look * min(cost_per_branch / _FULL_LOOK_COST, 1.0)
        return Effort(
            reach=max(self.reach * cost_per_branch, _LEAST_REACH, 4 * second_look),
            margin=max(self.margin * cost_per_branch, _LEAST_MARGIN, 2 * second_look),
            second_look=second_look,
            trials=self.trials,
            min_gain=max(self.min_gain, -_ROUNDING * fitted.log_likelihood),
            tolerance=2 * self.min_gain,
            short_length=0.2 * typical_length(fitted),
        )


QUICK = Level(reach=0.5, margin=0.05, second_look=0.2, trials=1, min_gain=0.02)
CAREFUL = Level(reach=0.5, margin=0.1, second_look=0.6, trials=2, min_gain=0.02)
# Many trials, because the scan underrates joining one long branch to another.
THOROUGH = Level(reach=1.0, margin=0.15, second_look=3.0, trials=24, min_gain=0.002)


def typical_length(fitted: Candidate) -> float:
    """The median length of the branches that have any, kept well below saturation."""
    lengths = np.sort(fitted.lengths[fitted.lengths > EMPTY_LENGTH])
    return min(float(lengths[len(lengths) // 2]), 0.5) if len(lengths) else NEUTRAL_LENGTH
