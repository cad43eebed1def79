"""Orderings and groupings of rows and columns that depend on the data alone."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from cogtree.data.matrix import Cells, CognateMatrix, Indices


def group_columns(cells: Cells) -> tuple[Indices, Indices]:
    """The first of each kind of column, in lexical order, and every column's kind."""
    _, first, kinds = np.unique(_as_keys(cells.T), return_index=True, return_inverse=True)
    return first, kinds


def sort_columns(cells: Cells) -> Cells:
    return cells[:, np.argsort(_as_keys(cells.T))]


def order_languages(data: CognateMatrix) -> Indices:
    """Sort the languages by a fingerprint of their data.

    Names often spell out the subgroup, so they must not steer a search. The fingerprint ignores
    the order of the columns too, so a dataset gives one result in every file format.
    """
    fingerprints = np.ones(len(data.languages), np.uint64)
    for _ in range(2):
        columns = _scramble(np.einsum("l,lc->c", fingerprints, data.binary))
        fingerprints = _scramble(np.einsum("c,lc->l", columns, data.binary))
    by_row = np.argsort(_as_keys(data.binary), kind="stable")
    return by_row[np.argsort(fingerprints[by_row], kind="stable")]


def find_identical(data: CognateMatrix) -> list[list[str]]:
    """The sets of languages that have the same cells, by name."""
    alike = defaultdict(list)
    for name, row in zip(data.names, data.binary, strict=True):
        alike[row.tobytes()].append(name)
    return sorted(sorted(names) for names in alike.values() if len(names) > 1)


def _as_keys(rows: Cells) -> NDArray[np.void]:
    return np.ascontiguousarray(rows).view(f"V{rows.shape[1]}")[:, 0]


def _scramble(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    spread = (numbers + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    spread ^= spread >> np.uint64(29)
    return spread * np.uint64(0xBF58476D1CE4E5B9)
