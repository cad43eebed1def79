"""What each pair of languages has in common."""

import numpy as np
from numpy.typing import NDArray

from cogtree.data.matrix import MISSING, PRESENT, CognateMatrix


def count_shared_concepts(data: CognateMatrix) -> NDArray[np.float64]:
    """For each pair of languages, the concepts that both have a word for."""
    filled = data.filled.astype(np.float32)
    return np.asarray(filled @ filled.T, np.float64)


def share_cognates(data: CognateMatrix) -> NDArray[np.float64]:
    """Of a pair's shared concepts, the share with a class in common. NaN if it shares none.

    Without concepts, it is the share of their classes that both have, where both have data.
    """
    present = (data.binary == PRESENT).astype(np.float32)
    common = np.asarray(present @ present.T, np.float64)
    if data.marks_concepts:
        comparable = count_shared_concepts(data)
        has_synonyms = data.cell_sizes > 1
        # Two languages with the same two synonyms still share only one concept.
        for concept in np.flatnonzero(has_synonyms.sum(axis=0) > 1):
            rows, start = np.flatnonzero(has_synonyms[:, concept]), data.first_columns[concept]
            cells = present[rows, start : start + data.kappas[concept]]
            common[rows[:, np.newaxis], rows] -= (cells @ cells.T - 1).clip(0)
    else:
        own = present @ (data.binary != MISSING).astype(np.float32).T
        comparable = (own + own.T) / 2
    return common / np.where(comparable > 0, comparable, np.nan)
