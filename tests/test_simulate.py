from pathlib import Path

import numpy as np
import pytest
from generate import random_tree

import cogtree
from cogtree import CogtreeError

TREE = random_tree(np.random.default_rng(1), 12, (0.1, 0.4))


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("BIN", {"classes": 40, "concepts": 400}),
        ("BIN+G", {"classes": 40, "concepts": 400}),
        ("MK", {"kappa": 4}),
        ("COGs", {"kappa": 3}),
        ("COG", {"kappa": 3, "parameters": {"pi_2": 0.1, "pi_3": 0.05, "lambda_2": 2.0}}),
        ("GTR", {"kappa": 2, "parameters": {"pi_11": 0.3}}),
    ],
)
def test_a_model_recovers_its_parameters_and_tree(model, options):
    truth = cogtree.simulate(model, tree=TREE, missing=0.1, **{"concepts": 8000} | options)
    fit = cogtree.infer(truth.complete, model, kappa=options.get("kappa"), starts=2)
    assert fit.tree.splits() == TREE.splits()
    assert sum(fit.tree.lengths[1:]) == pytest.approx(sum(TREE.lengths[1:]), rel=0.05)
    # GTR's rates are known only up to a common factor.
    factor = fit.parameters.get("lambda_01_10", 1) / truth.parameters.get("lambda_01_10", 1)
    found = {k: v / factor if "lambda" in k else v for k, v in fit.parameters.items()}
    assert found == pytest.approx(truth.parameters, rel=0.12)


def test_the_correction_recovers_what_a_wordlist_hides():
    options = {"classes": 200, "concepts": 150, "parameters": {"pi_1": 0.05}}
    data = cogtree.simulate("BIN+ASC", languages=10, branch_length=0.02, **options).data
    corrected, plain = (cogtree.infer(data, m).parameters["pi_1"] for m in ("BIN+ASC", "BIN"))
    assert corrected == pytest.approx(0.05, rel=0.2)
    assert plain > 0.15


def test_borrowing_makes_distant_languages_alike():
    def agreement(borrowing):
        tree = "((a:1,b:1):3,(c:1,d:1):3);"
        rows = cogtree.simulate(
            "MK", kappa=6, tree=tree, concepts=2000, borrowing=borrowing
        ).complete
        return (rows.binary[0] == rows.binary[3]).reshape(-1, 6).all(axis=1).mean()

    assert agreement(0) < 0.03 < 0.08 < agreement(0.5)


def test_the_files_hold_the_data_and_the_tree(run):
    run("simulate", "-o", "words.tsv", "--model", "COG", "--kappa", 3, "--missing", 0.3)
    truth = cogtree.simulate("COG", kappa=3, missing=0.3)
    data = cogtree.read("words.tsv")
    assert np.array_equal(data.binary, truth.data.binary)
    assert (data.cell_sizes == 0).mean() == pytest.approx(0.3, abs=0.03)
    assert cogtree.read_tree("words.true.nwk").splits() == truth.tree.splits()
    with pytest.raises(SystemExit, match="exists"):
        run("simulate", "-o", "words.tsv")


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    cogtree.simulate(tree="('=1+1':1,b:1,c:1);", concepts=1).write(tmp_path / "words.tsv")
    assert "\t=" not in Path(tmp_path / "words.tsv").read_text()
    assert cogtree.read(tmp_path / "words.tsv").languages[0].name == "=1+1"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "MK"}, "give --kappa"),
        ({"parameters": {"alpha": 1}}, "no parameter alpha"),
        ({"parameters": {"pi_1": 2}}, "outside the range"),
        ({"tree": "(a,b,c);"}, "needs a length"),
        ({"missing": 30}, "missing share"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(CogtreeError, match=message):
        cogtree.simulate(**options)
