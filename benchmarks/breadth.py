"""Every command's time and peak memory as a whole process, on each of several datasets."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import cyclopts
import psutil
from table import print_row

# In order: later ones read what earlier ones wrote.
COMMANDS = {
    "inspect": "inspect DATA",
    "convert": "convert DATA -o matrix.nex",
    "nj": "bootstrap DATA --method nj --replicates 100 -o nj",
    "root": "root nj/tree.nwk",
    "distance": "distance nj/tree.nwk nj/consensus.nwk",
    "evaluate": "evaluate DATA --tree nj/tree.nwk",
    "ancestors": "ancestors DATA --tree nj/tree.nwk --model BIN -o words",
    "predict": "difficulty DATA --predict",
    "BIN": "infer DATA --model BIN",
    "BIN+G": "infer DATA",
    "COG": "infer DATA --model COG",
    "analyze": "analyze DATA -o result",
    "topotest": "topotest DATA --trees nj/tree.nwk",
    "compare": "compare DATA",
    "crossval": "crossval DATA --models BIN",
    "difficulty": "difficulty DATA",
    "sufficiency": "sufficiency DATA",
}


def measure(command: str, data: Path, folder: str, threads: int, limit: float) -> str:
    words = [str(data.resolve()) if word == "DATA" else word for word in command.split()]
    words += ["--threads", str(threads)] * (
        words[0] not in ("inspect", "convert", "root", "distance")
    )
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    started, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-m", "cogtree", *words], cwd=folder, **quiet)
    while process.poll() is None:
        if time.perf_counter() > started + limit:
            process.kill()
            return f"over {limit:.0f} s"
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    seconds = time.perf_counter() - started
    return "refused" if process.returncode else f"{seconds:.1f} s, {peak / 1e6:,.0f} MB"


def main(datasets: list[Path], /, *, only: str = "", threads: int = 2, limit: float = 120) -> None:
    """--only names rows, with commas between."""
    print_row(["Command", *(path.stem for path in datasets)])
    with tempfile.TemporaryDirectory() as scratch:
        folders = [tempfile.mkdtemp(dir=scratch) for _ in datasets]
        for name in only.split(",") if only else COMMANDS:
            pairs = zip(datasets, folders, strict=True)
            print_row(
                [
                    f"`{COMMANDS[name]}`",
                    *(measure(COMMANDS[name], *pair, threads, limit) for pair in pairs),
                ]
            )


if __name__ == "__main__":
    cyclopts.run(main)
