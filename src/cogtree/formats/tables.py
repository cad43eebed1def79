"""A text table or a workbook: finding its layout, and reading it as a wordlist."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from cogtree.data.matrix import CognateMatrix, Source
from cogtree.formats.delimited import SEPARATORS, Row, split_rows
from cogtree.formats.judgements import Entry, build_matrix
from cogtree.formats.labels import remove_placeholders, share_of_classes
from cogtree.formats.long_table import REQUIRED, Header, match_header, read_long
from cogtree.formats.options import ReadOptions
from cogtree.formats.spelling import find_respellings
from cogtree.formats.wide_table import read_wide
from cogtree.formats.workbook import read_sheets
from cogtree.messages import CogtreeError, name_some

_HEADER_WITHIN_ROWS = 200


def parse_text_table(text: str, source: Source, options: ReadOptions) -> CognateMatrix:
    def merit(separator: str) -> tuple[bool, int]:
        leading: list[Row] = []
        # Under the wrong separator, sound quoting looks broken.
        with suppress(CogtreeError):
            leading.extend(islice(split_rows(text, separator, source.name), _HEADER_WITHIN_ROWS))
        header = _find_header(leading, options)
        return _count_roles(header) == len(REQUIRED), sum(len(cells) - 1 for _, cells in leading)

    rows = list(split_rows(text, max(SEPARATORS, key=merit), source.name))
    return _parse_rows(rows, [], source.name, source, options)


def parse_workbook(content: bytes, source: Source, options: ReadOptions) -> CognateMatrix:
    sheets = read_sheets(content, source.name)
    filled = list(sheets)
    chosen = options.sheet or (filled[0] if len(filled) == 1 else None)
    if chosen not in filled or options.words_sheet not in (None, *filled):
        raise CogtreeError(
            f"{source.name} has the sheets {name_some(filled) or '(none)'}. Give the one with the "
            "cognate classes as --sheet, and any with the words as --words-sheet."
        )
    words = sheets[options.words_sheet] if options.words_sheet else []
    return _parse_rows(
        sheets[str(chosen)], words, f"{source.name}, sheet {chosen}", source, options
    )


def _count_roles(header: Header) -> int:
    return len(header.columns.keys() & set(REQUIRED))


def _find_header(rows: Sequence[Row], options: ReadOptions) -> Header:
    """The row that comes nearest to heading a long table."""
    candidates = [row for row in rows[:_HEADER_WITHIN_ROWS] if options.header_row in (None, row[0])]
    headers = (match_header(row, options) for row in candidates)
    return max(headers, key=_count_roles, default=Header(0, [], {}))


def _parse_rows(
    rows: Sequence[Row], word_rows: Sequence[Row], place: str, source: Source, options: ReadOptions
) -> CognateMatrix:
    header, notes = _find_header(rows, options), list[str]()
    if _count_roles(header) == len(REQUIRED) and not options.orientation:
        if options.form_column and "form" not in header.columns:
            raise CogtreeError(f"{place} has no column named {options.form_column}.")
        entries, languages = read_long(header, rows, place)
    elif rows and (options.orientation or _looks_wide(header, rows)):
        entries, languages, notes = read_wide(rows, word_rows, place, options)
    else:
        lacking = [role for role in REQUIRED if role not in header.columns]
        raise CogtreeError(
            f"{place} has no column that cogtree knows for: {', '.join(lacking)}. Name the columns "
            f"DOCULECT, CONCEPT and COGID, or give "
            f"{', '.join(f'--{role}-column' for role in lacking)}. "
            "For a table of languages by concepts, give --orientation."
        )
    entries, placeholder_notes = remove_placeholders(entries, place, options)
    same_language = find_respellings((entry.language, entry.concept) for entry in entries)
    same_concept = find_respellings((entry.concept, entry.language) for entry in entries)
    if respellings := [*same_language.items(), *same_concept.items()]:
        notes.append(
            f"Took {name_some(f'{stray!r} as {usual!r}' for stray, usual in respellings)}."
        )
        entries = [_respell(entry, same_language, same_concept) for entry in entries]
        languages = [language for language in languages if language.id not in same_language]
    noted = source._replace(notes=(*placeholder_notes, *notes, *source.notes))
    return build_matrix(entries, languages, {}, noted, options)


def _looks_wide(header: Header, rows: Sequence[Row]) -> bool:
    """A long table has at most one column of classes, beside a running number."""
    cells = [cell for _, row in rows[len(rows) // 2 :][:20] for cell in row[1:]]
    width = max(len(row) for _, row in rows)
    return _count_roles(header) < 2 and width > 2 and (width > 30 or share_of_classes(cells) > 0.7)


def _respell(entry: Entry, languages: dict[str, str], concepts: dict[str, str]) -> Entry:
    return entry._replace(
        language=languages.get(entry.language, entry.language),
        concept=concepts.get(entry.concept, entry.concept),
    )
