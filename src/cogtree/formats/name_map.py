"""Plain stand-ins for names that a format cannot hold, and the file that maps them back."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from cogtree.data.matrix import Language
from cogtree.formats.delimited import join_rows, split_rows
from cogtree.formats.text import read_text

_HEADER = ["NAME_IN_MATRIX", "NAME"]
_LONGEST = 60


def make_plain(names: Sequence[str], fallback: str) -> list[str]:
    """Distinct names of ASCII letters, digits and underscores, none of them another's original."""
    plain: dict[str, str] = {}
    originals = set(names)
    for number, name in enumerate(names, 1):
        letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        candidate = re.sub(r"\W+", "_", letters).strip("_")[:_LONGEST] or f"{fallback}{number}"
        candidate = candidate if candidate[0].isalpha() else f"{fallback}_{candidate}"
        while candidate.lower() in plain or (candidate != name and candidate in originals):
            candidate += f"_{number}"
        plain[candidate.lower()] = candidate
    return list(plain.values())


def list_spellings(languages: Sequence[Language]) -> dict[str, str]:
    """The name behind each label that a tree may use. Later spellings are the likelier."""
    names = [language.name for language in languages]
    # Another program's tree has the names as `convert` wrote them.
    lookup = dict(zip(make_plain(names, "language"), names, strict=True))
    lookup |= {name.replace(" ", "_"): name for name in names}
    lookup |= {language.id: language.name for language in languages}
    return lookup | {name: name for name in names}


def locate_name_map(matrix: Path) -> Path:
    return matrix.parent / f"{matrix.name}.names.tsv"


def format_name_map(plain: Sequence[str], names: Sequence[str]) -> str:
    return join_rows([_HEADER, *zip(plain, names, strict=True)], "\t")


def read_name_map(matrix: Path) -> dict[str, str]:
    """Empty if there is none."""
    path = locate_name_map(matrix)
    rows = (
        [cells for _, cells in split_rows(read_text(path), "\t", str(path))]
        if path.is_file()
        else []
    )
    return {row[0]: row[-1] for row in rows[1:]} if rows[:1] == [_HEADER] else {}
