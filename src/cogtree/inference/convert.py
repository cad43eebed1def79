"""Between named trees and the arrays that kernels work on."""

from collections.abc import Sequence

import numpy as np

from cogtree.kernels.layout import MAX_LENGTH, MIN_LENGTH, Floats, Integers, count_slots
from cogtree.trees.arrange import hang_from_centre
from cogtree.trees.tree import Tree


def to_arrays(tree: Tree, names: Sequence[str]) -> tuple[Integers, Floats]:
    """The `back` and `lengths` of an unrooted tree whose tips are exactly `names`.

    A node with more than three branches becomes a chain of nodes joined by edges of length zero,
    which kernels hold at zero. Other lengths are brought within bounds.
    """
    back = np.zeros(count_slots(len(names)), np.int64)
    lengths = np.zeros(len(back))
    tip_numbers = {name: number for number, name in enumerate(names)}
    next_node = len(names)
    hanging: dict[int, tuple[int, float]] = {}

    def link(slot: int, other: int, length: float) -> None:
        back[slot], back[other] = other, slot
        lengths[slot] = lengths[other] = length

    for node in reversed(range(len(tree.parents))):
        below = [hanging.pop(child) for child in tree.children[node]]
        while len(below) > (1 if node else 2):
            link(4 * next_node + 1, *below.pop())
            link(4 * next_node + 2, *below.pop())
            below.append((4 * next_node, 0.0))
            next_node += 1
        if node:
            slot = below[0][0] if below else 4 * tip_numbers[tree.labels[node]]
            hanging[node] = slot, min(max(tree.lengths[node] or 0.0, MIN_LENGTH), MAX_LENGTH)
        else:
            link(below[1][0], *below[0])
    return back, lengths


def to_tree(back: Integers, lengths: Floats, names: Sequence[str]) -> Tree:
    """The inverse of `to_arrays`, arranged for display."""
    parents, labels = [-1], [""]
    tree_lengths: list[float | None] = [None]
    ends, spans = back.tolist(), lengths.tolist()
    waiting = [(4 * len(names) + position, 0) for position in range(3)]
    while waiting:
        slot, parent = waiting.pop()
        node, position = divmod(ends[slot], 4)
        if spans[slot]:
            parents.append(parent)
            labels.append(names[node] if node < len(names) else "")
            tree_lengths.append(spans[slot])
            parent = len(parents) - 1
        if node >= len(names):
            waiting.extend((4 * node + (position + turn) % 3, parent) for turn in (1, 2))
    return hang_from_centre(Tree(tuple(parents), tuple(labels), tuple(tree_lengths)))
