"""The probability of each class at each node, given all the tips."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from cogtree.kernels.layout import MIN_LENGTH, Floats
from cogtree.models.exact import Chain, transition_matrices
from cogtree.trees.tree import Tree


def reconstruct_classes(
    tree: Tree, names: Sequence[str], chain: Chain, speeds: Iterable[float]
) -> Floats:
    """Of shape (nodes, sites, classes). `names` are those of the chain's tips."""
    lengths = np.array([max(length or 0.0, MIN_LENGTH / 2) for length in tree.lengths])
    rows = {name: row for row, name in enumerate(names)}
    observed = {tip: chain.tips[rows[tree.labels[tip]]] for tip in tree.tips}
    mixed, total = np.zeros(1), np.full((chain.tips.shape[1], 1), -np.inf)
    for speed in speeds:
        matrices = transition_matrices(chain.generator, lengths * speed)
        score, chances = _pass_messages(tree, observed, chain, matrices)
        total = np.logaddexp(total, score)
        mixed = mixed + np.exp(score - total) * (chances - mixed)
    return mixed.clip(0, 1)


def _pass_messages(
    tree: Tree, observed: dict[int, Floats], chain: Chain, matrices: Floats
) -> tuple[Floats, Floats]:
    """The chain is reversible, so evidence travels down a branch as it travels up."""
    log_scale = np.zeros((chain.tips.shape[1], 1))

    def weigh(partial: Floats) -> Floats:
        return np.asarray(np.maximum(partial @ chain.frequencies, np.finfo(float).tiny))[
            :, np.newaxis
        ]

    upward: dict[int, Floats] = {}
    for node in reversed(range(len(tree.parents))):
        below = observed.get(node, np.ones(1))
        for child in tree.children[node]:
            below = below * upward[child]
            log_scale += np.log(scale := weigh(below))
            below /= scale
        upward[node] = chain.evolve(below.astype(float), matrices[node])
    chances = np.empty((len(tree.parents), len(log_scale), chain.shows.shape[1]))
    downward: dict[int, Floats] = {0: np.ones(chain.tips.shape[1:])}
    for node, children in enumerate(tree.children):
        above, messages = downward.pop(node), [upward.pop(child) for child in children]
        joint = math.prod(messages, start=above * observed.get(node, 1.0))
        chances[node] = (joint * chain.frequencies / weigh(joint)) @ chain.shows
        for position, child in enumerate(children):
            others = math.prod(messages[:position] + messages[position + 1 :], start=above)
            downward[child] = chain.evolve(others / weigh(others), matrices[child])
    return log_scale, chances
