"""Time cogtree's search beside its peers', and print the ratios with the log-likelihoods."""

import functools
import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean, median

import cyclopts
from peers import Timing, run_iqtree, run_raxml, run_timed
from table import print_row

import cogtree
from cogtree.data.bitvector import take_subset

PEERS = {"IQ-TREE": run_iqtree, "RAxML-NG": run_raxml}


def main(
    wordlists: list[Path],
    /,
    *,
    models: str = "BIN,BIN+G",
    kappa: int | None = None,
    two_threads: bool = True,
) -> None:
    """Print a Markdown table for each model. A peer that is not on PATH is left out.

    A ratio is the peer's time over ours, and a lead is our log-likelihood minus the peer's.
    The peers have no COG or COGs: those run against MK on a subset, and BIN on a whole wordlist.
    """
    own = {}
    for model in models.split(","):
        run_cogtree(wordlists[0], model, kappa, threads=1)  # fills the kernel cache
        own[model] = {
            path: [
                time_cogtree(path, model, kappa, threads) for threads in (1, 2)[: 1 + two_threads]
            ]
            for path in wordlists
        }
    for model, timings in own.items():
        print(f"\n{model}{f', κ = {kappa}' if kappa else ''}\n", flush=True)
        print_table(model, kappa, timings)


def time_cogtree(path: Path, model: str, kappa: int | None, threads: int) -> Timing:
    """A search of under a second is easily disturbed, so it counts as the median of three."""
    runs = [run_cogtree(path, model, kappa, threads)]
    if runs[0].search_seconds < 1:
        runs += [run_cogtree(path, model, kappa, threads) for _ in range(2)]
    return Timing(*map(median, zip(*runs, strict=True)))


def run_cogtree(path: Path, model: str, kappa: int | None, threads: int) -> Timing:
    options = f"--model {model} --threads {threads} --json" + f" --kappa {kappa}" * bool(kappa)
    command = [sys.executable, "-m", "cogtree", "infer", str(path), *options.split()]
    output, elapsed = run_timed(command)
    result = json.loads(output)
    return Timing(result["log_likelihood"], result["search_seconds"], elapsed)


@functools.cache
def run_peer(name: str, path: Path, model: str, kappa: int | None) -> Timing | None:
    data = cogtree.read(path)
    if kappa and not model.startswith("BIN"):
        model = f"MULTI{2**kappa - 1}_{model}"
    return PEERS[name](take_subset(data, kappa) if kappa else data, model)


def print_table(model: str, kappa: int | None, own: dict[Path, list[Timing]]) -> None:
    peer_model = ("MK" if kappa else "BIN") if model.startswith("COG") else model
    ratios = defaultdict(list)
    for index, (path, (ours, *parallel)) in enumerate(own.items()):
        row: dict[str, float | str] = {
            "Wordlist": path.stem,
            "Languages": str(len(cogtree.read(path).languages)),
            "Log-likelihood": f"{ours.log_likelihood:.2f}",
            "Search (s)": f"{ours.search_seconds:.3f}",
        }
        if parallel:
            row["Two threads"] = ours.search_seconds / parallel[0].search_seconds
        for name in PEERS if model.startswith("BIN") else ["RAxML-NG"]:
            if peer := run_peer(name, path, peer_model, kappa):
                row[f"{name} (s)"] = f"{peer.process_seconds:.1f}"
                if peer_model == model:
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


if __name__ == "__main__":
    cyclopts.run(main)
