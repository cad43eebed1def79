from dataclasses import replace

import numpy as np
import pytest
from generate import evolved_wordlist, random_tree
from plain import binary_log_likelihood

import cogtree
from cogtree import CogtreeError

RANDOM = np.random.default_rng(5)
TREE = random_tree(RANDOM, 6, (0.05, 0.3))
DATA = evolved_wordlist(RANDOM, TREE, 80)


def test_a_fixed_result_scores_the_same():
    fit = cogtree.infer(DATA, "BIN+G+ASC")
    again = cogtree.evaluate(DATA, fixed=fit)
    assert again.log_likelihood == pytest.approx(fit.log_likelihood, abs=1e-9)
    assert again.parameters == pytest.approx(fit.parameters)


def test_lengths_in_years_do_not_mislead_the_fit():
    dated = replace(TREE, lengths=tuple(length and 1e4 * length for length in TREE.lengths))
    scores = [cogtree.evaluate(DATA, tree).log_likelihood for tree in (TREE, dated)]
    assert scores[0] == pytest.approx(scores[1], abs=1e-3)


def test_a_root_and_spare_brackets_change_nothing():
    plain, rooted = (
        cogtree.evaluate(DATA, tree, "BIN")
        for tree in ("(L0,L1,(L2,(L3,(L4,L5))));", "((((L0,(L1)),L2),(L3,(L4,L5))));")
    )
    assert rooted.log_likelihood == pytest.approx(plain.log_likelihood, abs=1e-3)
    assert rooted.free_parameters == plain.free_parameters == 10


def test_a_polytomy_stays_unresolved():
    fit = cogtree.evaluate(DATA, "(L0,L1,L2,(L3,L4,L5));", "BIN")
    assert fit.tree.splits() == {frozenset({"L3", "L4", "L5"})}
    assert fit.free_parameters == 8
    expected = binary_log_likelihood(DATA, fit.tree, fit.parameters["pi_1"])
    assert fit.log_likelihood == pytest.approx(expected, abs=1e-8)


def test_tips_that_do_not_match_are_named():
    with pytest.raises(CogtreeError, match=r"not in the data: Oops\..*not in the tree: L5\."):
        cogtree.evaluate(DATA, "(L0,L1,L2,(L3,L4,Oops));")


def test_what_contradicts_a_fixed_result_is_refused():
    fit = cogtree.evaluate(DATA, TREE, "BIN")
    with pytest.raises(CogtreeError, match="is for BIN"):
        cogtree.evaluate(DATA, model="BIN+G", fixed=fit)
    with pytest.raises(CogtreeError, match="topology differs"):
        cogtree.evaluate(DATA, "(L0,L1,L2,L3,L4,L5);", fixed=fit)


@pytest.mark.parametrize(
    ("tree", "fixed", "message"),
    [
        (TREE, {}, "lack 'pi_1'"),
        (TREE, {"pi_1": 1.5}, "outside the range"),
        ("(L0,L1,L2,L3,L4,L5);", {"pi_1": 0.5}, "needs a length"),
        (None, None, "no tree"),
    ],
)
def test_incomplete_requests_are_refused(tree, fixed, message):
    with pytest.raises(CogtreeError, match=message):
        cogtree.evaluate(DATA, tree, "BIN", fixed=fixed)
