import itertools
import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from Bio import SeqIO
from generate import random_wordlist, randoms
from hypothesis import given
from scipy.stats import entropy
from shared import SHARED, needs_shared, reference_rows, wordlist

import cogtree
from cogtree import CognateMatrix, Word
from cogtree.analyses import treelikeness
from cogtree.data.overlap import share_cognates


@pytest.mark.parametrize(
    "row", reference_rows("properties.tsv")[::3], ids=lambda row: row["wordlist"]
)
def test_properties_match_the_reference(row):
    found = cogtree.inspect(wordlist(row["wordlist"]))
    for key in ("languages", "concepts", "binary_columns", "entropy_bits"):
        assert getattr(found, key) == pytest.approx(float(row[key]), abs=1e-3)
    assert [found.kappa_subsets.get(k, 0) for k in range(1, 7)] == [
        int(row[f"kappa_{k}"]) for k in range(1, 7)
    ]
    assert [found.nu_counts.get(nu, 0) for nu in range(3)] == [
        int(row[f"nu_{nu}"]) for nu in range(3)
    ]


@given(randoms)
def test_shares_and_quartet_scores_follow_their_definitions(random):
    data = random_wordlist(random, 6, 12, synonyms=0.5)

    def share(one, other):
        cells = [(data.cell(one, each.id), data.cell(other, each.id)) for each in data.concepts]
        return np.mean([bool(a & b) for a, b in cells if a and b])

    apart = {pair: 1 - share(*pair) for pair in itertools.combinations(data.names, 2)}
    assert 1 - share_cognates(data)[np.triu_indices(6, 1)] == pytest.approx(list(apart.values()))
    deltas, residuals = {name: [] for name in data.names}, {name: [] for name in data.names}
    for a, b, c, d in itertools.combinations(data.names, 4):
        low, mid, high = sorted(
            [apart[a, b] + apart[c, d], apart[a, c] + apart[b, d], apart[a, d] + apart[b, c]]
        )
        for name in (a, b, c, d):
            deltas[name].append((high - mid) / (high - low) if high - low > 1e-9 else 0)
            residuals[name].append(((high - mid) / np.mean(list(apart.values()))) ** 2)
    for each in cogtree.inspect(data).by_language:
        assert each.delta == pytest.approx(np.mean(deltas[each.name]))
        assert each.q_residual == pytest.approx(np.mean(residuals[each.name]))


def test_a_sample_of_quartets_stands_for_them_all(monkeypatch):
    distances = 1 - share_cognates(cogtree.example())
    monkeypatch.setattr(treelikeness, "MOST_QUARTETS", 4000)
    sampled = treelikeness.score_quartets(distances).delta
    monkeypatch.undo()
    exact = treelikeness.score_quartets(distances).delta
    assert 0 < abs(sampled - exact).max() < 0.04


def test_gaps_twins_and_unseen_states_are_listed():
    cells = {"a": "1111", "b": "1111", "c": "22..", "d": "..21", "e": "3121"}
    words = [
        Word(name, f"c{at}", label)
        for name, row in cells.items()
        for at, label in enumerate(row)
        if label != "."
    ]
    found = cogtree.inspect(CognateMatrix.from_words(words))
    assert found.identical_languages == (["a", "b"],)
    assert found.thin_pairs == (("c", "d", 0),)
    assert [each.coverage for each in found.by_language] == [1, 1, 0.5, 0.5, 1]
    assert {each.bits: each.cells for each in found.symbols[2]} == {"01": 3, "10": 5, "11": 0}
    assert found.concepts_per_language[2] == 2 / 5


@needs_shared
def test_dna_entropy(run):
    for path in sorted((SHARED / "data" / "treebase").iterdir())[::25]:
        columns = zip(*(str(each.seq).upper() for each in SeqIO.parse(path, "fasta")), strict=True)
        counted = (Counter(base for base in column if base in "ACGT") for column in columns)
        expected = sum(entropy(list(each.values()), base=2) for each in counted if each)
        assert run("inspect", path, "--json")["entropy_bits"] == pytest.approx(expected)


def test_dna_with_ambiguous_bases_is_never_read_as_cognates(run):
    Path("dna.fasta").write_text(f">a\n{'ACGT' * 5}R\n>b\n{'ACGT' * 5}a\n>c\n{'ACGT' * 5}C\n")
    assert run("inspect", "dna.fasta", "--json")["entropy_bits"] == 1
    with pytest.raises(SystemExit, match="looks like DNA"):
        run("infer", "dna.fasta")


def test_the_command_gives_tables_json_and_a_figure(run):
    assert "States never seen" in run("inspect", "--example", "--figure", "data.svg")
    assert ">Icelandic<" in Path("data.svg").read_text(encoding="utf-8")
    with pytest.raises(SystemExit, match="exists"):
        run("inspect", "--example", "--figure", "data.svg")
    Path("m.phy").write_text("3 2\na 10\nb 01\nc 1?\n")
    printed = run("inspect", "m.phy", "--json")
    assert (printed["concepts"], printed["kappa_subsets"], printed["delta"]) == (None, {}, None)
    assert printed["entropy_bits"] == pytest.approx(math.log2(3) - 2 / 3 + 1)
