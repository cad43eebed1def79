"""Distances between two trees on the same tips."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cogtree.trees.splits import find_splits
from cogtree.trees.tree import Tree


class Forks(NamedTuple):
    """The sets of tips that lie in each direction from each inner node.

    Each is a run of the tree's tips, which wraps round past the last one.
    """

    firsts: NDArray[np.intp]
    sizes: NDArray[np.intp]
    starts: NDArray[np.intp]  # each node's first direction
    owners: NDArray[np.intp]  # each direction's node


def robinson_foulds(tree: Tree, other: Tree) -> float | None:
    """The share of the two trees' splits that only one has. None if neither has any."""
    first, second = (find_splits(each, tree.tip_names) for each in (tree, other))
    return len(first ^ second) / (len(first) + len(second)) if first or second else None


def count_quartets(tree: Tree, reference: Tree) -> tuple[int, int]:
    """The quartets that the reference resolves, and those of them that `tree` resolves alike."""
    numbers = {name: number for number, name in enumerate(tree.tip_names)}
    positions = np.array([numbers[name] for name in reference.tip_names])
    own, others = _list_forks(tree), _list_forks(reference)
    return _count_shared(others, others, np.arange(len(positions))), _count_shared(
        own, others, positions
    )


def _list_forks(tree: Tree) -> Forks:
    runs = [(span.start, span.stop - span.start) for span in tree.tip_ranges]
    forks = [
        [
            (sum(runs[node]) % len(tree.tips), len(tree.tips) - runs[node][1]),
            *map(runs.__getitem__, children),
        ]
        for node, children in enumerate(tree.children)
        if children
    ]
    firsts, sizes = np.concatenate(forks).T
    degrees = np.array([len(fork) for fork in forks])
    return Forks(firsts, sizes, np.cumsum(degrees) - degrees, np.arange(len(forks)).repeat(degrees))


def _count_shared(first: Forks, second: Forks, positions: NDArray[np.intp]) -> int:
    """A quartet ab|cd shows at the node where a and b part, with c and d in a third direction.

    For each pair of directions, one from each tree, this counts the pairs c, d that lie in both,
    times the pairs a, b that lie in neither and part at both nodes. Each quartet shows twice.
    `positions` says where the second tree's tips stand in the first.
    """

    def sum_by_node(values: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.add.reduceat(values, second.starts, axis=-1)[..., second.owners]

    tips, columns, shown = len(positions), second.sizes, 0
    twice_round = np.concatenate([[0], positions, positions])
    for firsts, rows in np.split(
        np.array([first.firsts, first.sizes])[..., np.newaxis], first.starts[1:], axis=1
    ):
        passed = ((twice_round - firsts) % tips < rows).cumsum(axis=1)
        both = passed[:, second.firsts + second.sizes] - passed[:, second.firsts]
        squares = both**2
        row_rests, column_rests = (rows - both) ** 2, (columns - both) ** 2
        in_neither = tips - rows - columns + both
        same_row = row_rests.sum(axis=0) - row_rests
        same_column = sum_by_node(column_rests) - column_rests
        elsewhere = sum_by_node(squares) - squares
        same_cell = elsewhere.sum(axis=0) - elsewhere
        parting = (in_neither**2 - same_row - same_column + same_cell) // 2
        shown += int((both * (both - 1) // 2 * parting).sum())
    return shown // 2
