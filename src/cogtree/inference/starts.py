"""Random and parsimony start trees. Parsimony is counted on the binary encoding."""

import numpy as np

from cogtree.data.matrix import ABSENT, MISSING, PRESENT, Cells
from cogtree.kernels.layout import Floats, Integers
from cogtree.kernels.start_trees import add_tips

# Any length will do that is far from both zero and saturation.
NEUTRAL_LENGTH = 0.03


def pack_informative(binary: Cells) -> Integers:
    """The columns that can tell trees apart, as `add_tips` takes them."""
    absences, presences = ((binary == state).sum(axis=0) for state in (ABSENT, PRESENT))
    informative = binary[:, (absences > 1) & (presences > 1)]
    columns = informative.shape[1]
    padded = np.full((len(binary), 1, columns + -columns % 64), MISSING, np.uint8)
    padded[:, 0, :columns] = informative
    allowed = np.hstack([padded != PRESENT, padded != ABSENT])
    return np.packbits(allowed, axis=2).view(np.uint64)


def build_start(
    packed: Integers, random: np.random.Generator, length: float, *, parsimony: bool
) -> tuple[Integers, Floats]:
    """A tree's `back` and `lengths`."""
    tips = len(packed)
    states = packed if parsimony else packed[:, :, :0]
    return add_tips(states, random.permutation(tips), random.random(tips), length)
