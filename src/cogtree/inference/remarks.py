"""What a reader must know about a fit's data and tree, in plain sentences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from cogtree.data.matrix import CognateMatrix
from cogtree.kernels.layout import EMPTY_LENGTH, MAX_LENGTH
from cogtree.messages import count, name_some
from cogtree.trees.tree import Tree

_THIN_COVERAGE = 0.1


def find_unresolved(tree: Tree) -> set[int]:
    """The nodes below inner branches of no length."""
    inner = (node for node, below in enumerate(tree.children) if node and below)
    return {node for node in inner if (tree.lengths[node] or 0) < EMPTY_LENGTH}


def find_saturated(tree: Tree) -> set[int]:
    """The nodes below branches so long that their two ends are as good as unrelated."""
    return {node for node, length in enumerate(tree.lengths) if (length or 0) >= MAX_LENGTH}


def remark_on_data(data: CognateMatrix, left_out: Sequence[str]) -> Iterator[str]:
    if left_out:
        yield f"Left out for having no data: {name_some(left_out)}."
    coverage = data.filled.mean(axis=1)
    if thin := sorted(
        data.languages[row].name for row in np.flatnonzero(coverage < _THIN_COVERAGE)
    ):
        yield f"Placed on less than a tenth of the concepts (or misspelt): {name_some(thin)}."
    alike = defaultdict(list)
    for language, row in zip(data.languages, data.binary, strict=True):
        alike[row.tobytes()].append(language.name)
    if twins := sorted(" = ".join(sorted(names)) for names in alike.values() if len(names) > 1):
        yield f"Identical in these data: {name_some(twins)}."


def remark_on_tree(tree: Tree) -> Iterator[str]:
    if unresolved := find_unresolved(tree):
        yield (
            f"{count(len(unresolved), 'inner branch has', 'inner branches have')} no length. "
            "The data leave those splits open, and drawings show the groups side by side."
        )
    if saturated := find_saturated(tree):
        tips = sorted(tree.labels[node] for node in saturated if not tree.children[node])
        tips += ["whole groups"] if 0 < len(tips) < len(saturated) else []
        yield (
            f"{count(len(saturated), 'branch is', 'branches are')} saturated"
            f"{f' (leading to {name_some(tips)})' if tips else ''}: under this model, "
            "the two ends are no more alike than chance, so where they join is arbitrary. "
            "Drawings shorten and dot such branches."
        )
