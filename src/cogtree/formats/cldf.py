"""CLDF Wordlists, as a folder or a zip file."""

import re
import tempfile
from collections import defaultdict
from pathlib import Path

from cogtree.data.matrix import CognateMatrix, Language, Source
from cogtree.formats.archive import open_zip
from cogtree.formats.cldf_tables import CldfTables
from cogtree.formats.judgements import Entry, build_matrix
from cogtree.formats.labels import split_labels
from cogtree.formats.long_table import YES
from cogtree.formats.options import ReadOptions
from cogtree.formats.text import read_bytes
from cogtree.messages import CogtreeError, count, name_some

_WORDLIST = "terms.rdf#Wordlist"


def read_cldf_zip(content: bytes, source: Source, options: ReadOptions) -> CognateMatrix:
    with tempfile.TemporaryDirectory() as folder:
        with open_zip(content, source.name) as archive:
            wanted = re.compile(r"(?!__MACOSX/).*\.(json|[ct]sv(\.zip)?)")
            archive.extractall(
                folder, [name for name in archive.namelist() if wanted.fullmatch(name)]
            )
        return read_cldf(Path(folder), source, options)


def read_cldf(path: Path, source: Source, options: ReadOptions) -> CognateMatrix:
    """`path` is the metadata file, or a folder up to two levels above it."""
    tables = CldfTables(path if path.is_file() else _find_metadata(path, source.name), source.name)
    judgements = defaultdict(list)
    for row in tables.read("CognateTable"):
        if row["set"]:
            judgements[row["form"]].append(row)
    forms = list(tables.read("FormTable"))
    if not forms:
        raise CogtreeError(f"{source.name} has no forms. cogtree needs a CLDF Wordlist.")
    column = "cognacy" if any(row["cognacy"] for row in forms) else "partial"
    entries = [
        _enter_judged(row, judgements.get(row["id"], []))
        if judgements
        else _enter_column(row, column)
        for row in forms
    ]
    notes = []
    if stray := judgements.keys() - {row["id"] for row in forms}:
        notes.append(f"The judgements on {count(len(stray), 'form')} that it lacks were left out.")
    languages = [
        Language(row["id"], row["name"] or row["id"], row["glottocode"], row["family"])
        for row in tables.read("LanguageTable")
    ]
    names = {row["id"]: row["name"] or row["id"] for row in tables.read("ParameterTable")}
    noted = source._replace(sha256=tables.digest.hexdigest(), notes=tuple(notes))
    return build_matrix(entries, languages, names, noted, options)


def _enter_judged(form: dict[str, str], judgements: list[dict[str, str]]) -> Entry:
    def position(judgement: dict[str, str]) -> int:
        start = re.match(r"\d{1,9}", judgement["slice"])
        return int(start[0]) if start else 0

    ordered = sorted(judgements, key=position) if len(judgements) > 1 else judgements
    doubtful = tuple(each["set"] for each in ordered if each["doubt"].casefold() in YES)
    partial = any(each["slice"] or each["morpheme"] for each in ordered)
    return _enter(form, tuple(each["set"] for each in ordered), doubtful, partial)


def _enter_column(form: dict[str, str], column: str) -> Entry:
    try:
        sets, doubtful = split_labels(form[column])
    except ValueError:
        sets, doubtful = (form[column],), ()
    return _enter(
        form, tuple(label for label in sets if label != "0"), doubtful, column == "partial"
    )


def _enter(
    form: dict[str, str], sets: tuple[str, ...], doubtful: tuple[str, ...], partial: bool
) -> Entry:
    loan = form["loan"].casefold() in YES
    return Entry(form["language"], form["concept"], form["form"], sets, doubtful, partial, loan)


def _find_metadata(folder: Path, place: str) -> Path:
    for pattern in ("*.json", "*/*.json", "*/*/*.json"):
        files = sorted(folder.glob(pattern))
        found = [each for each in files if _WORDLIST.encode() in read_bytes(each)]
        if len(found) == 1:
            return found[0]
        if found:
            listed = name_some(str(each.relative_to(folder)) for each in found)
            raise CogtreeError(f"{place} holds several CLDF Wordlists. Give one of: {listed}.")
    raise CogtreeError(
        f"{place} holds no metadata file of a CLDF Wordlist. Give the data file itself."
    )
