"""The paper's models against plain pruning, RAxML-NG and the paper's tables."""

import mpmath
import numba
import numpy as np
import pytest
from checks import check_kernels
from generate import LENGTH_RANGES, random_tree, randoms, wordlist_with_kappas
from hypothesis import given, settings
from hypothesis import strategies as st
from plain import bitvector_log_likelihood, paper_model, transition_matrix
from shared import SHARED, needs_shared, reference_rows, wordlist

import cogtree
from cogtree import CogtreeError
from cogtree.data.bitvector import SYMBOLS, count_kappas, encode_bitvectors, take_subset
from cogtree.inference.convert import to_arrays, to_tree
from cogtree.kernels.fit import fill_gradient
from cogtree.kernels.primitives import configure
from cogtree.kernels.quasi_newton import make_ascent
from cogtree.kernels.topology import forget_partials, log_likelihood, make_topology
from cogtree.models.names import ModelName
from cogtree.models.tying import Tying

MODELS = ["MK", "GTR", "COGs", "COG"]


def random_parameters(random, model, kappa, at_bounds=False):
    tying = Tying(model, kappa)
    coordinates = random.normal(size=len(tying.names))
    if at_bounds:
        coordinates = np.choose(
            random.integers(3, size=len(coordinates)), [*tying.bounds, coordinates]
        )
    return tying.name_estimates(coordinates)


def test_the_plain_matrix_exponential_keeps_tiny_entries():
    generator, _ = paper_model("COG", 3, random_parameters(np.random.default_rng(1), "COG", 3))
    for length in (1e-6, 0.3, 100):
        with mpmath.workdps(60):
            precise = np.array(mpmath.expm(mpmath.matrix(generator * length)).tolist(), float)
        np.testing.assert_allclose(transition_matrix(generator, length), precise, rtol=1e-10)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("kappa", range(2, 7))
@settings(max_examples=10)
@given(random=randoms, lengths=st.sampled_from(LENGTH_RANGES), at_bounds=st.booleans())
def test_likelihood_equals_plain_pruning(model, kappa, random, lengths, at_bounds):
    data, tree = wordlist_with_kappas(random, 6, [kappa] * 5), random_tree(random, 6, lengths)
    parameters = random_parameters(random, model, kappa, at_bounds)
    fit = cogtree.evaluate(data, tree, model, kappa=kappa, fixed=parameters)
    expected = bitvector_log_likelihood(data, tree, model, kappa, parameters)
    assert fit.log_likelihood == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("kappa", [3, 4])
@settings(max_examples=5)
@given(random=randoms)
def test_search_kernels_equal_plain_pruning(model, kappa, random):
    data = wordlist_with_kappas(random, 7, [kappa] * 19)
    parameters = random_parameters(random, model, kappa)

    def plain(tree):
        return bitvector_log_likelihood(data, tree, model, kappa, parameters)

    check_kernels(data, model, parameters, plain, random, kappa)


@numba.njit
def take_gradient(family, tree, ascent):
    configure(family, ascent.point)
    forget_partials(tree)
    fill_gradient(family, tree, ascent, tree.lengths, log_likelihood(family, tree))


@pytest.mark.parametrize("model", ["GTR", "COGs", "COG"])
def test_gradient_equals_differences_of_the_plain_likelihood(model):
    random = np.random.default_rng(2)
    data = wordlist_with_kappas(random, 5, [3] * 12)
    bound, names = ModelName.parse(model, 3).bind(data), [each.name for each in data.languages]
    back, lengths = to_arrays(random_tree(random, 5), names)
    point = np.append(bound.locate(random_parameters(random, model, 3)), 0.0)
    ascent = make_ascent(point, point, point)
    take_gradient(bound.make_family(float), make_topology(back, lengths, np.zeros(1, int)), ascent)

    def plain(at):
        tree = to_tree(back, lengths * np.exp(at[-1]), names)
        return bitvector_log_likelihood(data, tree, model, 3, bound.name_estimates(at[:-1]))

    steps = 1e-5 * np.eye(len(point))
    expected = [(plain(point + step) - plain(point - step)) / 2e-5 for step in steps]
    np.testing.assert_allclose(ascent.gradient, expected, atol=1e-5)


@pytest.mark.parametrize(
    ("model", "kappa", "message"),
    [
        ("MK", None, r"needs --kappa.*--kappa 3 \(2 concepts\)"),
        ("GTR", 4, r"No concept has 4 classes.*--kappa 2 \(1 concept\)"),
        ("COG", 7, "goes from 2 to 6"),
        ("MK+G", 3, "no model"),
    ],
)
def test_refusals_say_what_the_data_offer(model, kappa, message):
    data = wordlist_with_kappas(np.random.default_rng(1), 5, [2, 3, 3, 7])
    with pytest.raises(CogtreeError, match=message):
        cogtree.infer(data, model, kappa=kappa)


@needs_shared
def test_data_without_synonyms_put_an_estimate_on_its_bound():
    fit = cogtree.infer(wordlist("chaconbaniwa-arawakan"), "COGs", kappa=3)
    assert "pi_2" in fit.on_bound
    assert fit.details["unobserved"] == ["011", "101", "110", "111"]
    again = cogtree.evaluate(wordlist("chaconbaniwa-arawakan"), fixed=fit)
    assert again.log_likelihood == pytest.approx(fit.log_likelihood, abs=1e-6)


@needs_shared
@pytest.mark.parametrize("kappa", [3, 6])
def test_encoding_equals_the_published_one(kappa):
    subset = take_subset(wordlist("liusinitic-sinotibetan"), kappa)
    path = SHARED / "data/phylip/liusinitic-sinotibetan" / f"bv_part_{kappa}.phy"
    rows = dict(line.split(None, 1) for line in path.read_text().splitlines()[1:20])
    published = [rows[language.name].replace(" ", "") for language in subset.languages]
    ours = np.array(list(SYMBOLS + "-"))[encode_bitvectors(subset)]
    assert sorted(map(tuple, ours.T)) == sorted(zip(*published, strict=True))


@needs_shared
@pytest.mark.parametrize("row", reference_rows("properties.tsv"), ids=lambda row: row["wordlist"])
def test_subset_sizes(row):
    sizes = count_kappas(wordlist(row["wordlist"]))
    assert [sizes.get(k, 0) for k in range(1, 7)] == [int(row[f"kappa_{k}"]) for k in range(1, 7)]


@needs_shared
@pytest.mark.parametrize(
    ("entry", "case"),
    [
        (entry, case)
        for entry in reference_rows("fixed.json")
        for case in entry["cases"]
        if case["kappa"]
    ],
)
def test_agrees_with_raxml(entry, case):
    fixed = {f"pi_{nu}": value for nu, value in enumerate(case.get("frequencies_by_nu", ()), 1)}
    fixed |= {f"lambda_{nu}": value for nu, value in enumerate(case.get("rates_by_nu", ()), 1)}
    fixed |= zip(
        ("lambda_0", "lambda_plus"), case.get("rates_lambda0_lambdaplus", ()), strict=False
    )
    data = wordlist(entry["wordlist"])
    fit = cogtree.evaluate(data, entry["tree"], case["model"], kappa=case["kappa"], fixed=fixed)
    assert fit.log_likelihood == pytest.approx(case["log_likelihood"], abs=1e-6, rel=0)


@needs_shared
@pytest.mark.parametrize(
    "row", reference_rows("table2.tsv"), ids=lambda row: "-".join(list(row.values())[:3])
)
def test_reaches_the_papers_table_2(row):
    fit = cogtree.infer(wordlist(row["wordlist"]), row["model"], kappa=int(row["kappa"]))
    implied = float(row["best_known_with_zero_lambda0"] or row["log_likelihood"])
    assert fit.log_likelihood >= implied - 0.5
    assert row["model"] != "MK" or fit.log_likelihood <= implied + 0.5
    assert fit.free_parameters == int(row["free_parameters"])
