"""Turning a tree that may leave things open into splits that a search must keep."""

from dataclasses import replace

import numpy as np

from cogtree.data.matrix import MISSING, CognateMatrix
from cogtree.formats.classification import Classification
from cogtree.formats.newick import as_tree
from cogtree.inference.tips import name_tips
from cogtree.messages import CogtreeError
from cogtree.trees.splits import find_splits, unpack_splits
from cogtree.trees.tree import Tree

Hypothesis = Tree | str | Classification


def constrain(subset: CognateMatrix, hypothesis: Hypothesis, data: CognateMatrix) -> CognateMatrix:
    """`subset` with the hypothesis's splits required. Its tips may be any languages of `data`."""
    if isinstance(hypothesis, Classification):
        tree = hypothesis.place(subset.languages).tree
    else:
        tree = name_tips(as_tree(hypothesis), data.languages)
    rows = {name: row for row, name in enumerate(subset.names)}
    names = sorted(rows.keys() & set(tree.tip_names), key=rows.__getitem__)
    splits = sorted(find_splits(tree.unrooted(set(names)), names)) if len(names) > 3 else []
    if not splits:
        raise CogtreeError(
            "The constraint rules out no tree. It needs a group of two or more languages, and two "
            "or more outside it, as in ((A,B),C,D); languages that it leaves out may go anywhere."
        )
    required = np.full((len(rows), len(splits)), MISSING, np.uint8)
    required[[rows[name] for name in names]] = unpack_splits(splits, len(names)).T
    return replace(subset, required_splits=required)
