"""Matching a tree's tips to the languages of the data."""

from collections.abc import Collection, Sequence

from cogtree.data.matrix import Language
from cogtree.formats.name_map import list_spellings
from cogtree.messages import CogtreeError, name_some
from cogtree.trees.tree import Tree


def match_tips(tree: Tree, languages: Sequence[Language], needed: Collection[str]) -> Tree:
    """The unrooted tree on the `needed` names."""
    return name_tips(tree, languages, needed).unrooted(set(needed))


def name_tips(tree: Tree, languages: Sequence[Language], needed: Collection[str] = ()) -> Tree:
    """The tree with the languages' names at its tips, which may give names or IDs."""
    lookup = list_spellings(languages)
    matched = {tip: lookup[tip] for tip in tree.tip_names if tip in lookup}
    faults = []
    if unknown := sorted(set(tree.tip_names) - matched.keys()):
        faults.append(f"In the tree but not in the data: {name_some(unknown)}.")
    if absent := sorted(set(needed) - set(matched.values())):
        faults.append(f"In the data but not in the tree: {name_some(absent)}.")
    chosen = {name: tip for tip, name in matched.items()}
    if twice := sorted({name for tip, name in matched.items() if chosen[name] != tip}):
        faults.append(f"In the tree twice, by name and by ID: {name_some(twice)}.")
    if faults:
        raise CogtreeError(
            f"The tree's tips do not match the languages. {' '.join(faults)} Correct the names."
        )
    return tree.rename_tips(matched)
