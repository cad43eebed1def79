"""How close each method's tree is to Glottolog on real wordlists, and to the truth on simulated."""

import logging
from collections.abc import Sequence
from pathlib import Path

import cyclopts
import numpy as np
from table import print_row
from worlds import BORROWING, PROCESSES, simulate_families

import cogtree
from cogtree.formats.corpus import name_family
from cogtree.inference.extremes import find_saturated

METHODS = {
    "BIN+G": lambda data: cogtree.infer(data, "BIN+G").tree,
    "NJ": lambda data: cogtree.bootstrap(data, method="nj", replicates=2).tree,
    "Blend of classes": lambda data: (
        cogtree.bootstrap(data, ignore_forms=True, replicates=200).tree
    ),
    "Blend": lambda data: cogtree.bootstrap(data, replicates=200).tree,
}
# Drawn at random before any method was tried, and never used to choose one.
HELD_OUT = {
    "afroasiatic",
    "japonic",
    "mongolic",
    "otomanguean",
    "panotacanan",
    "quechuan",
    "tucanoan",
    "utoaztecan",
}


def compare(scores: np.ndarray, units: Sequence[object], rival: int) -> str:
    """The last method's mean lead over a rival, with each unit counting once."""
    differences = scores[:, -1] - scores[:, rival]
    means = [differences[[each == unit for each in units]].mean() for unit in set(units)]
    return f"{np.mean(means):+.3f} ± {np.std(means, ddof=1) / len(means) ** 0.5:.3f}"


def glottolog(wordlists: Path, references: Path, most_languages: int = 110) -> None:
    scores, sizes = {}, {}
    for path in sorted(references.glob("*.nwk")):
        reference, data = cogtree.read_tree(path), cogtree.read(wordlists / f"{path.stem}.tsv")
        varies = data.kappas.max() > 1
        if varies and len(reference.splits()) >= 3 and len(data.languages) <= most_languages:
            scores[path.stem] = [
                cogtree.distance(find(data), reference).gqd for find in METHODS.values()
            ]
            sizes[path.stem] = len(data.languages)
            print_row(
                [path.stem, len(data.languages), *(f"{each:.3f}" for each in scores[path.stem])]
            )
    groups = {
        "10 to 60 languages": [name for name in scores if 10 <= sizes[name] <= 60],
        "All": list(scores),
        "Families used to choose": [name for name in scores if name_family(name) not in HELD_OUT],
        "Families set aside": [name for name in scores if name_family(name) in HELD_OUT],
    }
    print_row(["Wordlists", "Number", *METHODS, "Blend − BIN+G", "Blend − NJ"])
    for title, names in groups.items():
        table, families = np.array([scores[name] for name in names]), list(map(name_family, names))
        means = (f"{each:.3f}" for each in table.mean(axis=0))
        print_row(
            [title, len(names), *means, compare(table, families, 0), compare(table, families, 1)]
        )


def few(wordlists: Path, references: Path) -> None:
    """Maximum likelihood on random samples of each wordlist's languages."""
    models = "BIN", "BIN+G", "BIN+ASC", "BIN+G+ASC"
    paths = sorted(references.glob("*.nwk"))
    sources = [
        (cogtree.read(wordlists / f"{each.stem}.tsv"), cogtree.read_tree(each)) for each in paths
    ]
    print_row(["Languages", "Samples", *models])
    for size in (4, 6, 8, 12, 16):
        random, scores = np.random.default_rng(size), []
        for data, reference in sources:
            rows = np.flatnonzero(np.isin(data.names, reference.tip_names))
            for _ in range(5 * (len(rows) >= size + 2)):
                sample = data.take_languages(random.permutation(rows)[:size]).drop_unattested()
                if sample.count_varying() and reference.unrooted(sample.names).splits():
                    trees = [cogtree.infer(sample, model).tree for model in models]
                    scores.append(
                        [
                            (cogtree.distance(each, reference).gqd, bool(find_saturated(each)))
                            for each in trees
                        ]
                    )
        cells = (f"{gqd:.3f} / {saturated:.0%}" for gqd, saturated in np.mean(scores, axis=0))
        print_row([str(size), str(len(scores)), *cells])


def simulated(number: int = 32) -> None:
    names = "BIN+G", "NJ", "Blend"
    print_row(["Process", "Borrowing", *names, "Blend − BIN+G, GQD", "Blend − BIN+G, RF"])
    for borrowing in (0, BORROWING):
        for process in PROCESSES:
            found = [
                [cogtree.distance(METHODS[name](each.data), each.tree) for name in names]
                for each in simulate_families(process, borrowing, number)
            ]
            gqd, rf = (
                np.array([[getattr(each, key) for each in row] for row in found])
                for key in ("gqd", "rf")
            )
            means = (
                f"{a:.3f} / {b:.3f}" for a, b in zip(gqd.mean(axis=0), rf.mean(axis=0), strict=True)
            )
            print_row(
                [
                    process,
                    str(borrowing),
                    *means,
                    compare(gqd, range(number), 0),
                    compare(rf, range(number), 0),
                ]
            )


if __name__ == "__main__":
    logging.disable()
    app = cyclopts.App()
    app.command(glottolog)
    app.command(few)
    app.command(simulated)
    app()
