"""From the rows of a character matrix, in any file format, to a cognate matrix."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cogtree.data.bitvector import SYMBOLS
from cogtree.data.entropy import BASES, Alignment
from cogtree.data.matrix import (
    ABSENT,
    MISSING,
    PRESENT,
    Cells,
    CognateMatrix,
    Concept,
    Language,
    Source,
)
from cogtree.formats.labels import find_placeholders
from cogtree.formats.options import ReadOptions
from cogtree.limits import require_matrix_within
from cogtree.messages import CogtreeError, count, find_repeated, name_some

_CELL = re.compile(r"\([^()]*\)|\{[^{}]*\}|.")
_SUFFIX = re.compile(r"(.+)[_-]([^_-]+)")
_MOSTLY_DISTINCT = _MOSTLY_BASES = 0.9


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
        concepts, binary, notes = _read_binary(codes, groups, characters, options)
    else:
        found, binary = _read_states(codes, groups, characters.labels, kind == "bitvector")
        notes = [f"Read each of its {codes.shape[1]:,} columns as a concept, in {kind} symbols."]
        concepts = found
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
    if options.empty_cells == "missing":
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


def _read_binary(
    codes: NDArray[np.uint8],
    groups: Mapping[tuple[int, int], str],
    characters: Characters,
    options: ReadOptions,
) -> tuple[list[Concept] | None, Cells, list[str]]:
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
    labels = {column: characters.labels.get(column, "") for column in kept}
    suspects, sure = find_placeholders(set(labels.values()))
    if suspects and options.placeholders == "missing":
        kept = [column for column in kept if labels[column] not in suspects]
        notes.append(f"Left out {count(len(labels) - len(kept), 'placeholder column')}.")
    elif suspects and sure and not options.placeholders:
        notes.append(
            f"Columns such as {min(suspects)} may stand for no class: to drop them, give "
            "--placeholders missing --empty-cells missing."
        )
    grouped = _group_by_charsets(kept, characters.charsets) or _group_by_labels(kept, labels)
    if not grouped:
        return (
            None,
            binary[:, kept],
            [*notes, "It does not say which columns belong to one concept."],
        )
    concepts = [
        Concept(name, name, tuple(str(column + 1) for column in columns))
        for name, columns in grouped.items()
    ]
    return (
        concepts,
        binary[:, [column for columns in grouped.values() for column in columns]],
        notes,
    )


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


def _read_states(
    codes: NDArray[np.uint8],
    groups: Mapping[tuple[int, int], str],
    labels: Mapping[int, str],
    bitvector: bool,
) -> tuple[list[Concept], Cells]:
    """Round brackets hold synonyms. Curly ones leave open which of their classes a language has."""
    groups_by_column = defaultdict(list)
    for (row, column), group in groups.items():
        groups_by_column[column].append((row, group))
    uses = Counter(labels.values())
    concepts, blocks = [], []
    for column, cells in enumerate(codes.T):
        members = {chr(code): cells == code for code in np.unique(cells) if code}
        if bitvector:
            members = _unpack_bits(members)
        for row, group in groups_by_column[column]:
            for symbol in filter(str.isalnum, group if group[0] == "(" else ""):
                members.setdefault(symbol, np.zeros(len(cells), bool))[row] = True
        if not (classes := tuple(sorted(members))):
            continue
        block = np.transpose([members[label] for label in classes]).astype(np.uint8)
        block[~block.any(axis=1)] = MISSING
        for row, group in groups_by_column[column]:
            if group[0] == "{":
                block[row] = [MISSING if label in group else ABSENT for label in classes]
        name = labels.get(column, f"column {column + 1}")
        concepts.append(Concept(name if uses[name] < 2 else f"{name} {column + 1}", name, classes))
        blocks.append(block)
    return concepts, np.hstack(blocks)


def _unpack_bits(by_symbol: Mapping[str, NDArray[np.bool_]]) -> dict[str, NDArray[np.bool_]]:
    values = sum((SYMBOLS.index(symbol) + 1) * rows for symbol, rows in by_symbol.items())
    bits = (np.bitwise_and(values, 1 << shift) > 0 for shift in reversed(range(6)))
    return {str(number): rows for number, rows in enumerate(filter(np.any, bits), 1)}
