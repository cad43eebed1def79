"""From a wordlist's entries to a matrix, under the user's coding choices."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from cogtree.data.matrix import CognateMatrix, Language, Source, Word
from cogtree.formats.options import ReadOptions
from cogtree.messages import CogtreeError, count


class Entry(NamedTuple):
    """One word as a file has it. `language` and `concept` are IDs."""

    language: str
    concept: str
    form: str
    sets: tuple[str, ...]
    doubtful: tuple[str, ...] = ()  # those of `sets` that are marked so
    partial: bool = False  # whether `sets` belong to morphemes, in their order
    loan: bool = False


def build_matrix(
    entries: Sequence[Entry],
    languages: Iterable[Language],
    concept_names: Mapping[str, str],
    source: Source,
    options: ReadOptions,
) -> CognateMatrix:
    words: list[Word] = []
    left_out: Counter[str] = Counter()
    treated: Counter[str] = Counter()
    for entry in entries:
        if classes := _classify(entry, options, left_out, treated):
            words += [Word(entry.language, entry.concept, label, entry.form) for label in classes]
    if not (words and any(entry.sets for entry in entries)):
        raise CogtreeError(f"{source.name} has no word with a cognate class.")
    notes = [f"Used {len(entries) - left_out.total():,} of {count(len(entries), 'word')}."]
    if left_out:
        notes.append(f"Left out: {_list_counts(left_out)}.")
    if treated:
        notes.append(f"Among those used: {_list_counts(treated)}.")
    noted = source._replace(notes=(*notes, *source.notes))
    return CognateMatrix.from_words(
        words, languages=languages, concept_names=concept_names, source=noted
    )


def _list_counts(tally: Counter[str]) -> str:
    return "; ".join(f"{number:,} {reason}" for reason, number in sorted(tally.items()))


def _classify(
    entry: Entry, options: ReadOptions, left_out: Counter[str], treated: Counter[str]
) -> Sequence[str]:
    sets = entry.sets
    if entry.loan and options.loans == "missing":
        left_out["marked as loans"] += 1
        return ()
    if entry.loan and options.loans == "own":
        treated["marked as loans, each a class of its own"] += 1
        return (f"loan {' '.join(sets) or entry.form} in {entry.language}",)
    if entry.doubtful and options.doubtful == "drop":
        sets = tuple(label for label in sets if label not in entry.doubtful)
        if not sets:
            left_out["with only doubtful judgements"] += 1
            return ()
    elif entry.doubtful:
        treated["with doubtful judgements"] += 1
    if not sets and options.uncoded == "own" and entry.form:
        treated["not coded, each a class of its own"] += 1
        return (f"{entry.form} in {entry.language}",)
    if not sets:
        left_out["without a cognate class"] += 1
    elif len(sets) > 1 and entry.partial:
        treated[f"with several morphemes (--partial {options.partial})"] += 1
        combined = ("+".join(sorted(set(sets))),)
        return {"combine": combined, "each": sets, "first": sets[:1], "last": sets[-1:]}[
            options.partial
        ]
    elif len(sets) > 1:
        treated["in several classes"] += 1
    return sets
