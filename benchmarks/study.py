"""What a finished study's searches would cost in RAxML-NG, estimated from a timed sample."""

import csv
import logging
import random
from collections import defaultdict
from pathlib import Path

import cyclopts
from peers import run_raxml
from table import print_row

import cogtree
from cogtree.data.bitvector import take_subset


def main(corpus: Path, results: Path, /, *, sample: int = 3, most_kappa: int = 3) -> None:
    """Time `sample` of the searches under each model, on one thread in both programs.

    RAxML-NG has no COG or COGs, so its MK search stands for them. Above κ = 3, its GTR takes hours.
    """
    logging.disable()
    with (results / "models.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if int(row["kappa"]) <= most_kappa]
    by_model = defaultdict(list)
    for row in rows:
        by_model[row["model"]].append(row)
    print_row(["Model", "Searches timed", "cogtree (s)", "RAxML-NG (s)", "Ratio"])
    for model, searches in by_model.items():
        ours = theirs = 0.0
        for row in random.Random(model).sample(searches, sample):
            data, kappa = cogtree.read(corpus / f"{row['dataset']}.tsv"), int(row["kappa"])
            ours += cogtree.infer(data, model, kappa=kappa, threads=1).search_seconds
            name = (
                "BIN"
                if model == "BIN"
                else f"MULTI{2**kappa - 1}_{'GTR' if model == 'GTR' else 'MK'}"
            )
            theirs += run_raxml(take_subset(data, kappa), name).process_seconds
        print_row([model, sample, f"{ours:.2f}", f"{theirs:.1f}", theirs / ours])


if __name__ == "__main__":
    cyclopts.run(main)
