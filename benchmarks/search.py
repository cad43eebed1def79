"""Time cogtree's search beside its peers', and print the ratios with the log-likelihoods."""

import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

import cyclopts
from peers import Timing, run_iqtree, run_raxml, run_timed

import cogtree

PEERS = {"IQ-TREE": run_iqtree, "RAxML-NG": run_raxml}


def run_cogtree(path: Path, model: str, threads: int) -> Timing:
    options = ["--model", model, "--threads", str(threads), "--json"]
    output, elapsed = run_timed([sys.executable, "-m", "cogtree", "infer", str(path), *options])
    result = json.loads(output)
    return Timing(result["log_likelihood"], result["search_seconds"], elapsed)


def main(wordlists: list[Path], /, *, models: str = "BIN,BIN+G") -> None:
    """Print a Markdown table for each model. A peer that is not on PATH is left out.

    A ratio is the peer's time over ours, and a lead is our log-likelihood minus the peer's.
    """
    own = {}
    for model in models.split(","):
        run_cogtree(wordlists[0], model, threads=1)  # fills the kernel cache
        own[model] = {
            path: [run_cogtree(path, model, threads) for threads in (1, 2)] for path in wordlists
        }
    for model, timings in own.items():
        print(f"\n{model}\n", flush=True)
        print_table(model, timings)


def print_table(model: str, own: dict[Path, list[Timing]]) -> None:
    ratios = defaultdict(list)
    for index, (path, (ours, parallel)) in enumerate(own.items()):
        data = cogtree.read(path)
        row: dict[str, float | str] = {
            "Wordlist": path.stem,
            "Languages": str(len(data.languages)),
            "Log-likelihood": f"{ours.log_likelihood:.2f}",
            "Search (s)": f"{ours.search_seconds:.3f}",
            "Two threads": ours.search_seconds / parallel.search_seconds,
        }
        for name, run in PEERS.items():
            if peer := run(data, model):
                row[f"{name} (s)"] = f"{peer.process_seconds:.1f}"
                row[f"{name} lead"] = f"{ours.log_likelihood - peer.log_likelihood:+z.2f}"
                row[f"{name} search"] = peer.search_seconds / ours.search_seconds
                row[f"{name} process"] = peer.process_seconds / ours.process_seconds
        if index == 0:
            print_row(list(row))
            print_row(["---"] * len(row))
        print_row(list(row.values()))
        for name, value in row.items():
            if isinstance(value, float):
                ratios[name].append(value)
    means = [geometric_mean(ratios[name]) if name in ratios else "" for name in row]
    print_row(["Geometric mean", *means[1:]])


def print_row(cells: list[float | str]) -> None:
    shown = (
        cell if isinstance(cell, str) else f"{cell:.{2 if cell < 10 else 0}f}×" for cell in cells
    )
    print("|", " | ".join(shown), "|", flush=True)


if __name__ == "__main__":
    cyclopts.run(main)
