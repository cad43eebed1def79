"""Time a read in a fresh process, imports included, and report its peak memory (on Linux)."""

import sys
from pathlib import Path

import cyclopts
from peers import run_timed
from search import print_row

SCRIPT = """
import resource, sys, cogtree
print(*cogtree.read(sys.argv[1]).binary.shape, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def main(paths: list[Path], /) -> None:
    print_row(["Data", "Languages", "Columns", "Seconds", "MB"])
    print_row(["---"] * 5)
    for path in paths:
        output, elapsed = run_timed([sys.executable, "-c", SCRIPT, str(path)])
        languages, columns, kilobytes = output.split()
        print_row([path.name, languages, columns, f"{elapsed:.2f}", str(int(kilobytes) // 1000)])


if __name__ == "__main__":
    cyclopts.run(main)
