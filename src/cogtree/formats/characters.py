"""From the rows of a character matrix, in any file format, to a cognate matrix."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cogtree.data.bitvector import SYMBOLS
from cogtree.data.entropy import BASES, Alignment
from cogtree.data.matrix import (
    Cells,
    CognateMatrix,
    Concept,
    Language,
    Source,
)
from cogtree.formats.binary_columns import read_binary
from cogtree.formats.options import ReadOptions
from cogtree.formats.state_columns import read_states
from cogtree.limits import require_matrix_within
from cogtree.messages import CogtreeError, count, find_repeated, name_some

_CELL = re.compile(r"\([^()]*\)|\{[^{}]*\}|.")
_MOSTLY_BASES = 0.9


class Characters(NamedTuple):
    names: Sequence[str]
    rows: Sequence[str]  # without white space
    columns: int | None = None  # as the file states it
    missing: str = "?-"
    labels: Mapping[int, str] = {}
    charsets: Mapping[str, Sequence[int]] = {}
    declared: str = ""  # symbols that the file announces
    molecule: str = ""  # such as dna, if the file says that it holds one


def count_cells(row: str, options: ReadOptions) -> int:
    return len(_CELL.findall(row)) if _has_groups(row, options) else len(row)


def _has_groups(row: str, options: ReadOptions) -> bool:
    return options.symbols != "bitvector" and ("(" in row or "{" in row)


def build_from_characters(
    characters: Characters, source: Source, options: ReadOptions
) -> CognateMatrix | Alignment:
    codes, groups = _encode(characters, source.name, options)
    if not options.symbols and (letters := _read_bases(codes)) is not None:
        return Alignment(letters, source)
    if characters.molecule:
        raise CogtreeError(f"{source.name} holds {characters.molecule} data, not cognate classes.")
    symbols = {chr(code) for code in np.flatnonzero(np.bincount(codes.ravel()))} - {"\0"}
    symbols.update(*(group[1:-1].replace(",", "") for group in groups.values()))
    two_states = symbols.union(characters.declared) <= set("01")
    kind = options.symbols or ("binary" if two_states else "multistate")
    allowed = {"binary": "01", "bitvector": SYMBOLS}.get(kind)
    if strange := sorted(s for s in symbols if (s not in allowed if allowed else not s.isalnum())):
        raise CogtreeError(
            f"{source.name} has symbols that are not {kind}: {name_some(strange)}. Say what it "
            "holds with --symbols binary, multistate or bitvector."
        )
    if not symbols - {"0" * (kind == "binary")}:
        raise CogtreeError(f"{source.name} has no cognate class: every cell is missing or absent.")
    languages = tuple(Language(name, name) for name in characters.names)
    if kind == "binary":
        binary, concepts, notes, has_gaps = read_binary(
            codes, groups, characters.labels, characters.charsets, options
        )
    else:
        found, binary = read_states(codes, groups, characters.labels, kind == "bitvector")
        notes = [f"Read each of its {codes.shape[1]:,} columns as a concept, in {kind} symbols."]
        concepts, has_gaps = found, False
        if not options.symbols and "0" in symbols:
            notes.append("If they are the paper's bit vectors, give --symbols bitvector.")
        if empty := codes.shape[1] - len(found):
            notes.append(f"Left out {count(empty, 'column')} without data.")
    marked = concepts is not None
    concepts = concepts or [
        Concept(f"column {n + 1}", f"column {n + 1}", ("1",)) for n in range(binary.shape[1])
    ]
    noted = source._replace(notes=(*notes, *source.notes))
    data = CognateMatrix(languages, tuple(concepts), binary, source=noted, marks_concepts=marked)
    if has_gaps or options.empty_cells == "missing":
        data.require_concepts("--empty-cells missing")
        return data.mark_empty_cells()
    return data


def _read_bases(codes: NDArray[np.uint8]) -> Cells | None:
    """The cells in capitals, if nearly all of them are bases."""
    text = codes.tobytes().upper().replace(b"U", b"T")
    counts = [text.count(base) for base in BASES]
    known = len(text) - text.count(0) - text.count(b"N")
    if not all(counts[:3]) or sum(counts) < _MOSTLY_BASES * known:
        return None
    return np.frombuffer(text, np.uint8).reshape(codes.shape)


def _encode(
    characters: Characters, place: str, options: ReadOptions
) -> tuple[NDArray[np.uint8], dict[tuple[int, int], str]]:
    """Character codes, with 0 for a missing or bracketed cell; and the bracketed cells."""
    if repeated := find_repeated(characters.names):
        raise CogtreeError(
            f"{place} has more than one row for: {name_some(repeated)}. Rename them."
        )
    if not characters.rows:
        raise CogtreeError(f"{place} has no rows in its matrix.")
    expected = characters.columns or count_cells(characters.rows[0], options)
    require_matrix_within(len(characters.rows), expected, place)
    groups: dict[tuple[int, int], str] = {}
    rows = []
    for number, (name, row) in enumerate(zip(characters.names, characters.rows, strict=True)):
        if _has_groups(row, options):
            cells = _CELL.findall(row)
            groups |= {(number, column): cell for column, cell in enumerate(cells) if len(cell) > 1}
            row = "".join(cell if len(cell) == 1 else "\0" for cell in cells)
        if len(row) != expected or not row.isascii():
            fault = (
                f"{len(row):,} cells, not {expected:,}"
                if row.isascii()
                else "a symbol outside ASCII"
            )
            raise CogtreeError(
                f"{place}: the row of {name} has {fault}. Check that row and its name."
            )
        rows.append(row)
    blanks = bytes.maketrans(gaps := characters.missing.encode(), bytes(len(gaps)))
    codes = np.frombuffer("".join(rows).encode().translate(blanks), np.uint8)
    return codes.reshape(len(rows), expected), groups
