"""What a reader must know about a fit's data and tree, in plain sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from cogtree.data.matrix import CognateMatrix
from cogtree.data.patterns import find_identical
from cogtree.kernels.layout import EMPTY_LENGTH, MAX_LENGTH
from cogtree.messages import count, name_some
from cogtree.trees.tree import Tree

_THIN_COVERAGE = 0.1


def find_unresolved(tree: Tree) -> set[int]:
    """The nodes below inner branches of no length."""
    inner = (node for node, below in enumerate(tree.children) if node and below)
    lengths = {node: tree.lengths[node] for node in inner}
    if len(ends := tree.children[0]) == 2:
        # A root cuts one branch in two.
        whole = [tree.lengths[end] for end in ends]
        lengths |= {
            end: None if None in whole else sum(filter(None, whole))
            for end in ends
            if end in lengths
        }
    return {
        node for node, length in lengths.items() if length is not None and length < EMPTY_LENGTH
    }


def drop_unresolved(tree: Tree) -> Tree:
    return tree.collapse(find_unresolved(tree))


def find_saturated(tree: Tree) -> set[int]:
    """The nodes below branches so long that their two ends are as good as unrelated."""
    lengths = [length or 0 for length in tree.lengths]
    if len(ends := tree.children[0]) == 2:
        lengths[ends[0]] = lengths[ends[1]] = lengths[ends[0]] + lengths[ends[1]]
    return {node for node, length in enumerate(lengths) if abs(length - MAX_LENGTH) < 1e-6}


def shorten_saturated(tree: Tree) -> Tree:
    """With such branches as long as the longest other, since their own length means nothing."""
    saturated = find_saturated(tree)
    kept = [0.0 if node in saturated else length or 0.0 for node, length in enumerate(tree.lengths)]
    longest = max(*kept, 0.01)
    return replace(
        tree,
        lengths=tuple(longest if node in saturated else kept[node] for node in range(len(kept))),
    )


def remark_on_data(data: CognateMatrix, left_out: Sequence[str]) -> Iterator[str]:
    if left_out:
        yield f"Left out for having no data: {name_some(left_out)}."
    coverage = data.filled.mean(axis=1)
    if thin := sorted(
        data.languages[row].name for row in np.flatnonzero(coverage < _THIN_COVERAGE)
    ):
        yield f"Placed on less than a tenth of the concepts (or misspelt): {name_some(thin)}."
    if twins := find_identical(data):
        yield f"Identical in these data: {name_some(map(' = '.join, twins))}."


def remark_on_tree(tree: Tree) -> Iterator[str]:
    if unresolved := find_unresolved(tree):
        yield (
            f"{count(len(unresolved), 'inner branch has', 'inner branches have')} no length. "
            "This model sees no change there."
        )
    if saturated := find_saturated(tree):
        tips = sorted(tree.labels[node] for node in saturated if not tree.children[node])
        tips += ["a whole group"] if 0 < len(tips) < len(saturated) else []
        yield (
            f"{count(len(saturated), 'branch is', 'branches are')} saturated"
            f"{f' (leading to {name_some(tips)})' if tips else ''}: under this model, "
            "the two ends are no more alike than chance, so where they join is arbitrary."
        )
