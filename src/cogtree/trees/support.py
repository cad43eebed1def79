"""How often a tree's branches recur in a set of other trees."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cogtree.trees.splits import (
    Splits,
    build_from_splits,
    count_splits,
    split_nodes,
    unpack_splits,
)
from cogtree.trees.tree import Tree


class Recurrence(NamedTuple):
    """The first two are by node, for the nodes below inner branches."""

    felsenstein: dict[int, float]
    transfer: dict[int, float]
    groups_broken: dict[str, float]  # by each tip alone, in the mean replicate


def count_recurrence(tree: Tree, replicates: Sequence[Splits], names: Sequence[str]) -> Recurrence:
    """Felsenstein's (1985) support, and the transfer support of Lemoine et al. (2018)."""
    by_node, tips = split_nodes(tree, names), len(names)
    splits = list(dict.fromkeys(by_node.values()))
    signs = 2 * unpack_splits(splits, tips).astype(np.float32) - 1
    # Moving all but one tip of its smaller side gives a tip's own branch, which every tree has.
    most_moves = (tips - abs(signs.sum(axis=1))) / 2 - 1
    moves, broken = np.zeros(len(splits)), np.zeros(tips)
    for replicate in replicates:
        lacking = np.array([split not in replicate for split in splits], bool)
        own_signs, most = signs[lacking], most_moves[lacking]
        others = 2 * unpack_splits(replicate, tips).astype(np.float32) - 1
        agreement = own_signs @ others.T
        distances = (tips - abs(agreement)) / 2
        nearest = np.minimum(distances.min(axis=1, initial=tips), most)
        moves[lacking] += nearest
        # When a pair breaks up, neither tip is more to blame than the other.
        one_off = (nearest == 1) & (most > 1)
        own, other = np.nonzero((distances == 1) & one_off[:, np.newaxis])
        culprits = (own_signs[own] * others[other] * agreement[own, other, np.newaxis]).argmin(
            axis=1
        )
        broken += np.bincount(np.unique(own * tips + culprits) % tips, minlength=tips)
    uses = count_splits(replicates)
    transfer = dict(zip(splits, (1 - moves / most_moves / len(replicates)).tolist(), strict=True))
    return Recurrence(
        {node: uses[split] / len(replicates) for node, split in by_node.items()},
        {node: transfer[split] for node, split in by_node.items()},
        dict(zip(names, (broken / len(replicates)).tolist(), strict=True)),
    )


def as_percent(share: float) -> str:
    """Rounded down, so that a label never reaches a threshold that its value misses."""
    return str(int(100 * share + 1e-9))


def find_consensus(trees: Sequence[Splits], names: Sequence[str]) -> Tree:
    """The splits of more than half of the trees, labelled with their percentages."""
    shares = {split: uses / len(trees) for split, uses in count_splits(trees).items()}
    labels = {split: as_percent(share) for split, share in shares.items() if share > 0.5}
    return build_from_splits(labels, names)
