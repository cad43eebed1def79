"""Random and parsimony start trees. Parsimony is counted on the binary encoding."""

from typing import NamedTuple

import numpy as np

from cogtree.data.matrix import ABSENT, MISSING, PRESENT, Cells, CognateMatrix
from cogtree.kernels.layout import Floats, Integers
from cogtree.kernels.start_trees import add_tips

# Any length will do that is far from both zero and saturation.
NEUTRAL_LENGTH = 0.03


class Packed(NamedTuple):
    """Columns as `add_tips` takes them. The first words are the required splits."""

    states: Integers
    binding_words: int


def pack_states(cells: Cells) -> Integers:
    """The bits of the columns that allow each state, in the shape (tips, 2, words)."""
    columns = cells.shape[1]
    padded = np.full((len(cells), 1, columns + -columns % 64), MISSING, np.uint8)
    padded[:, 0, :columns] = cells
    allowed = np.hstack([padded != PRESENT, padded != ABSENT])
    return np.packbits(allowed, axis=2).view(np.uint64)


def pack_informative(data: CognateMatrix) -> Packed:
    """The columns that can tell trees apart."""
    absences, presences = ((data.binary == state).sum(axis=0) for state in (ABSENT, PRESENT))
    informative = pack_states(data.binary[:, (absences > 1) & (presences > 1)])
    required = (
        informative[:, :, :0] if data.required_splits is None else pack_states(data.required_splits)
    )
    return Packed(np.dstack([required, informative]), required.shape[2])


def build_start(
    packed: Packed, random: np.random.Generator, length: float, *, parsimony: bool
) -> tuple[Integers, Floats]:
    """A tree's `back` and `lengths`."""
    states, binding = packed
    order, draws = random.permutation(len(states)), random.random(len(states))
    return add_tips(states if parsimony else states[:, :, :binding], binding, order, draws, length)
