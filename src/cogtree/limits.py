"""Sizes far above any real data's, past which cogtree refuses at once."""

from cogtree.messages import CogtreeError

LANGUAGES = 5_000
COLUMNS = 1_000_000
CELLS = 500_000_000
SHEET_CELLS = 50_000_000
TREE_NODES = 200_000
FILE_BYTES = 500_000_000
UNPACKED_BYTES = 2_000_000_000


def require_within(limit: int, size: int, what: str, place: str) -> None:
    if size > limit:
        raise CogtreeError(
            f"{place} has more than {limit:,} {what}, which is cogtree's limit. "
            "Check that it is the right file, or split it."
        )


def require_matrix_within(languages: int, columns: int, place: str) -> None:
    require_within(LANGUAGES, languages, "languages", place)
    require_within(COLUMNS, columns, "columns", place)
    require_within(CELLS, languages * columns, "cells (languages × columns)", place)


def require_sheet_within(rows: int, columns: int, place: str) -> None:
    """A sheet is read as a full rectangle, so one stray cell far away can use all the memory."""
    require_within(SHEET_CELLS, rows * columns, "cells in the extent of a sheet", place)
