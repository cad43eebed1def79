import random as shuffling

import numpy as np
import pytest
from generate import all_topologies, evolved_wordlist, random_tree, random_wordlist
from plain import count_changes
from shared import needs_shared, reference_rows, wordlist

import cogtree
from cogtree import CognateMatrix, CogtreeError, Language, Word
from cogtree.formats.newick import parse_newick
from cogtree.inference.convert import to_tree
from cogtree.inference.extremes import drop_unresolved
from cogtree.inference.starts import build_start, pack_informative, pack_states
from cogtree.kernels.start_trees import add_tips
from cogtree.trees.rooting import Place, reroot


def better_peers():
    best = {}
    for row in reference_rows("searches.tsv"):
        if not row["kappa"] and not row["wordlist"].startswith("nexus"):
            key = row["wordlist"], row["model"]
            best[key] = max(best.get(key, -np.inf), float(row["log_likelihood"]))
    return [(*key, score) for key, score in best.items()]


@needs_shared
@pytest.mark.parametrize(("name", "model", "peer"), better_peers())
def test_reaches_the_better_peer(name, model, peer):
    assert cogtree.infer(wordlist(name), model).log_likelihood > peer - 0.1


@pytest.mark.parametrize("model", ["BIN", "BIN+G", "BIN+ASC", "BIN+G+ASC"])
@pytest.mark.parametrize("tips", [4, 5, 6, 7])
def test_finds_what_enumeration_finds(model, tips):
    random = np.random.default_rng(tips)
    data = evolved_wordlist(random, random_tree(random, tips, (0.02, 0.6)), 20)
    topologies = all_topologies([language.name for language in data.languages])
    assert len(topologies) == {4: 3, 5: 15, 6: 105, 7: 945}[tips]
    best = max(cogtree.evaluate(data, tree, model).log_likelihood for tree in topologies)
    assert cogtree.infer(data, model).log_likelihood == pytest.approx(best, abs=0.01)


def test_recovers_a_clear_tree():
    random = np.random.default_rng(1)
    tree = random_tree(random, 30, (0.05, 0.15))
    fit = cogtree.infer(evolved_wordlist(random, tree, 600), "BIN", starts=2)
    assert fit.tree.splits() == tree.splits()


def test_parsimony_starts_follow_the_data_and_random_ones_do_not():
    random = np.random.default_rng(1)
    tree = random_tree(random, 12, (0.05, 0.1))
    data = evolved_wordlist(random, tree, 800)
    names, packed = [each.name for each in data.languages], pack_informative(data)
    parsimonious, arbitrary = (
        to_tree(*build_start(packed, random, 0.1, parsimony=choice), names)
        for choice in (True, False)
    )
    assert parsimonious.splits() == tree.splits()
    assert len(arbitrary.splits() & tree.splits()) < 3


def test_each_tip_of_a_parsimony_start_went_to_a_cheapest_edge():
    random = np.random.default_rng(3)
    data = evolved_wordlist(random, random_tree(random, 12, (0.1, 0.5)), 60)
    order, cells = random.permutation(12), dict(zip(data.names, data.binary, strict=True))
    arrays = add_tips(pack_states(data.binary), 0, order, random.random(12), 0.1)
    built, names = to_tree(*arrays, data.names), [data.names[row] for row in order]
    for step in range(3, 12):
        before, after = (built.unrooted(set(names[:end])) for end in (step, step + 1))
        places = (Place(node, 0.5) for node in range(1, len(before.parents)))
        rivals = (parse_newick(f"({str(reroot(before, p))[:-1]},{names[step]});") for p in places)
        assert count_changes(after, cells) == min(count_changes(each, cells) for each in rivals)


def test_result_ignores_threads_and_row_order():
    data = random_wordlist(np.random.default_rng(1), 25, 30)
    shuffled = CognateMatrix.from_words(shuffling.Random(1).sample(data.words, len(data.words)))
    one, other = cogtree.infer(data, threads=1), cogtree.infer(shuffled, threads=3)
    assert (one.tree, one.log_likelihood) == (other.tree, other.log_likelihood)


def test_result_ignores_the_names_of_languages_concepts_and_classes():
    data = random_wordlist(np.random.default_rng(2), 25, 30)
    names = {each.id: f"X{99 - row}" for row, each in enumerate(data.languages)}
    renamed = CognateMatrix.from_words(
        Word(names[word.language], word.concept[::-1], str(9 - int(word.cognate_class)))
        for word in data.words
    )
    one, other = cogtree.infer(data, starts=1), cogtree.infer(renamed, starts=1)
    assert one.log_likelihood == other.log_likelihood
    assert one.tree.rename_tips(names).splits() == other.tree.splits()


def test_identical_languages_are_sisters():
    words = list(cogtree.example().words)
    twin = [word._replace(language="Twin") for word in words if word.language == "Czech"]
    fit = cogtree.infer(CognateMatrix.from_words(words + twin))
    assert {"Czech", "Twin"} in fit.tree.splits()
    assert "Identical in these data: Czech = Twin." in fit.remarks


def test_a_language_without_data_is_left_out_and_named(caplog):
    data = CognateMatrix.from_words(cogtree.example().words, languages=[Language("x", "Thracian")])
    fit = cogtree.infer(data, "BIN")
    assert fit.languages_left_out == ("Thracian",)
    assert "Thracian" in caplog.text
    assert fit.log_likelihood == cogtree.infer(cogtree.example(), "BIN").log_likelihood


@pytest.mark.parametrize(
    ("languages", "label", "message"),
    [("abc", lambda name: name, "at least four"), ("abcd", lambda name: "1", "no variation")],
)
def test_hopeless_data_is_refused(languages, label, message):
    data = CognateMatrix.from_words(Word(name, "hand", label(name)) for name in languages)
    with pytest.raises(CogtreeError, match=message):
        cogtree.infer(data)


@pytest.mark.parametrize(
    "options", [{"starts": 0}, {"seed": -1}, {"threads": 0}, {"model": "JC"}, {"model": "BIN+I"}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(CogtreeError):
        cogtree.infer(cogtree.example(), **options)


def test_languages_that_share_no_concept_are_refused():
    words = [Word(name, "dog" if name in "abc" else "cat", name) for name in "abcde"]
    with pytest.raises(CogtreeError, match=r"nothing can place them: d, e\."):
        cogtree.infer(CognateMatrix.from_words(words))


def test_the_defaults_join_english_with_german_among_four_distant_languages():
    data = cogtree.example(languages="English,German,French,Irish")
    fit, support = cogtree.infer(data), cogtree.bootstrap(data, replicates=50)
    assert fit.tree.splits() == support.tree.splits() == {frozenset({"French", "Irish"})}
    assert not fit.remarks
    assert min(support.branches[0].by_method.values()) > 0.7


def test_replicates_agree_with_full_searches_where_lengths_are_tiny():
    data = cogtree.example(languages="English,German,French,Irish,Greek")
    support, random = cogtree.bootstrap(data, method="ml", replicates=200), np.random.default_rng(1)
    assert max(support.tree.lengths[1:]) < 0.01
    concepts = len(data.concepts)
    samples = (data.take_concepts(random.integers(concepts, size=concepts)) for _ in range(200))
    found = [cogtree.infer(each, starts=4).tree for each in samples]
    for branch in support.branches:
        sides = {frozenset(branch.languages), frozenset(data.names) - set(branch.languages)}
        share = np.mean([bool(sides & drop_unresolved(each).splits()) for each in found])
        assert branch.felsenstein == pytest.approx(share, abs=0.12)


def test_an_unrelated_language_is_called_saturated():
    words = list(cogtree.example().words)
    alien = [Word("Basque", concept, "own") for concept in {word.concept for word in words}]
    european = [word for word in words if word.language in ("German", "Dutch", "Danish")]
    fit = cogtree.infer(CognateMatrix.from_words(european + alien), "BIN")
    assert fit.tree.lengths[fit.tree.labels.index("Basque")] == 100
    assert any("saturated (leading to Basque)" in remark for remark in fit.remarks)


def test_a_path_in_place_of_data_points_to_read():
    with pytest.raises(CogtreeError, match=r"cogtree\.read"):
        cogtree.infer("wordlist.tsv")
