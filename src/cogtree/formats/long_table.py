"""Tables with one word a row: LingPy and EDICTOR wordlists, and long CSV files."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cogtree.data.matrix import PRESENT, CognateMatrix, Language, list_columns
from cogtree.formats.delimited import Row, join_rows
from cogtree.formats.judgements import Entry
from cogtree.formats.labels import read_labels
from cogtree.formats.options import ReadOptions
from cogtree.messages import CogtreeError

# For each role, the headers that fill it, best first, as `fold_header` leaves them.
HEADERS = {
    "language": ("doculect", "language", "languageid", "languagename", "taxon", "taxa", "variety"),
    "concept": ("concept", "conceptid", "parameterid", "featureid", "meaning", "gloss", "item"),
    "class": (
        "cogid",
        "cognatesetid",
        "cognateset",
        "cognateclass",
        "cognateid",
        "cognate",
        "cognacy",
        "cogset",
        "class",
        "cogids",
    ),
    "form": ("form", "value", "ipa", "word", "counterpart", "tokens"),
    "glottocode": ("glottolog", "glottocode"),
    "family": ("family",),
    "loan": ("loan", "borrowed", "borrowing"),
    "doubt": ("doubt", "doubtful"),
}
REQUIRED = ("language", "concept", "class")
YES = {"true", "yes", "y", "1", "1.0", "x"}
# Anything else in a column of loans marks one, often by naming the donor.
_NO = {"", "false", "no", "n", "0", "0.0", "-", "?", "na", "n/a", "none", "inherited", "native"}


class Header(NamedTuple):
    line: int
    cells: list[str]
    columns: dict[str, int]  # by role


def fold_header(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.casefold())


def match_header(row: Row, options: ReadOptions) -> Header:
    """The roles that `row` would fill as a header, be they few or none."""
    names = [fold_header(cell) for cell in row[1]]
    known = dict(HEADERS)
    if "featureid" in names:
        # In that layout, which BEASTling reads, the value is the class.
        known |= {"class": (*HEADERS["class"], "value"), "form": HEADERS["form"][2:]}
    for role in ("language", "concept", "class", "form"):
        if given := getattr(options, f"{role}_column"):
            known[role] = (fold_header(given),)
    columns = {
        role: names.index(name) for role in known for name in known[role][::-1] if name in names
    }
    return Header(*row, columns)


def read_long(
    header: Header, rows: Iterable[Row], place: str
) -> tuple[list[Entry], list[Language]]:
    names, columns = [fold_header(cell) for cell in header.cells], header.columns
    for role in REQUIRED:
        if names.count(names[columns[role]]) > 1:
            raise CogtreeError(
                f"{place}, line {header.line}: two columns are named "
                f"{header.cells[columns[role]]}. Rename one."
            )
    partial = names[columns["class"]] == "cogids"
    numbered = names[columns["class"]].startswith("cogid")
    languages: dict[str, Language] = {}
    entries = []
    for line, cells in rows:
        if line <= header.line or cells == header.cells or _is_comment(cells, header):
            continue
        if any(cells[len(names) :]):
            raise CogtreeError(
                f"{place}, line {line} has more cells than the header. Look for a stray separator."
            )
        row = {
            role: cells[column] if column < len(cells) else "" for role, column in columns.items()
        }
        language, concept = row["language"], row["concept"]
        sets, doubtful = read_labels(row["class"], place, line)
        if sets and not (language and concept):
            absent = header.cells[columns["concept" if language else "language"]]
            raise CogtreeError(
                f"{place}, line {line} has no {absent}. Fill it in, or remove the row."
            )
        loan = row.get("loan", "").casefold() not in _NO
        if numbered:
            if not all(label.removeprefix("-").isdecimal() for label in sets):
                raise CogtreeError(
                    f"{place}, line {line}: the COGID {row['class']!r} is not a whole number. "
                    "Give a number, or 0 if the word is not coded."
                )
            loan = loan or any(label.startswith("-") for label in sets)
            sets = tuple(label.removeprefix("-") for label in sets if label != "0")
        if row.get("doubt", "").casefold() in YES:
            doubtful = sets
        if language and concept:
            entries.append(
                Entry(language, concept, row.get("form", ""), sets, doubtful, partial, loan)
            )
            known = languages.get(language) or Language(language, language)
            code = known.glottocode or row.get("glottocode")
            family = known.family or row.get("family")
            languages[language] = Language(language, language, code or "", family or "")
    return entries, list(languages.values())


def _is_comment(cells: Sequence[str], header: Header) -> bool:
    """Where the first column holds data, such as a language named #Hoan, a full row counts."""
    if not cells[0].startswith(("#", "@")):
        return False
    needed = [header.columns[role] for role in REQUIRED]
    return not (0 in needed and all(column < len(cells) and cells[column] for column in needed))


def format_long(data: CognateMatrix, separator: str = "\t") -> str:
    """A LingPy wordlist, with the classes numbered from 1 in their order."""
    forms: dict[tuple[str, ...], list[str]] = {}
    for word in data.words:
        forms.setdefault(word[:3], []).append(word.form)
    columns = list_columns(data.concepts)
    rows = [["ID", "DOCULECT", "GLOTTOLOG", "FAMILY", "CONCEPT", "FORM", "COGID"]]
    for language, cells in zip(data.languages, data.binary, strict=True):
        words = [
            [columns[column][0], form, str(column + 1)]
            for column in (cells == PRESENT).nonzero()[0]
            for form in forms.get((language.id, *columns[column]), [""])
        ]
        for fields in words or [[columns[0][0], "", "0"]]:
            rows.append([str(len(rows)), *language[1:], *fields])
    return join_rows(rows, separator)
