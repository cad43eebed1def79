"""The datasets of a study: each wordlist as it is, and each family of a CLDF dataset."""

import re
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cogtree.data.entropy import Alignment
from cogtree.data.matrix import CognateMatrix
from cogtree.data.overlap import count_shared_concepts
from cogtree.formats.corpus import is_cldf, list_datasets
from cogtree.formats.read import read, read_any
from cogtree.formats.text import FilePath
from cogtree.messages import CogtreeError, count, find_repeated, name_some


class Thresholds(NamedTuple):
    """What a family of a CLDF dataset needs. The defaults are Lexibench's."""

    languages: int = 4
    concepts: int = 85
    coverage: float = 0.45  # the mean share of the concepts that two languages both have


class Dataset(NamedTuple):
    name: str
    data: CognateMatrix | Alignment | None
    status: str = "done"  # or skipped, or failed
    reason: str = ""


def read_corpus(folder: FilePath, wanted: Collection[str], least: Thresholds) -> list[Dataset]:
    """`wanted` holds names or patterns with *, of datasets or of their families. Empty is all."""
    datasets: list[Dataset] = []
    for path in list_datasets(folder):
        # A download's name has its record's number.
        name = re.sub(r"\.\d+$", "", path.name if path.is_dir() else path.stem)
        if _is_wanted(name, wanted):
            datasets += _read_one(name, path, least)
        elif is_cldf(path) and any(each.startswith((f"{name}-", "*")) for each in wanted):
            families = _read_one(name, path, least)
            datasets += (each for each in families if _is_wanted(each.name, wanted))
    names = [each.name for each in datasets]
    known = names + [name.rpartition("-")[0] for name in names]
    if unknown := [each for each in wanted if not any(_is_wanted(name, [each]) for name in known)]:
        raise CogtreeError(f"{folder} has no dataset named {name_some(unknown)}.")
    if repeated := find_repeated(names):
        raise CogtreeError(f"{folder} has two datasets named {name_some(repeated)}. Rename one.")
    return datasets


def read_alignments(folder: FilePath) -> Iterator[Dataset]:
    for path in list_datasets(folder):
        try:
            data = read_any(path)
        except CogtreeError as error:
            yield Dataset(path.name, None, "failed", str(error))
        else:
            is_dna = isinstance(data, Alignment)
            yield (
                Dataset(path.name, data)
                if is_dna
                else Dataset(path.name, None, "skipped", "It is not DNA.")
            )


def _is_wanted(name: str, wanted: Collection[str]) -> bool:
    return not wanted or any(name == each or fnmatchcase(name, each) for each in wanted)


def _read_one(name: str, path: Path, least: Thresholds) -> Iterator[Dataset]:
    try:
        data = read(path)
    except CogtreeError as error:
        yield Dataset(name, None, "failed", str(error))
        return
    if not is_cldf(path):
        yield Dataset(name, data)
        return
    families = np.array([re.sub(r"\W", "", each.family.casefold()) for each in data.languages])
    for family in np.unique(families):
        part = data.take_languages(np.flatnonzero((families == family) & data.filled.any(axis=1)))
        reason = _find_shortfall(part := part.drop_unattested(), least)
        label = f"{name}-{family or 'unclassified'}"
        yield Dataset(label, None, "skipped", reason) if reason else Dataset(label, part)


def _find_shortfall(data: CognateMatrix, least: Thresholds) -> str:
    languages, concepts = len(data.languages), len(data.concepts)
    if languages < max(least.languages, 2):
        return f"It has {count(languages, 'language')}, and needs {max(least.languages, 2)}."
    if concepts < least.concepts:
        return f"It has {count(concepts, 'concept')}, and needs {least.concepts}."
    coverage = count_shared_concepts(data)[np.triu_indices(languages, 1)].mean() / concepts
    short = coverage < least.coverage
    return f"Its mutual coverage is {coverage:.2f}, and needs {least.coverage:g}." * bool(short)
