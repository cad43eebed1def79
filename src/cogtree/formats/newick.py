"""Newick trees. The parser does not recurse, so a tree may be nested to any depth."""

import math
import re
from itertools import pairwise

from cogtree import limits
from cogtree.messages import CogtreeError, find_repeated, name_some
from cogtree.trees.tree import Length, Tree

_TOKEN = re.compile(
    r"""\s+ | \[[^\]]*\]
    | (?P<mark>[(),:;])
    | '(?P<quoted>(?:[^']|'')*+)'
    | (?P<bare>[^(),:;\[\]'\s][^(),:;\[\]\r\n]*)
    | (?P<stray>.)""",
    re.VERBOSE,
)


def as_tree(tree: Tree | str) -> Tree:
    if not isinstance(tree, Tree) and "(" not in str(tree):
        raise CogtreeError(f"{str(tree)!r} is not Newick text. Open a file with cogtree.read_tree.")
    parsed = tree if isinstance(tree, Tree) else parse_newick(str(tree))
    limits.require_within(limits.LANGUAGES, len(parsed.tips), "tips", "The tree")
    return parsed


def parse_newick_trees(text: str, place: str) -> list[Tree]:
    ends = [token.end() for token in _TOKEN.finditer(text) if token["mark"] == ";"]
    if len(ends) < 2:
        return [parse_newick(text, place)]
    return [
        parse_newick(text[start:end], f"{place}, tree {number}")
        for number, (start, end) in enumerate(pairwise([0, *ends[:-1], len(text)]), 1)
    ]


def parse_newick(text: str, place: str = "the tree") -> Tree:
    """Read one tree. `place` names it in messages."""
    if not re.match(r"(?:\s|\[[^\]]*\])*+\(", text):
        raise CogtreeError(f"{place} is not a Newick tree, which looks like (A,B,(C,D));")
    parents, labels = [-1], [""]
    lengths: list[Length] = [None]
    node, previous = 0, ","
    for token in _TOKEN.finditer(text):
        if not token.lastgroup:
            continue
        kind = token["mark"] or token.lastgroup
        inside = parents[node] >= 0
        if previous == ";":
            raise CogtreeError(f"{place} goes on after the first tree. Keep one tree in it.")
        if previous == ":":
            lengths[node], kind = _parse_length(token, place), "length"
        elif (kind == "(" and previous in "(,") or (kind == "," and inside):
            parents.append(node if kind == "(" else parents[node])
            labels.append("")
            lengths.append(None)
            node = len(parents) - 1
            limits.require_within(
                limits.TREE_NODES, len(parents), "nodes or levels of nesting", place
            )
        elif kind == ")" and inside:
            node = parents[node]
        elif kind in ("bare", "quoted") and previous in "(,)":
            labels[node] = (
                token["bare"].strip() if token["bare"] else token[kind].replace("''", "'")
            )
        elif not ((kind == ":" and previous != "length") or (kind == ";" and not inside)):
            raise _fault(token, place, "was not expected: check the brackets and quotes")
        previous = kind
    if node or previous == ":":
        raise CogtreeError(f"{place} ends before the tree does. Check its brackets.")
    return _check_tips(Tree(tuple(parents), tuple(labels), tuple(lengths)), place)


def _parse_length(token: re.Match[str], place: str) -> float:
    try:
        length = float(token[0])
    except ValueError:
        length = math.nan
    if not math.isfinite(length):
        raise _fault(token, place, "is not a branch length: write a number, such as 0.05")
    return length


def _fault(token: re.Match[str], place: str, problem: str) -> CogtreeError:
    return CogtreeError(f"{place}, character {token.start() + 1}: {token[0][:40]!r} {problem}.")


def _check_tips(tree: Tree, place: str) -> Tree:
    if "" in tree.tip_names:
        raise CogtreeError(f"{place} has a tip without a name. Look for a comma too many.")
    if repeated := find_repeated(tree.tip_names):
        raise CogtreeError(f"{place} has more than one tip for: {name_some(repeated)}.")
    return tree
