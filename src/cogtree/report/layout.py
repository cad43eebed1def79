"""Where the parts of a drawn tree go."""

import math

from cogtree.trees.tree import Tree


def place_rows(tree: Tree) -> list[float]:
    """Each node's height: tips at 0, 1, 2 and so on, and inner nodes amid their children."""
    rows = [0.0] * len(tree.parents)
    for row, tip in enumerate(tree.tips):
        rows[tip] = row
    for node in reversed(range(len(rows))):
        if below := tree.children[node]:
            rows[node] = (rows[below[0]] + rows[below[-1]]) / 2
    return rows


def choose_scale_bar(tree: Tree) -> float:
    """A round length of at most a quarter of the tree's depth."""
    most = max(tree.depths) / 4
    power = 10.0 ** math.floor(math.log10(most))
    return power * next((digit for digit in (5, 2) if digit * power <= most), 1)
