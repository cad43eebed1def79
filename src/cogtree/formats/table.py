"""Delimited text as numbered rows of cells."""

import csv
import io
import re
from collections.abc import Iterator
from typing import TypeAlias

from cogtree.messages import CogtreeError

# A line number, and that line's cells.
Row: TypeAlias = tuple[int, list[str]]

SEPARATORS = "\t,;|"
_QUOTED = re.compile(r'"(?:[^"]|"")*"')


def split_rows(text: str, separator: str, place: str) -> Iterator[Row]:
    """The rows that hold anything, with each cell stripped of spaces."""
    # LingPy quotes nothing, so between tabs a lone quotation mark must not swallow later rows.
    tabbed = separator == "\t"
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if tabbed else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
    )
    unquote = tabbed and '"' in text
    try:
        for cells in reader:
            stripped = [_unquote(cell.strip()) if unquote else cell.strip() for cell in cells]
            if any(stripped):
                yield reader.line_num, stripped
    except csv.Error as error:
        raise CogtreeError(
            f"{place}, line {reader.line_num}: {error}. Look for an unclosed quotation mark."
        ) from error


def _unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"').strip() if _QUOTED.fullmatch(cell) else cell
