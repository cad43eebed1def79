import numpy as np
import pytest
from plain import binary_log_likelihood

import cogtree
from cogtree import CognateMatrix, CogtreeError, Word


def test_equals_splitting_by_hand():
    data = cogtree.example()
    (result,) = cogtree.crossval(data, "BIN", splits=2, seed=4).models
    training = np.random.default_rng(4).permutation(80) < 48
    train, test = data.take_concepts(training), data.take_concepts(~training)
    fit = cogtree.infer(train, "BIN")
    held_out = binary_log_likelihood(test, fit.tree, fit.parameters["pi_1"])
    per_train, per_test = fit.log_likelihood / train.kappas.sum(), held_out / test.kappas.sum()
    assert result.test_log_likelihoods[0] == pytest.approx(held_out / 32, rel=1e-3)
    assert result.relative_errors[0] == pytest.approx((per_test - per_train) / per_train, abs=1e-3)
    assert result.relative_error_se == pytest.approx(abs(np.diff(result.relative_errors)[0]) / 2)


def test_splits_depend_on_neither_the_other_models_nor_the_threads(run):
    both = run("crossval", "--example", "--models", "BIN+G,BIN", "--starts", 2, "--json")
    alone = run("crossval", "--example", "--models", "BIN", "--starts", 2, "--threads", 1, "--json")
    assert both["models"][1] == alone["models"][0]


def test_the_true_model_predicts_best():
    data = cogtree.simulate("COG", kappa=3, languages=8, branch_length=0.3).complete
    result = cogtree.crossval(data, "BIN,MK,COG", kappa=3, splits=3, starts=2)
    assert max(result.models, key=lambda each: each.test_log_likelihood).model == "COG"


@pytest.mark.parametrize("model", ["BIN", "BIN+ASC"])
def test_a_language_without_training_data_is_left_out(model):
    words = [*cogtree.example().words, Word("Rare", "dog", "own")]
    (result,) = cogtree.crossval(CognateMatrix.from_words(words), model, starts=1).models
    assert max(map(abs, result.relative_errors)) < 0.5


def test_a_small_subset_is_refused_with_the_alternatives():
    with pytest.raises(CogtreeError, match=r"each side needs 10.*--kappa 4"):
        cogtree.crossval(cogtree.example(), "MK", kappa=3)
