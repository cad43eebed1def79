"""Whole-dataset COG and COGs against dense matrix exponentials."""

from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from checks import check_kernels
from generate import LENGTH_RANGES, random_tree, randoms, wordlist_with_kappas
from hypothesis import given, settings
from hypothesis import strategies as st
from plain import whole_log_likelihood
from probes import score_tree
from shared import needs_shared, reference_rows, wordlist

import cogtree
from cogtree import CogtreeError
from cogtree.inference.convert import to_arrays
from cogtree.kernels.topology import make_topology
from cogtree.models.names import ModelName

MODELS = ["COG", "COGs", "COG+G", "COGs+G"]


def choose_parameters(model, rho0=0.05, gamma=1.2, delta=0.7, f=0.4, alpha=0.9):
    optional = {"f": f} if "COGs" in model else {}
    optional |= {"alpha": alpha} if "+G" in model else {}
    return {"rho0": rho0, "gamma": gamma, "delta": delta, **optional}


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("kappa", range(2, 13))
def test_kernel_equals_the_dense_exponential(model, kappa):
    random = np.random.default_rng(kappa)
    data, tree = wordlist_with_kappas(random, 5, [kappa, kappa, 2]), random_tree(random, 5)
    bound, parameters = ModelName.parse(model).bind(data), choose_parameters(model)
    arrays = to_arrays(tree, [language.name for language in data.languages])
    topology = make_topology(*arrays, np.zeros(1, int))
    score = score_tree(bound.make_family(np.float64), topology, bound.locate(parameters))[0]
    assert score == pytest.approx(whole_log_likelihood(data, tree, **parameters), abs=1e-9, rel=0)


@pytest.mark.parametrize("model", MODELS)
@settings(max_examples=20)
@given(
    random=randoms,
    lengths=st.sampled_from(LENGTH_RANGES),
    rho0=st.sampled_from([1e-6, 0.02, 100]),
    gamma=st.sampled_from([-2, 1, 4]),
    delta=st.sampled_from([-3, 0.5, 4]),
    f=st.sampled_from([1e-6, 0.5, 1 - 1e-6]),
    alpha=st.sampled_from([0.02, 1, 1000]),
)
def test_reported_values_stay_accurate_at_the_extremes(
    model, random, lengths, rho0, gamma, delta, f, alpha
):
    data, tree = wordlist_with_kappas(random, 5, [1, 2, 3, 4, 7]), random_tree(random, 5, lengths)
    parameters = choose_parameters(model, rho0, gamma, delta, f, alpha)
    fit = cogtree.evaluate(data, tree, model, fixed=parameters)
    expected = whole_log_likelihood(data, tree, **parameters)
    assert fit.log_likelihood == pytest.approx(expected, abs=1e-9, rel=1e-10)


@pytest.mark.parametrize("model", ["COG", "COGs+G"])
@settings(max_examples=3)
@given(random=randoms)
def test_search_kernels_equal_plain_pruning(model, random):
    data = wordlist_with_kappas(random, 6, random.integers(2, 7, 18))
    parameters = choose_parameters(model)
    check_kernels(
        data, model, parameters, lambda tree: whole_log_likelihood(data, tree, **parameters), random
    )


def test_two_classes_give_the_papers_cog():
    random = np.random.default_rng(1)
    data, tree, odds = wordlist_with_kappas(random, 8, [2] * 30), random_tree(random, 8), 0.2
    whole = cogtree.evaluate(data, tree, "COG", fixed=choose_parameters("COG", odds))
    changes_per_unit = 4 / (1 + odds)
    scaled = cogtree.Tree(
        tree.parents, tree.labels, (None, *np.multiply(tree.lengths[1:], changes_per_unit))
    )
    paper = cogtree.evaluate(data, scaled, "COG", kappa=2, fixed={"pi_1": 0.5, "pi_2": odds})
    assert whole.log_likelihood == pytest.approx(paper.log_likelihood, abs=1e-9, rel=0)


@pytest.mark.parametrize("model", MODELS)
def test_recovers_its_parameters_and_tree(model):
    tree = random_tree(np.random.default_rng(1), 12, (0.02, 0.1))
    parameters = choose_parameters(model)
    truth = cogtree.simulate(model, tree=tree, concepts=5000, parameters=parameters, missing=0.1)
    fit = cogtree.infer(truth.complete, model, starts=1)
    assert fit.tree.splits() == tree.splits()
    assert fit.parameters == pytest.approx(parameters, rel=0.2)
    assert sum(fit.tree.lengths[1:]) == pytest.approx(sum(tree.lengths[1:]), rel=0.1)


def test_the_result_accounts_for_what_the_model_cannot_hold(run):
    data = cogtree.example()
    extra = [cogtree.Word("English", "dog", label) for label in ("x", "y")]
    data = cogtree.CognateMatrix.from_words([*data.words, *extra])
    fit = cogtree.infer(data, "COGs", starts=2)
    assert fit.concepts_left_out == np.count_nonzero(data.kappas == 1) > 0
    assert fit.details["cells_with_more_than_two_classes"] == 1
    assert (
        fit.details["concept_rates"]["dog"]
        > fit.details["by_kappa"][0]["replacement_rate"]
        == pytest.approx(1)
    )
    assert "A synonym lasts" in run("infer", "--example", "--model", "COGs", "--starts", 2)


def test_crossval_scores_bin_on_the_same_concepts():
    data = cogtree.example()
    beside = cogtree.crossval(data, "BIN,COG", splits=2, starts=1)
    alone = cogtree.crossval(data.take_concepts(data.kappas > 1), "BIN", splits=2, starts=1)
    assert beside.models[0] == alone.models[0]
    assert "with one class" in beside.remarks[0]


def test_a_run_too_large_for_the_memory_is_refused(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**5))
    with pytest.raises(CogtreeError, match=r"GB of memory.*Use BIN"):
        cogtree.infer(cogtree.example(), "COG")


@needs_shared
@pytest.mark.parametrize(
    ("entry", "case"),
    [(entry, case) for entry in reference_rows("fixed-whole.json") for case in entry["cases"]],
)
def test_agrees_with_the_reference(entry, case):
    fit = cogtree.evaluate(wordlist(entry["wordlist"]), entry["tree"], case["model"], fixed=case)
    assert fit.log_likelihood == pytest.approx(case["log_likelihood"], abs=1e-6, rel=0)
