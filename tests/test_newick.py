import dendropy
import numpy as np
import pytest
from generate import random_tree, randoms
from hypothesis import given
from hypothesis import strategies as st

from cogtree import CogtreeError
from cogtree.formats.newick import parse_newick
from cogtree.trees.arrange import hang_from_centre

AWKWARD_NAMES = ["Old Norse", "K'iche'", "a(b)", "x:1", "[n]", "ǃXóõ", "a,b;", "snake_case"]


def in_dendropy(tree):
    return dendropy.Tree.get(data=str(tree), schema="newick", preserve_underscores=True)


def distances(tree):
    parsed = in_dendropy(tree)
    matrix, taxa = parsed.phylogenetic_distance_matrix(), parsed.taxon_namespace
    return {(a.label, b.label): matrix(a, b) for a in taxa for b in taxa}


def test_names_survive_writing_and_reading():
    tree = random_tree(np.random.default_rng(1), 8)
    tree = tree.rename_tips(dict(zip(tree.tip_names, AWKWARD_NAMES, strict=True)))
    assert list(parse_newick(str(tree)).tip_names) == AWKWARD_NAMES
    assert [taxon.label for taxon in in_dendropy(tree).taxon_namespace] == AWKWARD_NAMES


@given(random=randoms, tips=st.integers(5, 20))
def test_rehanging_and_pruning_keep_path_lengths(random, tips):
    tree = random_tree(random, tips)
    before = distances(tree)
    assert distances(hang_from_centre(tree)) == pytest.approx(before)
    kept = set(random.choice(tree.tip_names, 4, replace=False))
    expected = {pair: length for pair, length in before.items() if set(pair) <= kept}
    assert distances(tree.unrooted(kept)) == pytest.approx(expected)


def test_comments_labels_and_line_breaks():
    tree = parse_newick("[&R] (Old Norse : 1e-2,\r\n(b[x],c)95:0.5 )root;\n")
    assert tree.labels == ("root", "Old Norse", "95", "b", "c")
    assert tree.lengths == (None, 0.01, 0.5, None, None)


@pytest.mark.parametrize(
    "text",
    ["", "a;", "(a,b", "(a,b));", "(a,,b);", "(a,a,b);", "(a:x,b);", "(a,b);(a,b);", "('a,b);"],
)
def test_broken_trees_are_refused(text):
    with pytest.raises(CogtreeError):
        parse_newick(text)


@given(st.text("(),:;'[] ab1", max_size=14))
def test_any_text_gives_a_tree_or_our_error(text):
    try:
        tree = parse_newick(f"(a,{text},z);")
    except CogtreeError:
        return
    assert parse_newick(str(tree)) == tree
