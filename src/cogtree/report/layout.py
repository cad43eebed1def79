"""Where the parts of a drawn tree go."""

import math
from dataclasses import replace
from typing import NamedTuple

from cogtree.inference.remarks import find_saturated, find_unresolved, shorten_saturated
from cogtree.trees.tree import Tree


class Layout(NamedTuple):
    tree: Tree  # with saturated branches shortened, so that they do not squash the rest
    rows: list[float]  # tips at 0, 1, 2 and so on, and inner nodes amid their children
    saturated: set[int]
    unresolved: set[int]
    scale_bar: float


def lay_out(tree: Tree) -> Layout:
    saturated, drawn = find_saturated(tree), shorten_saturated(tree)
    if not any(drawn.lengths):
        drawn = replace(tree, lengths=(1.0,) * len(tree.lengths))
    return Layout(drawn, _place_rows(tree), saturated, find_unresolved(tree), _round_bar(drawn))


def _place_rows(tree: Tree) -> list[float]:
    rows = [0.0] * len(tree.parents)
    for row, tip in enumerate(tree.tips):
        rows[tip] = row
    for node in reversed(range(len(rows))):
        if below := tree.children[node]:
            rows[node] = (rows[below[0]] + rows[below[-1]]) / 2
    return rows


def _round_bar(tree: Tree) -> float:
    """A round length of at most a quarter of the tree's depth."""
    most = max(tree.depths) / 4
    power = 10.0 ** math.floor(math.log10(most))
    return power * next((digit for digit in (5, 2) if digit * power <= most), 1)
