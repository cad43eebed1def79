"""LingPy wordlists: one word a row, under a header that names the columns."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from cogtree.data.matrix import CognateMatrix, Language, Source, Word
from cogtree.formats.spelling import find_respellings
from cogtree.formats.table import SEPARATORS, Row, join_rows, split_rows
from cogtree.messages import CogtreeError, count, name_some

# For each role, the header names that fill it, best first.
_HEADERS = {
    "language": ("doculect", "language", "taxon", "taxa"),
    "concept": ("concept", "gloss", "meaning"),
    "class": ("cogid",),
    "form": ("form", "value", "ipa", "word", "counterpart", "tokens"),
    "glottocode": ("glottolog", "glottocode"),
}
_REQUIRED = ("language", "concept", "class")
_HEADER_WITHIN_ROWS = 200
_NOT_CODED = {"", "0", "?", "-"}
# Spreadsheets add ".0"; but "1.000" may be a thousand.
_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,100})(?:[.,]00?)?")


def parse_lingpy(text: str, source: Source) -> CognateMatrix:
    header, columns, rows = _find_header(text, source.name)
    languages: dict[str, Language] = {}
    words: list[Word] = []
    tally: Counter[str] = Counter()
    for line, cells in rows:
        if cells == header or _is_comment(cells, columns):
            continue
        place = f"{source.name}, line {line}"
        if any(cells[len(header) :]):
            raise CogtreeError(
                f"{place} has more cells than the header. Look for a stray separator in it."
            )
        cells += [""] * (len(header) - len(cells))
        row = {role: cells[column] for role, column in columns.items()}
        language, concept, label = (row[role] for role in _REQUIRED)
        if number := _WHOLE_NUMBER.fullmatch(label):
            label = str(int(number[1]))
        if language and not (language in languages and languages[language].glottocode):
            languages[language] = Language(language, language, row.get("glottocode", ""))
        if label in _NOT_CODED:
            tally["uncoded"] += 1
            continue
        if not (language and concept):
            absent = header[columns["concept" if language else "language"]]
            raise CogtreeError(f"{place} has no {absent}. Fill it in, or remove the row.")
        if not number:
            raise CogtreeError(
                f"{place}: the cognate class {label!r} is not a whole number. "
                "Give each word one number, or 0 if it is not coded."
            )
        if label.startswith("-"):
            tally["loans"] += 1
            label = f"loan {label[1:]} in {language}"
        words.append(Word(language, concept, label, row.get("form", "")))
    if not words:
        raise CogtreeError(f"{source.name} has no word with a cognate class under its header.")
    notes = [f"Used {count(len(words), 'row')}."]
    if tally["uncoded"]:
        notes.append(f"Left out {count(tally['uncoded'], 'row')} without a cognate class.")
    if tally["loans"]:
        notes.append(f"Gave a class of its own to each of {count(tally['loans'], 'marked loan')}.")
    same_language = find_respellings((word.language, word.concept) for word in words)
    same_concept = find_respellings((word.concept, word.language) for word in words)
    if respellings := [*same_language.items(), *same_concept.items()]:
        notes.append(
            f"Took {name_some(f'{stray!r} as {usual!r}' for stray, usual in respellings)}."
        )
        words = [
            Word(same_language.get(language, language), same_concept.get(concept, concept), *rest)
            for language, concept, *rest in words
        ]
        languages = {key: each for key, each in languages.items() if key not in same_language}
    return CognateMatrix.from_words(
        words, languages=languages.values(), source=source._replace(notes=(*notes, *source.notes))
    )


def _is_comment(cells: list[str], columns: dict[str, int]) -> bool:
    """Where the first column holds data, such as a language named #Khomani, a full row counts."""
    first_is_data = 0 in columns.values()
    full = len(cells) > columns["class"] and _WHOLE_NUMBER.fullmatch(cells[columns["class"]])
    return cells[0].startswith(("#", "@")) and not (first_is_data and full)


def _leading(rows: Iterator[Row]) -> Iterator[Row]:
    # Under the wrong separator, sound quoting looks broken.
    with suppress(CogtreeError):
        yield from islice(rows, _HEADER_WITHIN_ROWS)


def _find_header(text: str, place: str) -> tuple[list[str], dict[str, int], Iterator[Row]]:
    nearest: list[str] = list(_REQUIRED)
    for separator in SEPARATORS:
        rows = split_rows(text, separator, place)
        for line, cells in _leading(rows):
            names = [cell.casefold() for cell in cells]
            found = {
                role: name
                for role, known in _HEADERS.items()
                for name in known[::-1]
                if name in names
            }
            lacking = [role for role in _REQUIRED if role not in found]
            nearest = min(nearest, lacking, key=len)
            if lacking:
                continue
            if repeated := [found[role] for role in _REQUIRED if names.count(found[role]) > 1]:
                raise CogtreeError(
                    f"{place}, line {line}: two columns are named {repeated[0].upper()}. "
                    "Rename one."
                )
            return cells, {role: names.index(name) for role, name in found.items()}, rows
    raise CogtreeError(
        f"{place} has no column named {', '.join(_HEADERS[role][0].upper() for role in nearest)}. "
        "A wordlist needs a header row with DOCULECT, CONCEPT and COGID, and one word in each row."
    )


def format_lingpy(data: CognateMatrix) -> str:
    """One row for each word, with the classes numbered from 1 in their order."""
    classes = ((concept.id, label) for concept in data.concepts for label in concept.classes)
    numbers = {key: str(number) for number, key in enumerate(classes, 1)}
    languages = {language.id: language for language in data.languages}
    rows = [["ID", "DOCULECT", "GLOTTOLOG", "CONCEPT", "FORM", "COGID"]]
    for word in data.words:
        language = languages.get(word.language)
        if language and (number := numbers.get((word.concept, word.cognate_class))):
            rows.append(
                [
                    str(len(rows)),
                    language.name,
                    language.glottocode,
                    word.concept,
                    word.form,
                    number,
                ]
            )
    return join_rows(rows, "\t")
