import itertools
import sys
from pathlib import Path

import dendropy
import lightgbm
import numpy as np
import pytest
from dendropy.calculate.treecompare import symmetric_difference
from generate import evolved_wordlist, random_tree, random_wordlist, randoms, write_wordlist
from hypothesis import given
from shared import reference_rows, wordlist

import cogtree
from cogtree.analyses.difficulty import score_trees
from cogtree.analyses.features import PYTHIA_FEATURES
from cogtree.trees.splits import find_splits


@given(randoms)
def test_the_formula_on_given_trees(random):
    pool = [random_tree(random, 7) for _ in range(4)]
    trees = [pool[index] for index in random.integers(4, size=8)]
    plausible = trees[: random.integers(1, 9)]

    def describe(listed):
        read = dendropy.TreeList.get(data="".join(map(str, listed)), schema="newick")
        apart = [symmetric_difference(*pair) / 8 for pair in itertools.combinations(read, 2)]
        return np.mean(apart or [0]), len({frozenset(each.splits()) for each in listed}) / len(
            listed
        )

    (rf_all, unique_all), (rf_plausible, unique_plausible) = describe(trees), describe(plausible)
    expected = rf_all, rf_plausible, unique_all, unique_plausible, 1 - len(plausible) / 8
    names = pool[0].tip_names
    parts = score_trees(*([find_splits(t, names) for t in each] for each in (trees, plausible)), 7)
    assert parts == pytest.approx(expected)
    assert parts.difficulty == pytest.approx(sum(expected) / 5)


def test_clear_data_are_easy_and_noise_is_hard():
    random = np.random.default_rng(1)
    tree = random_tree(random, 12, (0.1, 0.2))
    clear = evolved_wordlist(random, tree, 200)
    assert cogtree.difficulty(clear).parts == (0, 0, 0.01, 0.01, 0)
    assert cogtree.difficulty(random_wordlist(random, 25, 15), searches=30).difficulty > 0.5
    given = cogtree.difficulty(clear, trees=[tree, tree, tree, random_tree(random, 12)]).parts
    assert given[1:] == pytest.approx((0, 0.5, 1 / 3, 0.25))


@pytest.mark.parametrize("row", reference_rows("difficulty.tsv"), ids=lambda row: row["wordlist"])
def test_pythias_deterministic_features(row):
    features = cogtree.predict_difficulty(wordlist(row["wordlist"])).features
    for name in PYTHIA_FEATURES[:8]:
        assert features[name] == pytest.approx(float(row[name]), rel=1e-4)


def test_the_shipped_predictor_tells_easy_from_hard(run):
    easy = run("difficulty", "--example", "--predict", "--json")
    assert (
        easy["interval"][0]
        <= run("difficulty", "--example", "--json")["difficulty"]
        <= easy["interval"][1]
    )
    hard = cogtree.predict_difficulty(random_wordlist(np.random.default_rng(1), 40, 20))
    assert hard.difficulty > easy["difficulty"] + 0.2


def test_a_foreign_predictor_gets_its_features_by_name(run):
    random = np.random.default_rng(0)
    table = random.random((2000, 10))
    names = list(PYTHIA_FEATURES[::-1])
    dataset = lightgbm.Dataset(table, table[:, names.index("entropy")], feature_name=names)
    text = lightgbm.train({"verbose": -1, "num_threads": 1}, dataset, 60).model_to_string()
    Path("model.txt").write_text(text, newline="\r\n")
    printed = run("difficulty", "--example", "--predictor", "model.txt", "--json")
    assert printed["difficulty"] == pytest.approx(printed["features"]["entropy"], abs=0.01)
    assert printed["interval"] is None
    for content, message in (
        (text[:5000], "not a whole"),
        (text.replace("bollback", "mood"), "mood"),
    ):
        Path("model.txt").write_text(content)
        with pytest.raises(SystemExit, match=message):
            run("difficulty", "--example", "--predictor", "model.txt")


def test_a_missing_extra_names_its_install_command(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    with pytest.raises(SystemExit, match=r"pip install .*\[predict\]"):
        run("difficulty", "--example", "--predict")


def test_training_writes_a_predictor_with_its_errors(run):
    Path("corpus").mkdir()
    for seed in range(4):
        words = random_wordlist(np.random.default_rng(seed), 6 + seed, 25).words
        write_wordlist(
            Path(f"corpus/list{seed}-family{seed % 3}.tsv"),
            [(a, b, f"1{b[1:]}{c}") for a, b, c, _ in words],
        )
    printed = run("train", "corpus", "-o", "model.txt", "--extra", 8, "--json")
    assert (printed["wordlists"], printed["families"]) == (4, 3)
    errors = [abs(each["measured"] - each["predicted"]) for each in printed["predictions"]]
    assert printed["error"] == pytest.approx(np.mean(errors))
    assert run("difficulty", "--example", "--predictor", "model.txt", "--json")["interval"]
