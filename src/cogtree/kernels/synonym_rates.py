"""Whole-dataset COG and COGs: from the shared parameters to each concept's spectrum.

By symmetry a partial splits into the means of its singles and pairs, each class's effect on them,
and a remainder on the pairs. These decay at four rates, at any number of classes.
"""

import math

from cogtree.kernels.jit import entry, inner
from cogtree.kernels.layout import Floats

# Rows of a spectrum, which has one column per site. The four decay rates come first.
MEAN_RATE, SLOW_RATE, FAST_RATE, PAIR_RATE = range(4)
KAPPA, PER_CLASS, PER_OTHER_CLASS, SINGLE_SHARE, PAIR_SHARE = range(4, 9)
# How class effects on singles and on pairs enter the slow mode, and pass between the two.
SLOW_SINGLES, SLOW_PAIRS, PAIRS_TO_SINGLES, SINGLES_TO_PAIRS, PAIR_EFFECT = range(9, 14)
SPECTRUM_ROWS = 14
DECAYS = 4


@entry
def find_rates(kappa: float, coordinates: Floats, direct: bool) -> tuple[float, float, float]:
    """The rates at which a word gains a synonym, leaves a pair, and is replaced outright.

    The coordinates are log ρ₀, γ, δ and, if `direct`, the log-odds of f.
    """
    speed = (kappa - 1) ** coordinates[1]
    pair_odds = math.exp(coordinates[0]) * (kappa - 1) ** coordinates[2]
    direct_odds = math.exp(coordinates[3]) if direct else 0.0
    gain = 2 * speed / (1 + direct_odds)
    return gain, gain / (2 * pair_odds), gain * direct_odds / 2


@inner
def fill_spectrum(spectrum: Floats, site: int, coordinates: Floats, direct: bool) -> None:
    kappa = float(spectrum[KAPPA, site])
    gain, loss, replacement = find_rates(kappa, coordinates, direct)
    leaving = gain + replacement * kappa / (kappa - 1)
    spectrum[MEAN_RATE, site], spectrum[PAIR_RATE, site] = gain + 2 * loss, 2 * loss
    spectrum[PER_CLASS, site], spectrum[PER_OTHER_CLASS, site] = 1 / kappa, 1 / (kappa - 1)
    spectrum[SINGLE_SHARE, site] = 2 * loss / (gain + 2 * loss)
    spectrum[PAIR_SHARE, site] = gain / (gain + 2 * loss)
    if kappa == 2:
        # The only pair holds both classes, so neither has an effect on it.
        spectrum[SLOW_RATE, site] = spectrum[FAST_RATE, site] = leaving
        spectrum[SLOW_SINGLES, site] = 1
        return
    overlap = (kappa - 2) / (kappa - 1)
    coupling, offset = gain * loss * overlap, loss - leaving / 2
    half_gap = math.sqrt(offset * offset + coupling)
    fast = loss + leaving / 2 + half_gap
    larger = (half_gap + abs(offset)) / (2 * half_gap)
    smaller = coupling / (2 * half_gap * (half_gap + abs(offset)))
    spectrum[FAST_RATE, site] = fast
    spectrum[SLOW_RATE, site] = (2 * loss * leaving - coupling) / fast
    spectrum[SLOW_SINGLES, site] = larger if offset > 0 else smaller
    spectrum[SLOW_PAIRS, site] = smaller if offset > 0 else larger
    spectrum[PAIRS_TO_SINGLES, site] = gain / (2 * half_gap)
    spectrum[SINGLES_TO_PAIRS, site] = loss / (2 * half_gap)
    spectrum[PAIR_EFFECT, site] = 1 / overlap
