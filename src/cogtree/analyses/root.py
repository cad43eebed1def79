"""A root for a tree, with a statement of where it came from."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, Literal

from cogtree.data.matrix import Language
from cogtree.formats.filters import mark_named
from cogtree.formats.newick import as_tree
from cogtree.inference.extremes import shorten_saturated
from cogtree.inference.result import stamp
from cogtree.messages import CogtreeError, Displayed, name_some, notices
from cogtree.trees.rooting import find_least_variance, find_midpoint, find_outgroup, reroot
from cogtree.trees.splits import split_nodes
from cogtree.trees.tree import Tree

RootMethod = Literal["variance", "midpoint"]
_ESTIMATES = {
    "variance": (find_least_variance, "the point whose distances to the languages vary least"),
    "midpoint": (find_midpoint, "the middle of the longest path between two languages"),
}


@dataclass(frozen=True)
class Rooting(Displayed):
    tree: Tree  # its top has two children
    method: str  # outgroup, variance or midpoint
    outgroup: tuple[str, ...]
    misplaced: tuple[str, ...]  # on the wrong side of the root, if the outgroup is not a group
    statement: str

    @property
    def estimated(self) -> bool:
        return not self.outgroup

    def to_dict(self) -> dict[str, Any]:
        return stamp(vars(self) | {"tree": str(self.tree), "estimated": self.estimated})


def root(
    tree: Tree | str, method: RootMethod = "variance", *, outgroup: str | Sequence[str] = ()
) -> Rooting:
    """Root a tree on its `outgroup` or, without one, where `method` estimates the root to be.

    Labels of inner nodes, such as support values, stay with their branches.
    """
    given = as_tree(tree)
    if len(given.tips) < 3:
        raise CogtreeError("A tree needs three tips to have a choice of roots.")
    if method not in _ESTIMATES:
        raise CogtreeError(f"The root is found by {' or '.join(_ESTIMATES)}, not by {method!r}.")
    unrooted, misplaced = given.unrooted(), set[str]()
    chosen = find_languages(outgroup, [Language(name, name) for name in given.tip_names])
    if len(chosen) == len(given.tips):
        raise CogtreeError("The outgroup must leave some language inside the family.")
    if chosen:
        place, misplaced = find_outgroup(unrooted, chosen)
        statement = f"The root was set by the outgroup: {name_some(chosen)}."
    elif None in unrooted.lengths[1:]:
        raise CogtreeError("To estimate a root, every branch needs a length. Or give an outgroup.")
    else:
        find, meaning = _ESTIMATES[method]
        place = find(shorten_saturated(unrooted))
        statement = (
            f"The root is an estimate: {meaning}. It assumes roughly even rates of change; "
            "an outgroup is safer."
        )
    if misplaced:
        statement = (
            f"The outgroup ({name_some(chosen)}) is not a group in this tree. The root is on the "
            "branch that comes closest, with these on the wrong side: "
            f"{name_some(sorted(misplaced))}."
        )
        notices.warning("%s", statement)
    rooted = _carry_labels(given, reroot(unrooted, place))
    return Rooting(
        rooted, "outgroup" if chosen else method, chosen, tuple(sorted(misplaced)), statement
    )


def find_languages(wanted: str | Sequence[str], languages: Sequence[Language]) -> tuple[str, ...]:
    """The names of languages given by names or IDs, in a list or with commas between."""
    marked = mark_named(languages, wanted, "language", "The input")
    return tuple(sorted(each.name for each in compress(languages, marked)))


def _carry_labels(given: Tree, rooted: Tree) -> Tree:
    names = given.tip_names
    by_node = split_nodes(given, names)
    labels = {split: given.labels[node] for node, split in by_node.items() if given.labels[node]}
    splits = split_nodes(rooted, names)
    return rooted.relabel({node: labels.get(split, "") for node, split in splits.items()})
