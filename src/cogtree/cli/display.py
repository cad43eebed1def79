"""Results as they appear in the terminal."""

import shutil
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from cogtree.inference.result import Fit, dump_json
from cogtree.report.facts import list_facts
from cogtree.report.text_tree import draw_tree

_MOST_TIPS_DRAWN = 50


def show_json(result: Mapping[str, Any]) -> None:
    print(dump_json(result), end="")


def show_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """The first column is aligned left, and the others right."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    print(f"\n{title}")
    for first, *others in (header, ["-" * width for width in widths], *rows):
        aligned = (cell.rjust(width) for cell, width in zip(others, widths[1:], strict=True))
        print(first.ljust(widths[0]), *aligned, sep="  ")
    print()


def show_fit(fit: Fit, *, json: bool, newick: bool = True) -> None:
    if json:
        show_json(fit.to_dict())
        return
    if fit.languages <= _MOST_TIPS_DRAWN:
        room = shutil.get_terminal_size().columns - max(map(len, fit.tree.tip_names)) - 10
        unicode = (sys.stdout.encoding or "").lower().startswith("utf")
        drawing = draw_tree(fit.tree, min(max(room, 20), 70), ascii_only=not unicode)
        print(f"\n{drawing}\nThe tree is unrooted. Lengths show change, not time.\n")
    facts = list_facts(fit)
    name_width, value_width = (max(len(fact[column]) for fact in facts) for column in (0, 1))
    for name, value, meaning in facts:
        print(f"{name:{name_width}}  {value:{value_width}}  {meaning}".rstrip())
    if newick:
        print(f"\n{fit.tree}")
