"""The whole of `analyze` beside RAxML-NG's tree search alone. One thread."""

import json
import logging
import sys
import tempfile
from pathlib import Path

import cyclopts
from peers import run_raxml, run_timed
from table import print_row

import cogtree


def main(wordlists: list[Path], /) -> None:
    logging.disable()
    print_row(["Wordlist", "Languages", "analyze (s)", "RAxML-NG, BIN+G (s)", "Ratio", "Left out"])
    for path in wordlists:
        with tempfile.TemporaryDirectory() as folder:
            options = ["analyze", str(path), "-o", folder, "--threads", "1", "--json"]
            output, seconds = run_timed([sys.executable, "-m", "cogtree", *options])
        data = cogtree.read(path)
        peer = run_raxml(data, "BIN+G")
        times = (
            [f"{peer.process_seconds:.1f}", peer.process_seconds / seconds] if peer else ["", ""]
        )
        left_out = " ".join(json.loads(output)["left_out"])
        print_row([path.stem, len(data.languages), f"{seconds:.1f}", *times, left_out])


if __name__ == "__main__":
    cyclopts.run(main)
