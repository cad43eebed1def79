"""Tables of languages by concepts, either way round."""

from collections.abc import Sequence
from typing import NamedTuple

from cogtree.data.matrix import Language
from cogtree.formats.delimited import Row
from cogtree.formats.judgements import Entry
from cogtree.formats.labels import read_labels, share_of_classes
from cogtree.formats.long_table import HEADERS, fold_header
from cogtree.formats.options import ReadOptions
from cogtree.messages import CogtreeError, find_repeated, name_some

_MOSTLY, _HARDLY = 0.7, 0.4
_NOT_DATA = {"id", "nr", "total", "totals", "latitude", "longitude", "speakers", "population"}


class _Grid(NamedTuple):
    header: list[str]
    body: list[Row]  # each as long as the header
    languages_in_rows: bool

    def column(self, index: int) -> list[str]:
        return [cells[index] for _, cells in self.body]

    def key(self, cells: Sequence[str], index: int) -> tuple[str, str]:
        """The language and the concept."""
        pair = cells[0], self.header[index]
        return pair if self.languages_in_rows else pair[::-1]


def read_wide(
    rows: Sequence[Row], word_rows: Sequence[Row], place: str, options: ReadOptions
) -> tuple[list[Entry], list[Language], list[str]]:
    """The entries, the languages, and notes on what was skipped."""
    grid = _find_grid(rows, place, options)
    described = {
        role: index
        for role in ("glottocode", "family")
        for index, name in enumerate(grid.header)
        if fold_header(name) in HEADERS[role] and share_of_classes(grid.column(index)) < _HARDLY
    }
    filled = [index for index in range(1, len(grid.header)) if any(grid.column(index))]
    used = [index for index in filled if share_of_classes(grid.column(index)) >= _HARDLY]
    used = [index for index in used if fold_header(grid.header[index]) not in _NOT_DATA]
    _check_grid(grid, used, place)
    forms = {}
    if word_rows:
        words = _find_grid(word_rows, place, options)
        forms = {
            words.key(cells, i): cell for _, cells in words.body for i, cell in enumerate(cells)
        }
    entries, languages = [], {}
    for line, cells in grid.body:
        for index in used:
            language, concept = key = grid.key(cells, index)
            sets, doubtful = read_labels(cells[index], place, line)
            if sets and not (language and concept):
                raise CogtreeError(
                    f"{place}, line {line}, column {index + 1}: this class has no "
                    f"{'concept' if language else 'language'}. Name its row and its column."
                )
            form = forms.get(key, "")
            entries += [
                Entry(*key, form, (label,), (label,) * (label in doubtful)) for label in sets
            ]
            if language:
                facts = {role: cells[i] for role, i in described.items() if grid.languages_in_rows}
                languages[language] = Language(language, language, **facts)
    if word_rows and not any(entry.form for entry in entries):
        raise CogtreeError(
            f"{place}: the sheet of words names none of these languages and concepts."
        )
    skipped = [
        grid.header[i] or f"column {i + 1}" for i in filled if i not in (*used, *described.values())
    ]
    notes = [f"Skipped columns that hold no classes: {name_some(skipped)}."] if skipped else []
    return entries, list(languages.values()), notes


def _find_grid(rows: Sequence[Row], place: str, options: ReadOptions) -> _Grid:
    widest = max(sum(map(bool, cells)) for _, cells in rows)
    line = options.header_row or next(n for n, cells in rows if 2 * sum(map(bool, cells)) > widest)
    kept = [(number, cells) for number, cells in rows if number >= line]
    if len(kept) < 2 or kept[0][0] != line:
        raise CogtreeError(f"{place} has no header in row {line} with data under it.")
    first = min(next(index for index, cell in enumerate(cells) if cell) for _, cells in kept)
    last = max(len(cells) for _, cells in kept)
    (_, header), *body = [(n, (cells + [""] * last)[first:last]) for n, cells in kept]
    titles = [fold_header(cell).removesuffix("s") for cell in header]
    named = [
        fold_header(each) for each in (options.language_column, options.concept_column) if each
    ]
    known = [each.removesuffix("s") for each in named] or [*HEADERS["language"], "concept", "gloss"]
    if key := next((index for index, title in enumerate(titles) if title in known), 0):
        for cells in (titles, header, *(cells for _, cells in body)):
            cells.insert(0, cells.pop(key))
    corner = titles[0]
    if options.orientation:
        languages_in_rows = options.orientation == "languages-in-rows"
    elif corner in HEADERS["language"] + HEADERS["concept"]:
        languages_in_rows = corner in HEADERS["language"]
    else:
        raise CogtreeError(
            f"{place}: are the rows ({name_some(cells[0] for _, cells in body[-3:])}) languages? "
            "Give --orientation languages-in-rows or --orientation languages-in-columns. If the "
            "header has several rows, give the last with --header-row."
        )
    # Under the table may come totals, or a note that fills only its first cell.
    while body and (not any(body[-1][1][1:]) or fold_header(body[-1][1][0]) in _NOT_DATA):
        body.pop()
    return _Grid(header, body, languages_in_rows)


def _check_grid(grid: _Grid, used: Sequence[int], place: str) -> None:
    if share_of_classes(
        [cell for _, cells in grid.body for cell in cells[1:]]
    ) < _MOSTLY and 2 * len(used) < len(grid.header):
        raise CogtreeError(
            f"{place} holds words, not cognate classes. Give the table of classes (in a workbook "
            "with --sheet, and this one with --words-sheet)."
        )
    for line, cells in grid.body:
        if share_of_classes([cells[index] for index in used]) < _HARDLY:
            raise CogtreeError(
                f"{place}, line {line} ({cells[0]}) holds text, not cognate classes. If the header "
                "has several rows, give the last with --header-row; otherwise remove this row."
            )
    for names in ([grid.header[index] for index in used], grid.column(0)):
        if repeated := find_repeated(filter(None, names)):
            raise CogtreeError(
                f"{place} names {name_some(repeated)} more than once. Make the names differ, or "
                "put synonyms in one cell, as A/B."
            )
