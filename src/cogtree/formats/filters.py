"""Choosing languages and concepts after a read, and pointing out what should be chosen."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

import numpy as np
from numpy.typing import NDArray

from cogtree.data.matrix import CognateMatrix, Concept, Language
from cogtree.formats.options import ReadOptions
from cogtree.messages import CogtreeError, count, name_some

_RECONSTRUCTED = re.compile(r"^(?:proto|ur-)|^\*|\*$", re.IGNORECASE)


def apply_filters(data: CognateMatrix, options: ReadOptions) -> CognateMatrix:
    place = data.source.name
    concepts = _choose(data.concepts, options.concepts, options.exclude_concepts, "concept", place)
    languages = _choose(
        data.languages, options.languages, options.exclude_languages, "language", place
    )
    if options.family:
        in_family = [_fold(each.family) == _fold(options.family) for each in data.languages]
        if not any(in_family):
            raise CogtreeError(
                f"{place} has no family {options.family}. It has: {_list_families(data) or 'none'}."
            )
        languages &= in_family
    if options.exclude_reconstructed:
        languages &= [not _looks_reconstructed(each) for each in data.languages]
    if options.min_coverage and concepts.any():
        languages &= data.filled[:, concepts].mean(axis=1) >= options.min_coverage
    if languages.all() and concepts.all():
        return data
    kept = data.take_concepts(concepts).take_languages(np.flatnonzero(languages)).drop_unattested()
    if not kept.concepts:
        raise CogtreeError(f"The filters leave nothing of {place}. Loosen them.")
    gone = (
        count(len(data.languages) - len(kept.languages), "language"),
        count(len(data.concepts) - len(kept.concepts), "concept"),
    )
    note = "That was before the filters, which took out {} and {}.".format(*gone)
    return replace(kept, source=data.source._replace(notes=(*data.source.notes, note)))


def list_cautions(data: CognateMatrix) -> list[str]:
    cautions = []
    if len({language.family for language in data.languages} - {""}) > 1:
        cautions.append(
            f"WARNING: these languages belong to several families: {_list_families(data)}. One "
            "tree would join them whether or not they are related. Pick one with --family."
        )
    if names := [each.name for each in data.languages if _looks_reconstructed(each)]:
        cautions.append(
            f"These look reconstructed, yet would be tips like any other: {name_some(names)}. "
            "Leave them out with --exclude-reconstructed."
        )
    return cautions


def _looks_reconstructed(language: Language) -> bool:
    return any(map(_RECONSTRUCTED.search, (language.name, language.id)))


def _list_families(data: CognateMatrix) -> str:
    sizes = Counter(language.family for language in data.languages if language.family)
    return name_some(f"{family} ({size})" for family, size in sizes.most_common())


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def _choose(
    items: Sequence[Language | Concept],
    only: str | Sequence[str],
    without: str | Sequence[str],
    noun: str,
    place: str,
) -> NDArray[np.bool_]:
    chosen = mark_named(items, only, noun, place) if only else np.ones(len(items), bool)
    return chosen & ~mark_named(items, without, noun, place) if without else chosen


def mark_named(
    items: Sequence[Language | Concept], wanted: str | Sequence[str], noun: str, place: str
) -> NDArray[np.bool_]:
    """Which items a list, or a text with commas, gives by name or ID."""
    keys = [{_fold(item.id), _fold(item.name)} for item in items]
    known = set().union(*keys)
    if isinstance(wanted, str):
        wanted = [wanted] if _fold(wanted) in known else wanted.split(",")
    if unknown := [name for name in wanted if name.strip() and _fold(name) not in known]:
        names = [item.name for item in items]
        close = get_close_matches(unknown[0].strip(), names)
        raise CogtreeError(
            f"{place} has no {noun} named {name_some(unknown)}. "
            f"{'The nearest are' if close else 'It has'}: {name_some(close or names)}."
        )
    folded = set(map(_fold, wanted))
    return np.array([bool(each & folded) for each in keys])
