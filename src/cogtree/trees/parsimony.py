"""The history of each class that takes the fewest gains and losses."""

import numpy as np
from numpy.typing import NDArray

from cogtree.data.matrix import ABSENT, PRESENT, Cells
from cogtree.trees.tree import Tree

# Of a gain and of a loss. Where the two would do alike, the loss is the likelier.
_COSTS = np.array([[1.001], [1.0]], np.float32)


def find_gains(tree: Tree, tips: Cells) -> NDArray[np.bool_]:
    """Where each class arises, the root included, in the shape (nodes, columns).

    `tips` has a binary row for each of the tree's tips, in their order.
    """
    costs = np.zeros((len(tree.parents), 2, tips.shape[1]), np.float32)
    costs[list(tree.tips)] = np.where(np.stack([tips == PRESENT, tips == ABSENT], 1), np.inf, 0)
    for node, parent in tree.branches_upwards():
        costs[parent] += np.minimum(costs[node], costs[node, ::-1] + _COSTS)
    present, gains = np.zeros((2, len(tree.parents), tips.shape[1]), bool)
    for node, parent in enumerate(tree.parents):
        inherited = present[parent] & bool(node)
        changes = costs[node, ::-1] + _COSTS < costs[node]
        present[node] = np.where(inherited, ~changes[1], changes[0])
        gains[node] = present[node] & ~inherited
    return gains
