"""Distances between two trees on the same tips."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cogtree.trees.splits import find_splits
from cogtree.trees.tree import Tree


class Forks(NamedTuple):
    """The sets of tips that lie in each direction from each inner node."""

    members: NDArray[np.float32]  # (directions, tips)
    starts: NDArray[np.intp]  # each node's first direction
    owners: NDArray[np.intp]  # each direction's node


def robinson_foulds(tree: Tree, other: Tree) -> float | None:
    """The share of the two trees' splits that only one has. None if neither has any."""
    first, second = (find_splits(each, tree.tip_names) for each in (tree, other))
    return len(first ^ second) / (len(first) + len(second)) if first or second else None


def count_quartets(tree: Tree, reference: Tree) -> tuple[int, int]:
    """The quartets that the reference resolves, and those of them that `tree` resolves alike."""
    own, others = (_list_forks(each, tree.tip_names) for each in (tree, reference))
    return _count_shared(others, others), _count_shared(own, others)


def _list_forks(tree: Tree, names: Sequence[str]) -> Forks:
    numbers = {name: number for number, name in enumerate(tree.tip_names)}
    positions = np.array([numbers[name] for name in names])
    below = [(span.start <= positions) & (positions < span.stop) for span in tree.tip_ranges]
    forks = [
        [~below[node], *(below[child] for child in children)]
        for node, children in enumerate(tree.children)
        if children
    ]
    sizes = np.array([len(fork) for fork in forks])
    members = np.array([side for fork in forks for side in fork], np.float32)
    return Forks(members, np.cumsum(sizes) - sizes, np.arange(len(forks)).repeat(sizes))


def _count_shared(first: Forks, second: Forks) -> int:
    """A quartet ab|cd shows at the node where a and b part, with c and d in a third direction.

    For each pair of directions, one from each tree, this counts the pairs c, d that lie in both,
    times the pairs a, b that lie in neither and part at both nodes. Each quartet shows twice.
    """

    def sum_by_node(values: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.add.reduceat(values, second.starts, axis=-1)[..., second.owners]

    tips, shown = first.members.shape[1], 0
    columns = second.members.sum(axis=1).astype(np.int64)
    for directions in np.split(first.members, first.starts[1:]):
        both = (directions @ second.members.T).astype(np.int64)
        rows, squares = directions.sum(axis=1, keepdims=True).astype(np.int64), both**2
        row_rests, column_rests = (rows - both) ** 2, (columns - both) ** 2
        in_neither = tips - rows - columns + both
        same_row = row_rests.sum(axis=0) - row_rests
        same_column = sum_by_node(column_rests) - column_rests
        elsewhere = sum_by_node(squares) - squares
        same_cell = elsewhere.sum(axis=0) - elsewhere
        parting = (in_neither**2 - same_row - same_column + same_cell) // 2
        shown += int((both * (both - 1) // 2 * parting).sum())
    return shown // 2
