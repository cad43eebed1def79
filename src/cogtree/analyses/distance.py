"""How far a tree is from a reference, and where they disagree."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from cogtree.data.matrix import Language
from cogtree.formats.classification import Classification
from cogtree.formats.newick import as_tree
from cogtree.inference.extremes import drop_unresolved
from cogtree.inference.result import stamp
from cogtree.messages import CogtreeError, Displayed, count
from cogtree.trees.distance import count_quartets, robinson_foulds
from cogtree.trees.splits import find_splits, split_nodes, unpack_splits
from cogtree.trees.tree import Tree

UNDEFINED = "The reference resolves no quartet of these languages, so GQD is undefined."


@dataclass(frozen=True)
class Subgroup:
    """A group of the reference. It is `found` in the tree, left `open`, or `contradicted`."""

    name: str
    languages: tuple[str, ...]
    status: str
    # What the nearest branch of the tree lacks, and has besides.
    outside: tuple[str, ...]
    intruders: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Distance(Displayed):
    """Both distances are from 0 to 1, on the tips that the two trees share."""

    rf: float | None
    gqd: float | None  # None where the reference resolves no quartet
    shared_tips: int
    resolved_quartets: int
    only_in_tree: tuple[str, ...]
    only_in_reference: tuple[str, ...]
    subgroups: tuple[Subgroup, ...]
    remarks: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return stamp(asdict(self))


def distance(
    tree: Tree | str, reference: Tree | str | Classification, languages: Sequence[Language] = ()
) -> Distance:
    """The Robinson-Foulds and generalized quartet distances, with both trees taken as unrooted.

    A `Classification` finds the tips through the Glottocodes of `languages`.
    """
    tree = as_tree(tree)
    known = {each.name: each for each in languages} | {each.id: each for each in languages}
    tips = [known.get(name, Language(name, name))._replace(name=name) for name in tree.tip_names]
    given = None
    if not isinstance(reference, Classification):
        given = as_tree(reference)
        reference = Classification.from_trees([given], "the reference")
    placed = reference.place(tips)
    shared = set(tree.tip_names) - set(placed.unmatched)
    if len(shared) < 4:
        raise CogtreeError(
            f"The tree and {reference.title} share {count(len(shared), 'tip')}, and a distance "
            "needs four. Check the names, or give the data that have the Glottocodes."
        )
    pruned = tree.unrooted(shared)
    resolved, alike = count_quartets(pruned, placed.tree)
    return Distance(
        rf=robinson_foulds(pruned, placed.tree),
        gqd=1 - alike / resolved if resolved else None,
        shared_tips=len(shared),
        resolved_quartets=resolved,
        only_in_tree=placed.unmatched,
        only_in_reference=tuple(sorted(set(given.tip_names) - placed.used)) if given else (),
        subgroups=_check_subgroups(pruned, placed.tree),
        remarks=() if resolved else (UNDEFINED,),
    )


def _check_subgroups(tree: Tree, reference: Tree) -> tuple[Subgroup, ...]:
    names = np.array(reference.tip_names)
    everything = find_splits(tree, reference.tip_names)
    # A branch of no length is no evidence against anything.
    splits = find_splits(drop_unresolved(tree), reference.tip_names)
    sides = np.vstack([unpack_splits(splits, len(names)), np.eye(len(names), dtype=np.uint8)]) > 0
    sides = np.vstack([sides, ~sides])
    sizes, subgroups = sides.sum(axis=1), []
    for node, split in split_nodes(reference, reference.tip_names).items():
        span = reference.tip_ranges[node]
        members = np.zeros(len(names), bool)
        members[span] = True
        common, size = sides[:, span].sum(axis=1), span.stop - span.start
        nearest = sides[(sizes - 2 * common).argmin()]
        crossing = (
            (common > 0) & (common < np.minimum(sizes, size)) & (sizes + size - common < len(names))
        )
        status = "found" if split in everything else "contradicted" if crossing.any() else "open"
        nearest = members if status == "found" else nearest
        listed = (
            names[mask].tolist() for mask in (members, members & ~nearest, nearest & ~members)
        )
        inside, outside, intruders = (tuple(sorted(each)) for each in listed)
        subgroups.append(Subgroup(reference.labels[node], inside, status, outside, intruders))
    return tuple(subgroups)
