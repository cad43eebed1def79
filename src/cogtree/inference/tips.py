"""Matching a tree's tips to the languages of the data."""

from collections.abc import Collection, Sequence

from cogtree.data.matrix import Language
from cogtree.formats.name_map import make_plain
from cogtree.messages import CogtreeError, name_some
from cogtree.trees.tree import Tree


def match_tips(tree: Tree, languages: Sequence[Language], needed: Collection[str]) -> Tree:
    """The unrooted tree on the `needed` names. A tip gives a language's name or its ID."""
    names = [language.name for language in languages]
    # Another program's tree has the names as `convert` wrote them.
    lookup = dict(zip(make_plain(names, "language"), names, strict=True))
    lookup |= {name.replace(" ", "_"): name for name in names}
    lookup |= {language.id: language.name for language in languages}
    lookup |= {name: name for name in names}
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
            f"The tree's tips do not match the languages. {' '.join(faults)} "
            "Correct the names, so that both have the same languages."
        )
    return tree.rename_tips(matched).unrooted(set(needed))
