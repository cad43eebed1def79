import math

import numpy as np
import pytest
from generate import wordlist_with_kappas

import cogtree


def test_only_fits_to_one_encoding_are_ranked(run):
    data = cogtree.simulate("COG", kappa=3, languages=8, branch_length=0.5, concepts=300)
    data.write("words.tsv")
    result = run("compare", "words.tsv", "--models", "BIN,MK,COG", "--kappa", 3, "--json")
    binary, mk, cog = result["models"]
    assert [each["rank"] for each in (binary, mk, cog)] == [None, 2, 1]
    assert binary["akaike_weight"] is None
    assert mk["akaike_weight"] + cog["akaike_weight"] == pytest.approx(1)
    assert math.log(cog["akaike_weight"] / mk["akaike_weight"]) == pytest.approx(
        mk["delta_aic"] / 2
    )
    assert "different encodings" in result["remarks"][0]
    assert "bitvector columns" in run("compare", "words.tsv", "--models", "MK,COG", "--kappa", 3)


def test_criteria_follow_their_definitions():
    fit = cogtree.infer(cogtree.example(), "BIN")
    deviance, parameters, columns = -2 * fit.log_likelihood, 38, 491
    assert fit.aicc == pytest.approx(
        deviance + 2 * parameters * columns / (columns - parameters - 1)
    )
    assert fit.bic == pytest.approx(deviance + parameters * math.log(columns))


def test_a_tiny_subset_has_no_aicc_and_a_warning():
    data = wordlist_with_kappas(np.random.default_rng(1), 8, [3] * 5)
    comparison = cogtree.compare(data, ["MK", "COG"], kappa=3)
    assert [each.fit.aicc for each in comparison.models] == [None, None]
    assert "only 5 concepts for 8 languages" in comparison.remarks[0]
