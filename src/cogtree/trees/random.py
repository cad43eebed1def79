"""Random trees."""

import numpy as np
from numpy.random import Generator

from cogtree.trees.tree import Length, Tree

_RATE_SPREAD = 0.3


def draw_tree(tips: int, mean_length: float, random: Generator) -> Tree:
    """A pure-birth tree whose branches change at somewhat uneven (log-normal) rates."""
    parents, born, ended = [-1, 0, 0], [0.0] * 3, [0.0] * 3
    living, now = [1, 2], 0.0
    while True:
        now += random.exponential(1 / len(living))
        if len(living) == tips:
            break
        splitting = living.pop(random.integers(len(living)))
        ended[splitting] = now
        living += [len(parents), len(parents) + 1]
        parents, born, ended = parents + [splitting] * 2, born + [now] * 2, ended + [0.0] * 2
    labels = [""] * len(parents)
    for number, node in enumerate(random.permutation(living), 1):
        ended[node], labels[node] = now, f"L{number:0{len(str(tips))}}"
    spans = np.subtract(ended, born) * random.lognormal(0, _RATE_SPREAD, len(parents))
    spans *= mean_length / spans[1:].mean()
    children: list[list[tuple[int, Length]]] = [[] for _ in parents]
    for node, parent in enumerate(parents[1:], 1):
        children[parent].append((node, float(spans[node])))
    return Tree.from_adjacency(children, labels, 0)
