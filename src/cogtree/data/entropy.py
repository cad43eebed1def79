"""The information in a matrix, as the paper counts it, for cognates and for DNA."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cogtree.data.matrix import ABSENT, PRESENT, Cells, CognateMatrix, Source

BASES = b"ACGT"


class Alignment(NamedTuple):
    """DNA, which only `inspect` takes. `letters` has the shape (sequences, sites)."""

    letters: Cells
    source: Source

    @property
    def fingerprint(self) -> str:
        return str(self.source.sha256)


def measure_entropy(data: CognateMatrix | Alignment) -> float:
    """The sum of the columns' entropies, in bits. Gaps and ambiguous bases count as missing."""
    if isinstance(data, Alignment):
        return _sum_entropies(data.letters, BASES)
    return _sum_entropies(data.binary, (ABSENT, PRESENT))


def _sum_entropies(cells: Cells, states: Iterable[int]) -> float:
    counts = np.array([(cells == state).sum(axis=0) for state in states])
    shares = (counts / counts.sum(axis=0).clip(1))[counts > 0]
    return abs(float(shares @ np.log2(shares)))
