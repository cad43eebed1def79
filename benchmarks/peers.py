"""Running IQ-TREE and RAxML-NG on one thread, on the matrix that cogtree reads."""

import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

import cogtree
from cogtree.data.bitvector import SYMBOLS, encode_bitvectors


class Timing(NamedTuple):
    log_likelihood: float
    search_seconds: float
    process_seconds: float


def run_timed(command: list[str], folder: Path | None = None) -> tuple[str, float]:
    started = time.perf_counter()
    finished = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return finished.stdout, time.perf_counter() - started


def _run_peer(data: cogtree.CognateMatrix, command: list[str], score: str, seconds: str) -> Timing:
    if "MULTI" in " ".join(command):
        cells = np.array(list(SYMBOLS + "-"))[encode_bitvectors(data)]
    else:
        cells = np.array(list("01-"))[data.binary]
    rows = ["".join(row) for row in cells if set(row) != {"-"}]
    matrix = "".join(f"t{number} {row}\n" for number, row in enumerate(rows))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "data.phy").write_text(f"{len(rows)} {len(rows[0])}\n{matrix}")
        output, elapsed = run_timed(command, Path(folder))
    return Timing(*(float(re.findall(each, output)[-1]) for each in (score, seconds)), elapsed)


def run_iqtree(data: cogtree.CognateMatrix, model: str) -> Timing | None:
    """Its default search. The search time is the one that it reports for the tree search alone."""
    program = shutil.which("iqtree2") or shutil.which("iqtree")
    if not program:
        return None
    options = f"-s data.phy -st BIN -m {model.replace('BIN', 'GTR2+FO')} -nt 1 -seed 1"
    seconds = r"Wall-clock time used for tree search: (\S+)"
    return _run_peer(data, [program, *options.split()], r"BEST SCORE FOUND : (\S+)", seconds)


def run_raxml(data: cogtree.CognateMatrix, model: str) -> Timing | None:
    """Ten random and ten parsimony starts. `model` is in RAxML-NG's own notation."""
    program = shutil.which("raxml-ng")
    if not program:
        return None
    options = f"--search --msa data.phy --model {model} --tree pars{{10}},rand{{10}} --threads 1"
    command = [program, *options.split(), "--seed", "1"]
    return _run_peer(data, command, r"Final LogLikelihood: (\S+)", r"Elapsed time: (\S+)")
