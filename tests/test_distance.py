import itertools
import shutil
from pathlib import Path

import dendropy
import numpy as np
import pytest
from dendropy.calculate.treecompare import symmetric_difference
from generate import random_tree, randoms, sides, thin_out
from hypothesis import given
from shared import SHARED, needs_shared, reference_rows

import cogtree
from cogtree import Language
from cogtree.formats.newick import parse_newick

LINEAGES = [
    "fami1234/west1234/lang1111/uppe1234/dial1111",
    "fami1234/west1234/lang1111/uppe1234/dial2222",
    "fami1234/west1234/lang1111/dial3333",
    "fami1234/west1234/lang2222",
    "fami1234/east1234/lang3333",
    "fami1234/east1234/lang4444",
]
CODES = {
    "a": "dial1111",
    "b": "dial2222",
    "c": "dial3333",
    "d": "lang2222",
    "e": "lang3333",
    "f": "LANG3333",
    "g": "east1234",
    "h": "lang4444",
    "lost": "none1234",
    "blank": "",
}
LANGUAGES = [Language(name, name, code) for name, code in CODES.items()]


def list_quartets(tree):
    everyone = set(tree.tip_names)
    return {
        frozenset([frozenset(inside), frozenset(outside)])
        for side in tree.splits()
        for inside in itertools.combinations(side, 2)
        for outside in itertools.combinations(everyone - side, 2)
    }


@given(randoms)
def test_gqd_is_the_count_of_quartets(random):
    tree, reference = (thin_out(random, random_tree(random, tips)) for tips in (9, 11))
    found = cogtree.distance(tree, reference)
    resolved = list_quartets(reference.unrooted(tree.tip_names))
    assert found.resolved_quartets == len(resolved)
    assert found.gqd == (
        pytest.approx(len(resolved - list_quartets(tree)) / len(resolved)) if resolved else None
    )
    assert found.only_in_reference == ("L10", "L9")


@given(randoms)
def test_rf_is_dendropys(random):
    trees = [random_tree(random, 9) for _ in range(2)]
    read = dendropy.TreeList.get(data="".join(map(str, trees)), schema="newick")
    assert cogtree.distance(*trees).rf == symmetric_difference(*read) / 12


@pytest.mark.parametrize("row", reference_rows("gqd.tsv"), ids=lambda row: row["case"])
def test_published_gqd(row):
    assert cogtree.distance(row["tree"], row["reference"]).gqd == pytest.approx(
        float(row["gqd"]), abs=5.1e-4
    )


def test_a_star_has_no_gqd(run):
    Path("tree").write_text("((a,b),(c,d),e);")
    Path("star").write_text("((a,b,c,d),e);")
    assert run("distance", "tree", "star", "--json")["gqd"] is None
    assert "GQD is undefined" in run("distance", "tree", "star")


def test_subgroups_are_found_open_or_contradicted():
    found = cogtree.distance("((a,b),((c,e),d),f,g,h);", "((a,b)AB,(c,d)CD,(f,g)FG,e,h);")
    assert {each.name: each.status for each in found.subgroups} == {
        "AB": "found",
        "CD": "contradicted",
        "FG": "open",
    }


def write_release(folder, *, values):
    folder.mkdir(parents=True)
    paths = {path[: end + 8] for path in LINEAGES for end in range(0, len(path), 9)}
    rows = (f"{p[-8:]},{p[-8:-4].title()},{'lang1111' * ('lang1111/' in p)}\n" for p in paths)
    (folder / "languages.csv").write_text("ID,Name,Language_ID\n" + "".join(rows))
    tree = "((lang1111:1,lang2222:1)west1234:1,(lang3333:1,lang4444:1)east1234:1)fami1234:1"
    (folder / "classification.nex").write_text(
        f"#NEXUS\nBEGIN TREES;\ntree fami1234 = [&R] {tree};\nEND;"
    )
    if values:
        rows = (f"{p[-8:]},classification,{p[:-9]}\n{p[-8:]},level,dialect\n" for p in paths)
        (folder / "values.csv").write_text("Language_ID,Parameter_ID,Value\n" + "".join(rows))


@pytest.mark.parametrize("source", ["clone", "release", "zip", "trees alone", "newick"])
def test_each_source_of_glottolog(tmp_path, source):
    path = tmp_path / "glottolog"
    if source == "clone":
        for lineage in LINEAGES:
            (path / "languoids/tree" / lineage).mkdir(parents=True)
        for folder in list((path / "languoids/tree").rglob("*")):
            (folder / "md.ini").write_text(f"[core]\nname = {folder.name[:4].title()}\n")
    elif source == "newick":
        path = tmp_path / "glottolog.nwk"
        path.write_text(
            "((((dial1111,dial2222)uppe1234,dial3333)lang1111,'Two [lang2222][two]-l-')'West "
            "[west1234]',(lang3333,lang4444)east1234);"
        )
    else:
        write_release(path / "cldf", values=source != "trees alone")
    if source == "zip":
        path = shutil.make_archive(tmp_path / "download", "zip", tmp_path, "glottolog")
    placed = cogtree.read_classification(path).place(LANGUAGES)
    dialects = "a,b,c" if source == "trees alone" else "(a,b),c"
    assert placed.tree.splits() == parse_newick(f"((({dialects}),d),((e,f),g,h));").splits()
    assert placed.unmatched == ("blank", "lost")
    assert "West" in placed.tree.labels


@needs_shared
def test_the_example_within_and_beside_glottolog(run):
    glottolog = SHARED / "data" / "glottolog"
    for name, options in (("free", []), ("held", ["--constraint", glottolog])):
        Path(name).write_text(run("infer", "--example", *options, "--json")["tree"])
    assert 0 < run("distance", "free", glottolog, "--example", "--json")["gqd"] < 0.05
    assert run("distance", "held", glottolog, "--example", "--json")["gqd"] == 0
    with pytest.raises(SystemExit, match="Glottocodes"):
        run("distance", "free", glottolog)


def list_depths(tree):
    return np.take(tree.depths, tree.tips)


@given(randoms)
def test_estimated_roots_are_optimal(random):
    tree = random_tree(random, 7)
    theirs = dendropy.Tree.get(data=str(tree), schema="newick")
    theirs.reroot_at_midpoint()
    midpoint, least = (cogtree.root(tree, method).tree for method in ("midpoint", "variance"))
    assert list_depths(midpoint).max() == pytest.approx(theirs.max_distance_from_root())
    for edge in range(1, len(tree.parents)):
        for share in np.linspace(0.01, 0.99, 4):
            other = dendropy.Tree.get(data=str(tree), schema="newick")
            cut = list(other.preorder_edge_iter())[edge]
            other.reroot_at_edge(cut, cut.length * share, cut.length * (1 - share))
            assert list_depths(least).var() <= np.var(other.calc_node_root_distances()) + 1e-9
    assert least.splits() == tree.splits()
    assert sum(least.lengths[1:]) == pytest.approx(sum(tree.lengths[1:]))


@given(randoms)
def test_an_outgroup_is_one_side_of_the_root(random):
    tree = random_tree(random, 8)
    outgroup = sorted(map(sorted, sides(tree)))[random.integers(10)]
    rooting = cogtree.root(tree, outgroup=outgroup)
    halves = [sorted(rooting.tree.list_names_below(each)) for each in rooting.tree.children[0]]
    assert len(halves) == 2 and outgroup in halves
    assert not rooting.estimated and not rooting.misplaced


def test_support_stays_with_its_branch_and_a_broken_outgroup_is_reported(run):
    Path("tree").write_text("((a,b)90,c,(d,(e,f)70)80);")
    assert run("root", "tree", "--outgroup", "f") == "(f,(e,(d,(c,(a,b)90)80)70));\n"
    assert run("root", "tree", "--outgroup", "a,b,f", "--json")["misplaced"] == ["f"]
    assert "not a group" in run.stderr
    with pytest.raises(SystemExit, match="needs a length"):
        run("root", "tree")
