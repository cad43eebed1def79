"""Cognate class labels as people type them in a table."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from cogtree.formats.judgements import Entry
from cogtree.formats.options import ReadOptions
from cogtree.messages import CogtreeError, count, name_some

_MISSING = {"", "?", "-", "–", "—"}
# Spreadsheets add ".0"; but "1.000" may be a thousand.
_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,100})(?:[.,]00?)?")
_SHORT = re.compile(r"(?:-?\d+[a-z]?|[A-Za-z]{1,2}\d*|[IVX]+|[ivx]+)\??")
_SUFFIXED = re.compile(r".+[_-](?:\d+|[A-Za-z]{1,2})\d*")
_DAMAGED = re.compile(r"#.+[!?]|#N/A|\d{4}-\d\d-\d\d.*|\d+\.\d+(?:[eE].*)?|\d+,000|\d[eE][+-]\d+")
_ZERO = re.compile(r"(?:.*[_-])?0")
_LETTERED = re.compile(r"(?:.*[_-])?[A-Za-z]+\d*")
_FEW = 0.3
_WORDS_FOR_NOTHING = {"na", "n/a", "nan", "none", "null", "missing", "unknown"}


@lru_cache(maxsize=2**16)
def split_labels(cell: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A cell's classes, and those of them that a question mark puts in doubt."""
    if number := _WHOLE_NUMBER.fullmatch(cell):
        return (str(int(number[1])),), ()
    if _DAMAGED.fullmatch(cell):
        raise ValueError(cell)
    parts = [part for part in re.split(r"\s*[/,;]\s*|\s+", cell) if part not in _MISSING]
    # In "2 or 3", the small word is no class.
    is_phrase = len({part[0].islower() for part in parts}) > 1 and not re.search("[/,;]", cell)
    if is_phrase or cell.casefold() in _WORDS_FOR_NOTHING or not all(map(_SHORT.fullmatch, parts)):
        parts = re.split(r"\s*[/,;]\s*", cell)
        parts = parts if all(map(_SUFFIXED.fullmatch, parts)) else [cell]
    labels = tuple(part.rstrip("?") for part in parts)
    return labels, tuple(part[:-1] for part in parts if part.endswith("?"))


def read_labels(cell: str, place: str, line: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
    try:
        return split_labels(cell)
    except ValueError as error:
        raise CogtreeError(
            f"{place}, line {line}: {cell!r} is not a cognate class. A spreadsheet may have "
            "changed it: format the classes as text, and type it again."
        ) from error


def share_of_classes(cells: Sequence[str]) -> float:
    """The share of the filled cells that look like class labels rather than words."""
    filled = [cell for cell in cells if cell not in _MISSING]
    return sum(map(_looks_like_classes, filled)) / len(filled) if filled else 1.0


@lru_cache(maxsize=2**16)
def _looks_like_classes(cell: str) -> bool:
    first = re.split(r"[/,;]", cell)[0].strip()
    return any(each.fullmatch(first) for each in (_SHORT, _SUFFIXED, _DAMAGED))


def find_placeholders(labels: set[str]) -> tuple[set[str], bool]:
    """The labels that may stand for no class, and whether they surely do.

    A zero among lettered classes does. Among numbered ones it may be a class like any other.
    """
    zeros = set(filter(_ZERO.fullmatch, labels))
    words = {label for label in labels if label.casefold() in _WORDS_FOR_NOTHING}
    return zeros | words, not words and all(map(_LETTERED.fullmatch, labels - zeros))


def _find_remarks(uses: Counter[str]) -> set[str]:
    """Text such as "n.d." among labels that are otherwise codes."""
    odd = {label for label in uses if not _looks_like_classes(label)}
    return odd if sum(map(uses.__getitem__, odd)) <= _FEW * uses.total() else set()


def remove_placeholders(
    entries: list[Entry], place: str, options: ReadOptions
) -> tuple[list[Entry], list[str]]:
    """The entries without them, and a note on what was done."""
    uses = Counter(label for entry in entries for label in entry.sets)
    suspects, sure = find_placeholders(set(uses))
    if remarks := _find_remarks(uses) - suspects:
        suspects, sure = suspects | remarks, False
    if not suspects or options.placeholders == "class":
        return entries, []
    total = sum(uses[label] for label in suspects)
    found = f"{name_some(map(repr, sorted(suspects)[:3]))} ({count(total, 'use')})"
    if not (sure or options.placeholders):
        raise CogtreeError(
            f"{place} has labels such as {found}, which may mean 'no class' or be real classes. "
            "Say which, with --placeholders missing or --placeholders class, or leave only the "
            "class in those cells."
        )
    cleaned = [
        entry._replace(sets=tuple(label for label in entry.sets if label not in suspects))
        for entry in entries
    ]
    return cleaned, [f"Took labels such as {found} to mean no class (see --placeholders)."]
