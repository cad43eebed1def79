"""A matrix of zeros and ones: which columns are data, and which concept each belongs to."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cogtree.data.matrix import (
    ABSENT,
    MISSING,
    PRESENT,
    Cells,
    Concept,
)
from cogtree.formats.labels import find_placeholders
from cogtree.formats.options import ReadOptions
from cogtree.messages import count

_SUFFIX = re.compile(r"(.+)[_-]([^_-]+)")
_MOSTLY_DISTINCT = 0.9


class BinaryColumns(NamedTuple):
    cells: Cells
    concepts: list[Concept] | None  # if the file marks them
    notes: list[str]
    lost_placeholders: bool  # then a cell without any class is a gap


def read_binary(
    codes: NDArray[np.uint8],
    groups: Mapping[tuple[int, int], str],
    all_labels: Mapping[int, str],
    charsets: Mapping[str, Sequence[int]],
    options: ReadOptions,
) -> BinaryColumns:
    states = np.full(256, MISSING, np.uint8)
    states[[ord("0"), ord("1")]] = ABSENT, PRESENT
    binary = states[codes]
    for cell, group in groups.items():
        if "1" in group and (group[0] == "(" or "0" not in group):
            binary[cell] = PRESENT
    kept = np.flatnonzero((binary == PRESENT).any(axis=0)).tolist()
    notes = [f"Used {len(kept):,} of {count(binary.shape[1], 'binary column')}."]
    if len(kept) < binary.shape[1]:
        notes.append(f"Left out {binary.shape[1] - len(kept):,} that no language has.")
    labels = {column: all_labels.get(column, "") for column in kept}
    suspects, sure = find_placeholders(set(labels.values()))
    dropping = options.placeholders == "missing" or (sure and not options.placeholders)
    if lost := dropping and set() < suspects < set(labels.values()):
        kept = [column for column in kept if labels[column] not in suspects]
        notes.append(
            f"Took {count(len(labels) - len(kept), 'column')} such as {min(suspects)} to mean no "
            "class (see --placeholders)."
        )
    grouped = _group_by_charsets(kept, charsets) or _group_by_labels(kept, labels)
    if not grouped:
        notes.append("It does not say which columns belong to one concept.")
        return BinaryColumns(binary[:, kept], None, notes, False)
    concepts = [
        Concept(name, name, tuple(str(column + 1) for column in columns))
        for name, columns in grouped.items()
    ]
    ordered = [column for columns in grouped.values() for column in columns]
    return BinaryColumns(binary[:, ordered], concepts, notes, lost)


def _group_by_charsets(
    kept: Sequence[int], charsets: Mapping[str, Sequence[int]]
) -> dict[str, list[int]]:
    """A column goes to the smallest set that has it, so a set of all columns does no harm."""
    largest_first = sorted(charsets, key=lambda name: -len(charsets[name]))
    owners = {column: name for name in largest_first for column in charsets[name]}
    return _group(kept, owners) if len(charsets) > 1 and owners.keys() >= set(kept) else {}


def _group_by_labels(kept: Sequence[int], labels: Mapping[int, str]) -> dict[str, list[int]]:
    """A label is the concept's name, or that name and a class, as in dog_a."""
    if not all(labels.values()):
        return {}
    if len(set(labels.values())) > _MOSTLY_DISTINCT * len(labels):
        matches = {column: _SUFFIX.fullmatch(label) for column, label in labels.items()}
        labels = {
            column: match[1] if match else labels[column] for column, match in matches.items()
        }
    grouped = _group(kept, labels)
    return grouped if 1 < len(grouped) < len(kept) else {}


def _group(kept: Sequence[int], owners: Mapping[int, str]) -> dict[str, list[int]]:
    grouped = defaultdict(list)
    for column in kept:
        grouped[owners[column]].append(column)
    return grouped
