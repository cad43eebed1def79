"""Entry points to single kernels, which the package itself calls only from compiled code."""

import numba
import numpy as np

from cogtree.kernels import primitives
from cogtree.kernels.spr import regraft
from cogtree.kernels.topology import (
    branch_beyond,
    face,
    forget_partials,
    log_likelihood,
    other_slots,
)


@numba.njit
def score_tree(family, tree, coordinates):
    """The log-likelihood, with its slope and curvature in the length of tip 0's branch."""
    primitives.configure(family, coordinates)
    forget_partials(tree)
    score = log_likelihood(family, tree)
    slope, curvature = primitives.edge_derivatives(family, tree.lengths[0])
    return score, slope, curvature


@numba.njit
def score_move(family, tree, pruned, place):
    """Move a subtree, after `score_tree`, and return the gain that the search would predict."""
    scores = np.zeros(2)
    left, right = other_slots(pruned)
    for index in range(2):
        if index:
            regraft(tree, pruned, place, tree.lengths[pruned])
        for slot in (pruned, left, right):
            face(family, tree, tree.back[slot])
        near, far = branch_beyond(tree, left), branch_beyond(tree, right)
        scores[index] = primitives.score_insertion(family, near, far, branch_beyond(tree, pruned))
    return scores[1] - scores[0]
