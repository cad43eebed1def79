"""Choices about reading. Each field's docstring is its help on the command line."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, get_args, get_origin

from cogtree.messages import CogtreeError


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    loans: Literal["own", "keep", "missing"] = "own"
    """A marked loan is a class of its own, keeps its class, or is left out."""
    partial: Literal["combine", "each", "first", "last"] = "combine"
    """With partial cognates, a word's class is its combination of morpheme sets, or just these."""
    doubtful: Literal["keep", "drop"] = "keep"
    """What to do with judgements marked as doubtful."""
    uncoded: Literal["drop", "own"] = "drop"
    """A word without a class is left out, or is a class of its own."""
    placeholders: Literal["missing", "class"] | None = None
    """Whether labels such as 0, dog_0 or NA mean no class, or are real classes."""
    empty_cells: Literal["absent", "missing"] = "absent"
    """In a binary matrix, what it means when a language has none of a concept's classes."""

    family: str | None = None
    """Keep only this family."""
    languages: str | Sequence[str] = ""
    """Keep only these languages (names or IDs, with commas between)."""
    exclude_languages: str | Sequence[str] = ""
    """Leave these languages out."""
    exclude_reconstructed: bool = False
    """Leave out the languages whose names or IDs start with Proto or carry an asterisk."""
    concepts: str | Sequence[str] = ""
    """Keep only these concepts."""
    exclude_concepts: str | Sequence[str] = ""
    """Leave these concepts out."""
    min_coverage: float = 0.0
    """Leave out languages with data for less than this share of the concepts."""

    sheet: str | None = None
    """The workbook's sheet of cognate classes."""
    words_sheet: str | None = None
    """A sheet of the same layout that holds the words."""
    header_row: int | None = None
    """The number of the row that names the columns."""
    orientation: Literal["languages-in-rows", "languages-in-columns"] | None = None
    """Read a wide table, this way round."""
    language_column: str | None = None
    """In a table with one word a row, the header of the languages."""
    concept_column: str | None = None
    """The header of the concepts."""
    class_column: str | None = None
    """The header of the cognate classes."""
    form_column: str | None = None
    """The header of the words."""
    symbols: Literal["binary", "multistate", "bitvector"] | None = None
    """What a matrix's symbols are. By default binary if they are all 0 or 1, else multistate."""

    def __post_init__(self) -> None:
        for each in fields(self):
            for kind in (each.type, *get_args(each.type)):
                value, allowed = getattr(self, each.name), get_args(kind)
                if get_origin(kind) is Literal and value not in (each.default, *allowed):
                    raise CogtreeError(
                        f"{each.name} is one of {', '.join(allowed)}, not {value!r}."
                    )
        if not 0 <= self.min_coverage <= 1:
            raise CogtreeError("The least coverage is a share from 0 to 1, such as 0.5.")

    def record(self) -> dict[str, Any]:
        """The coding choices, and whichever other options were given."""
        always = ("loans", "partial", "doubtful", "uncoded")
        values = ((each, getattr(self, each.name)) for each in fields(self))
        return {
            each.name: value
            for each, value in values
            if each.name in always or value != each.default
        }
