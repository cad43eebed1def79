"""The main job: a wordlist in, a folder of results out."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cogtree.data.matrix import CognateMatrix
from cogtree.formats.output import check_writable, write_files
from cogtree.formats.text import FilePath, hash_bytes
from cogtree.inference.infer import infer
from cogtree.inference.result import Fit, dump_json
from cogtree.messages import notices
from cogtree.models.names import DEFAULT_MODEL
from cogtree.report.page import render_report

TREE_FILE, REPORT_FILE, RESULT_FILE = FILES = ("tree.nwk", "report.html", "result.json")


@dataclass(frozen=True)
class Analysis:
    """What `analyze` found."""

    data: CognateMatrix
    fit: Fit

    def to_dict(self) -> dict[str, Any]:
        return self.fit.to_dict()

    def write(self, folder: FilePath) -> None:
        """Write `tree.nwk`, `report.html` and `result.json`, replacing only an earlier run's."""
        if _check_folder(Path(folder)):
            notices.info("Replacing the earlier result in %s.", folder)
        contents = {
            TREE_FILE: f"{self.fit.tree}\n".encode(),
            REPORT_FILE: render_report(self.data, self.fit).encode(),
        }
        hashes = {name: hash_bytes(content) for name, content in contents.items()}
        contents[RESULT_FILE] = dump_json({**self.to_dict(), "files": hashes}).encode()
        write_files(Path(folder), contents)


def analyze(
    data: CognateMatrix,
    output: FilePath | None = None,
    *,
    model: str = DEFAULT_MODEL,
    kappa: int | None = None,
    starts: int = 20,
    seed: int = 1,
    threads: int | None = None,
    progress: bool = False,
) -> Analysis:
    """Infer a tree and, given an `output` folder, write it there with a report."""
    if output is not None:
        _check_folder(Path(output))
    fit = infer(
        data, model, kappa=kappa, starts=starts, seed=seed, threads=threads, progress=progress
    )
    analysis = Analysis(data, fit)
    if output is not None:
        analysis.write(output)
    return analysis


def _check_folder(folder: Path) -> bool:
    """Whether it holds an earlier result, whose hashes tell its files from the user's edits."""
    try:
        hashes = dict(json.loads((folder / RESULT_FILE).read_bytes())["files"])
        present = [name for name in (TREE_FILE, REPORT_FILE) if (folder / name).exists()]
        ours = [
            name for name in present if hash_bytes((folder / name).read_bytes()) == hashes[name]
        ]
        ours.append(RESULT_FILE)
    except (OSError, ValueError, TypeError, KeyError):
        ours = []
    check_writable(folder, FILES, ours)
    return bool(ours)
