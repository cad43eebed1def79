"""Where the parts of a drawn tree go."""

import math
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from cogtree.inference.extremes import find_saturated, find_unresolved, shorten_saturated
from cogtree.trees.tree import Tree

_LEAST_VISIBLE = 0.03


class Layout(NamedTuple):
    tree: Tree  # with saturated branches shortened, so that they do not squash the rest
    rows: list[float]  # tips at 0, 1, 2 and so on, and inner nodes amid their children
    dotted: set[int]  # the branches that are not to scale
    unresolved: set[int]
    scale_bar: float  # 0 if no branch has a length


def lay_out(tree: Tree, supported: Collection[int] = ()) -> Layout:
    """A branch without length is hidden, unless it is `supported`."""
    saturated, drawn = find_saturated(tree), shorten_saturated(tree)
    if not any(drawn.lengths):
        evenly = replace(tree, lengths=(None, *[1.0] * (len(tree.lengths) - 1)))
        return Layout(evenly, _place_rows(tree), set(range(1, len(tree.lengths))), set(), 0.0)
    unresolved, least = find_unresolved(tree), _LEAST_VISIBLE * max(drawn.depths)
    stretched = unresolved.intersection(supported)
    lengths = tuple(least if node in stretched else each for node, each in enumerate(drawn.lengths))
    drawn = replace(drawn, lengths=lengths)
    return Layout(
        drawn, _place_rows(tree), saturated | stretched, unresolved - stretched, _round_bar(drawn)
    )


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
