"""Every command's time and peak memory, and the time of the Python function behind it."""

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
COMMANDS = (
    "inspect DATA",
    "convert DATA -o matrix.nex",
    "bootstrap DATA --method nj --replicates 100 -o nj",
    "root nj/tree.nwk",
    "distance nj/tree.nwk nj/consensus.nwk",
    "simulate --tree nj/tree.nwk --model COG -o simulated.tsv",
    "evaluate DATA --tree nj/tree.nwk",
    "ancestors DATA --tree nj/tree.nwk -o words",
    "difficulty DATA --predict",
    "analyze DATA -o result",
    "infer DATA --model BIN",
    "infer DATA",
    *(
        f"infer DATA --starts 1 --model {model}"
        for model in ("BIN+G", "BIN+G+ASC", "COG", "COGs+G")
    ),
    *(f"infer DATA --starts 1 --kappa 3 --model {model}" for model in ("MK", "GTR", "COGs", "COG")),
    "topotest DATA --trees nj/tree.nwk --starts 1",
    "compare DATA --models BIN,BIN+ASC --starts 1",
    "crossval DATA --models BIN --splits 2 --starts 1",
    "difficulty DATA --searches 10",
    "sufficiency DATA --pairs 2",
)
_WITHOUT_THREADS = ("inspect", "convert", "root", "distance", "simulate")
# Runs the command, and notes how long its public function took.
_TIMED = """
import pathlib, sys, time, cogtree, cogtree.cli
name = "predict_difficulty" if "--predict" in sys.argv else sys.argv[1]
function = getattr(cogtree, name)
def timed(*arguments, **keywords):
    started = time.perf_counter()
    result = function(*arguments, **keywords)
    pathlib.Path("seconds").write_text(str(time.perf_counter() - started))
    return result
setattr(cogtree, name, timed)
cogtree.cli.main()
"""


def measure(command: str, data: Path, folder: str, threads: int, limit: float) -> str:
    words = [str(data.resolve()) if word == "DATA" else word for word in command.split()]
    words += [] if words[0] in _WITHOUT_THREADS else ["--threads", str(threads)]
    with tempfile.TemporaryFile() as errors:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [sys.executable, "-c", _TIMED, *words],
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        while process.poll() is None:
            if time.perf_counter() > started + limit:
                process.kill()
                return f"over {limit:.0f} / {peak / 1e6:,.0f}"
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        seconds = time.perf_counter() - started
        if process.returncode:
            errors.seek(0)
            return "refused" if b"\nError: " in b"\n" + errors.read() else "FAILED"
    inside, form = float(Path(folder, "seconds").read_text()), ".0f" if seconds > 20 else ".1f"
    return f"{seconds:{form}} ({inside:{form}}) / {peak / 1e6:,.0f}"


def main(datasets: list[Path], /, *, only: str = "", threads: int = 1, limit: float = 400) -> None:
    """Cells give the process's seconds, the function's in brackets, and megabytes.

    --only takes the commands that hold any of these texts, with commas between.
    """
    print_row(["Command", *(path.stem for path in datasets)])
    with tempfile.TemporaryDirectory() as scratch:
        places = [(path, tempfile.mkdtemp(dir=scratch)) for path in datasets]
        for command in COMMANDS:
            if any(text in command for text in only.split(",")):
                cells = (measure(command, *place, threads, limit) for place in places)
                print_row([f"`{command}`", *cells])


if __name__ == "__main__":
    cyclopts.run(main)
