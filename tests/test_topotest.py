import re
import shutil
import subprocess
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pytest
from generate import all_topologies, random_tree, random_wordlist, randoms, sides, thin_out
from hypothesis import given
from shared import needs_shared, wordlist

import cogtree
from cogtree.analyses.rell import judge_trees
from cogtree.formats.newick import parse_newick

RIVALS = [
    "((English,(Dutch,German)),Swedish,French);",
    "((German,(Dutch,English)),Swedish,French);",
    "((Russian,Bulgarian),(Czech,Polish),Latvian);",
    "((Italian,Romanian),French,Spanish,Portuguese,Greek);",
    "((Danish,Swedish),Icelandic,German,English);",
]


def test_two_trees_follow_the_normal_approximation():
    random = np.random.default_rng(0)
    differences = random.normal(size=400)
    differences = (differences - differences.mean()) / differences.std() - 1.2 / 20
    best, worse = judge_trees(np.array([np.zeros(400), differences]), 20_000, random)
    for value in worse[:6]:
        assert value == pytest.approx(NormalDist().cdf(-1.2), abs=0.015)
    assert (best.sh, best.rell) == (1, pytest.approx(1 - worse.rell))


def test_trees_that_tie_share_their_verdict():
    random = np.random.default_rng(0)
    scores = random.normal(size=200)
    first, twin, bad = judge_trees(np.array([scores, scores + 1e-7, scores - 1]), 1000, random)
    assert first.plausible and twin.plausible and not bad.plausible
    assert first.rell == twin.rell == 0.5


@pytest.mark.skipif(not shutil.which("iqtree2"), reason="needs IQ-TREE")
def test_columns_give_iqtrees_values(run):
    cogtree.convert(cogtree.example(), "m.phy")
    data = cogtree.read("m.phy")
    trees = [cogtree.infer(data, "BIN", constraint=each).tree for each in RIVALS]
    trees = list({frozenset(each.splits()): each for each in trees}.values())
    Path("trees.nwk").write_text("".join(f"{each}\n" for each in trees))
    options = "-s m.phy -st BIN -m GTR2+FO -z trees.nwk -te trees.nwk -zb 10000 -zw -au -seed 1"
    subprocess.run(["iqtree2", *options.split()], capture_output=True, check=True)
    table = Path("m.phy.iqtree").read_text().split("USER TREES")[1].split("deltaL  :")[0]
    rows = [re.sub(r" [+-](?= |$)", "", line).split() for line in table.splitlines()]
    theirs = [list(map(float, row[1:])) for row in rows if row and row[0].isdecimal()]
    printed = run(
        "topotest", "m.phy", "--trees", "trees.nwk", "--only-given", "--model", "BIN", "--json"
    )
    assert len(theirs) == len(printed["trees"]) > 3
    keys = "rell", "kh", "sh", "weighted_kh", "weighted_sh", "elw", "au"
    for ours, (score, _, *values) in zip(printed["trees"], theirs, strict=True):
        assert ours["log_likelihood"] == pytest.approx(score, abs=0.05)
        assert [ours[key] for key in keys] == pytest.approx(values, abs=0.04)


def test_a_false_group_is_rejected_and_a_true_one_is_not(run):
    groups = "--group", "English,French", "--group", "irish,welsh"
    best, false, true = run("topotest", "--example", *groups, "--json")["trees"]
    assert false["rejected"] and false["behind"] > 20
    assert {"English", "French"} in sides(parse_newick(false["tree"]))
    assert not true["rejected"] and true["behind"] == pytest.approx(best["behind"], abs=0.01)
    assert "rejects, at 5%: English,French." in run("topotest", "--example", *groups)


@given(randoms)
def test_a_search_keeps_its_constraint(random):
    data = random_wordlist(random, 12, 20)
    kept = {f"L{tip}" for tip in random.permutation(12)[: random.integers(6, 13)]}
    constraint = thin_out(random, random_tree(random, 12).unrooted(kept), 0.3)
    if constraint.splits():
        fit = cogtree.infer(data, "BIN", constraint=constraint, starts=4)
        assert constraint.splits() <= fit.tree.unrooted(kept).splits()


@pytest.mark.parametrize("seed", range(3))
def test_a_constrained_search_finds_the_best_allowed_tree(seed):
    data = random_wordlist(np.random.default_rng(seed), 6, 30)
    constraint = parse_newick("((L0,L1),L2,L3,L4);")
    trees = map(parse_newick, (text.replace("'", "") for text in all_topologies(data.names)))
    allowed = [
        each
        for each in trees
        if constraint.splits() <= each.unrooted(constraint.tip_names).splits()
    ]
    best = max(cogtree.evaluate(data, each, "BIN").log_likelihood for each in allowed)
    assert cogtree.infer(data, "BIN", constraint=constraint).log_likelihood == pytest.approx(
        best, abs=0.02
    )


@pytest.mark.parametrize(
    ("constraint", "message"),
    [
        ("(English,French,Irish);", "rules out no tree"),
        ("((English,Frenchh),Irish,Welsh);", "Frenchh"),
    ],
)
def test_a_faulty_constraint_is_explained(run, constraint, message):
    with pytest.raises(SystemExit, match=message):
        run("infer", "--example", "--constraint", constraint)


@needs_shared
def test_a_group_of_the_best_tree_is_never_rejected():
    data = wordlist("dravlex-dravidian")
    group = cogtree.require_group(data, "Kurukh,Malto,Brahui")
    assert [each.verdict.au for each in cogtree.topotest(data, group, starts=4).trees] == [1, 1]
