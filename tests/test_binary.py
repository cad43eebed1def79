"""BIN's kernels against plain pruning and against RAxML-NG."""

import numpy as np
import pytest
from checks import check_kernels
from generate import LENGTH_RANGES, evolved_wordlist, random_tree, random_wordlist, randoms
from hypothesis import given
from hypothesis import strategies as st
from plain import binary_log_likelihood
from shared import needs_shared, reference_rows, wordlist

import cogtree

MODELS = ["BIN", "BIN+G", "BIN+ASC", "BIN+G+ASC"]


def plain_scorer(model, data, pi_1, alpha):
    alpha = alpha if "+G" in model else None
    return lambda tree: binary_log_likelihood(data, tree, pi_1, alpha, "ASC" in model)


@pytest.mark.parametrize("model", MODELS)
@given(
    random=randoms,
    tips=st.integers(4, 12),
    lengths=st.sampled_from(LENGTH_RANGES),
    pi_1=st.sampled_from([1e-4, 0.03, 0.3, 0.5, 0.999]),
    alpha=st.sampled_from([0.02, 0.7, 5, 1000]),
)
def test_likelihood_equals_plain_pruning(model, random, tips, lengths, pi_1, alpha):
    data, tree = random_wordlist(random, tips, 12), random_tree(random, tips, lengths)
    fit = cogtree.evaluate(data, tree, model, fixed={"pi_1": pi_1, "alpha": alpha})
    assert fit.log_likelihood == pytest.approx(
        plain_scorer(model, data, pi_1, alpha)(tree), abs=1e-6
    )


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("ladder", [False, True])
def test_two_thousand_tips(model, ladder):
    random = np.random.default_rng(1)
    tree = random_tree(random, 2000, (1e-4, 0.05), ladder)
    data = evolved_wordlist(random, tree, 3)
    fit = cogtree.evaluate(data, tree, model, fixed={"pi_1": 0.05, "alpha": 0.5})
    assert fit.log_likelihood == pytest.approx(plain_scorer(model, data, 0.05, 0.5)(tree), abs=1e-6)


@pytest.mark.parametrize("model", MODELS)
@given(random=randoms)
def test_search_kernels_equal_plain_pruning(model, random):
    data = random_wordlist(random, 8, 15)
    parameters = {"pi_1": 0.3, "alpha": 0.8}
    check_kernels(data, model, parameters, plain_scorer(model, data, **parameters), random)


@pytest.mark.parametrize("model", MODELS)
def test_fit_is_a_maximum_of_the_plain_likelihood(model):
    from scipy.optimize import minimize

    random = np.random.default_rng(3)
    tree = random_tree(random, 5, (0.1, 0.5))
    data = evolved_wordlist(random, tree, 25)
    fit = cogtree.evaluate(data, tree, model)
    alpha = fit.parameters.get("alpha")

    def loss(point):
        moved = cogtree.Tree(fit.tree.parents, fit.tree.labels, (None, *point[1:]))
        return -plain_scorer(model, data, point[0], alpha)(moved)

    start = [fit.parameters["pi_1"], *fit.tree.lengths[1:]]
    bounds = [(1e-4, 0.99)] + [(1e-6, 100)] * 7
    assert -loss(start) == pytest.approx(fit.log_likelihood, abs=1e-6)
    assert loss(start) - minimize(loss, start, bounds=bounds, options={"maxiter": 8}).fun < 2e-3


@needs_shared
@pytest.mark.parametrize(("model", "tolerance"), [("BIN", 1e-6), ("BIN+G", 1e-4)])
@pytest.mark.parametrize("entry", reference_rows("fixed.json"), ids=lambda each: each["wordlist"])
def test_agrees_with_raxml(entry, model, tolerance):
    (case,) = (each for each in entry["cases"] if each["model"] == model)
    fixed = {"pi_1": case["frequencies"][1], "alpha": case.get("alpha")}
    fit = cogtree.evaluate(wordlist(entry["wordlist"]), entry["tree"], model, fixed=fixed)
    assert fit.log_likelihood == pytest.approx(case["log_likelihood"], abs=tolerance, rel=0)
