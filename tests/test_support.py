import dataclasses
from pathlib import Path

import dendropy
import numpy as np
import pytest
from generate import evolved_wordlist, random_tree, randoms, sides, thin_out
from hypothesis import given

import cogtree
from cogtree import CognateMatrix, Word
from cogtree.analyses.sufficiency import forecast_agreement
from cogtree.formats.newick import parse_newick
from cogtree.trees.splits import find_splits
from cogtree.trees.support import count_recurrence, find_consensus


@given(randoms)
def test_support_follows_its_definitions(random):
    tree, *others = (thin_out(random, random_tree(random, 8), 0.15) for _ in range(6))
    names = tree.tip_names
    found = count_recurrence(tree, [find_splits(each, names) for each in others], names)
    assert len(found.felsenstein) == len(tree.splits())
    for node, share in found.felsenstein.items():
        group = frozenset(tree.list_names_below(node))
        assert share == np.mean([group in sides(each) for each in others])
        tips = [{name} for name in names] + [set(names) - {name} for name in names]
        moves = [min(len(group ^ side) for side in [*sides(each), *tips]) for each in others]
        assert found.transfer[node] == pytest.approx(
            1 - np.mean(moves) / (min(len(group), 8 - len(group)) - 1)
        )


@given(randoms)
def test_the_consensus_is_dendropys(random):
    base = random_tree(random, 9)
    trees = [
        thin_out(random, base if random.random() < 0.7 else random_tree(random, 9), 0.2)
        for _ in range(7)
    ]
    theirs = dendropy.TreeList.get(data="".join(map(str, trees)), schema="newick").consensus(0.5)
    ours = find_consensus([find_splits(each, base.tip_names) for each in trees], base.tip_names)
    assert ours.splits() == parse_newick(theirs.as_string("newick")).splits()


def test_a_wandering_language_is_named():
    places = [
        "(((a,x),(b,c)),(d,(e,f)),(g,h));",
        "((a,(b,c)),(d,((e,x),f)),(g,h));",
        "((a,(b,c)),(d,(e,f)),(g,(h,x)));",
    ]
    trees = tuple(map(parse_newick, places))
    support = cogtree.Support(
        tree=trees[0], replicates=trees, resampled="concepts", remarks=(), options={}, input={}
    )
    assert list(support.unstable) == ["x"]


def test_one_concept_is_one_vote_however_many_columns_it_has():
    words = [Word(name, "many", f"{name in 'ab'}{n}") for name in "abcd" for n in range(10)]
    words += [Word(name, f"c{n}", name if n else "same") for name in "abcd" for n in range(30)]
    data = CognateMatrix.from_words(words)
    [branch] = cogtree.bootstrap(data, "(a,b,(c,d));", "BIN", replicates=300).branches
    columns = tuple(cogtree.Concept(str(n), str(n), ("1",)) for n in range(data.binary.shape[1]))
    unmarked = dataclasses.replace(data, concepts=columns, marks_concepts=False)
    by_column = cogtree.bootstrap(unmarked, "(a,b,(c,d));", "BIN", replicates=100)
    assert branch.felsenstein < 0.85 < by_column.branches[0].felsenstein
    assert "resampled columns" in by_column.remarks[0]


@pytest.mark.parametrize("method", ["blend", "ml", "nj"])
def test_clear_data_give_solid_support_and_identical_languages_none(method):
    random = np.random.default_rng(2)
    tree = parse_newick("((a:.05,b:.05):.1,(c:.05,d:.05):.1,(e:0,(f:0,g:0):0):.1);")
    support = cogtree.bootstrap(evolved_wordlist(random, tree, 400), tree, method=method)
    shares = {
        "".join(
            sorted(min(set(b.languages), set("abcdefg") - set(b.languages), key=len))
        ): b.felsenstein
        for b in support.branches
    }
    assert min(shares["ab"], shares["cd"], shares["efg"]) >= 0.95
    assert shares["fg"] == 0
    assert support.samples == 200


def test_the_stopping_rule_and_threads(run):
    printed = run("bootstrap", "--example", "--model", "BIN", "-o", "out", "--threads", 1, "--json")
    assert printed["replicates"] > 200
    assert 0.016 < printed["standard_error"] <= 0.02
    assert len(cogtree.read_trees(Path("out/replicates.nwk"))) == printed["replicates"]
    assert run("bootstrap", "--example", "--model", "BIN", "--threads", 3, "--json") == printed


def test_a_known_curve_is_extrapolated():
    random, sizes = np.random.default_rng(0), np.array([10, 20, 40, 80])
    agreements = (sizes / (sizes + 50))[:, np.newaxis] + random.normal(0, 0.05, (4, 40))
    [point] = forecast_agreement(sizes, agreements, np.array([320]), random)
    assert point.agreement == pytest.approx(320 / 370, abs=0.02)
    assert point.low < 320 / 370 < point.high


def test_agreement_grows_with_the_wordlist(run):
    printed = run("sufficiency", "--example", "--pairs", 10, "--figure", "curve.pdf", "--json")
    points = printed["measured"][::2] + printed["forecast"]
    assert [each["concepts"] for each in points] == [6, 13, 26, 80, 160, 320]
    assert (np.diff([each["agreement"] for each in points]) > 0).all()
    assert Path("curve.pdf").read_bytes().startswith(b"%PDF")
