"""Running the study, and writing its tables and its page."""

import base64
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from cogtree.formats.delimited import format_csv
from cogtree.formats.folder import check_folder, write_folder
from cogtree.formats.text import FilePath
from cogtree.inference.result import stamp
from cogtree.inference.runner import open_runner
from cogtree.inference.store import Store
from cogtree.messages import CogtreeError, Displayed, count, holding_back, notices, require_at_least
from cogtree.paper.claims import weigh_claims
from cogtree.paper.corpus import Thresholds, read_alignments, read_corpus
from cogtree.paper.figures import draw_figures
from cogtree.paper.tables import NAMES, Row, Tables, build_tables
from cogtree.paper.tasks import PARTS, Settings, list_tasks, perform
from cogtree.report.page import load_template
from cogtree.report.tables import Section, Table, summarise

PAGE_FILE, STORE_FILE = "study.html", "tasks.sqlite"
_TASK_BYTES = 10**9


@dataclass(frozen=True, repr=False)
class Study(Displayed):
    """`tables` holds the rows of each CSV file, by its name without the extension."""

    tables: Tables
    options: dict[str, Any]

    @property
    def failures(self) -> list[Row]:
        return [row for row in self.tables["status"] if row["status"] == "failed"]

    def to_dict(self) -> dict[str, Any]:
        tasks = Counter(row["status"] for row in self.tables["status"])
        return stamp(
            {
                "tasks": tasks,
                "failures": self.failures,
                "claims": self.tables["claims"],
                "options": self.options,
            }
        )


def study(
    corpus: FilePath,
    output: FilePath,
    *,
    dna: FilePath | None = None,
    parts: str | Sequence[str] = PARTS,
    datasets: str | Sequence[str] = (),
    min_languages: int = 4,
    min_concepts: int = 85,
    min_coverage: float = 0.45,
    effort: Literal["auto", "full"] = "auto",
    starts: int = 20,
    splits: int = 10,
    seed: int = 1,
    threads: int | None = None,
    progress: bool = False,
) -> Study:
    """Run the paper's study on a folder of datasets, going on from what `output` already holds.

    A dataset that fails does not stop the others: see the result's `failures`.
    """
    parts, datasets, folder = _split(parts), _split(datasets), Path(output)
    if not parts or set(parts) - set(PARTS):
        raise CogtreeError(
            f"The parts are one or more of {', '.join(PARTS)}, not {', '.join(parts)!r}."
        )
    require_at_least(1, starts, "number of starts")
    require_at_least(2, splits, "number of splits")
    require_at_least(0, seed, "seed")
    if folder.resolve() == Path(corpus).resolve():
        raise CogtreeError("The results need a folder other than the corpus's.")
    check_folder(folder, "study", [PAGE_FILE, *(f"{name}.csv" for name in NAMES)])
    least = Thresholds(min_languages, min_concepts, min_coverage)
    settings = Settings(starts, splits, seed, effort == "full")
    with holding_back(lambda notice: True):
        read = read_corpus(corpus, datasets, least)
        read += read_alignments(dna) if dna and "entropy" in parts else ()
    tasks = [task for dataset in read for task in list_tasks(dataset, parts, settings)]
    longest_first = sorted(tasks, key=lambda task: -task.cost)
    keys, store = [task.key for task in longest_first], Store(folder / STORE_FILE)
    counts = count(len(set(keys)), "task"), count(len(read), "dataset"), len(store.load(keys))
    notices.info("The study has %s on %s, and %d are done already.", *counts)
    with (
        holding_back(lambda notice: not notice.startswith("Compiling")),
        open_runner(threads, progress, _TASK_BYTES, store) as runner,
    ):
        results = dict(
            zip(keys, runner.attempt("Studying", perform, longest_first, keys), strict=True)
        )
    tables = build_tables(read, tasks, [results[task.key] for task in tasks], parts)
    options = {"parts": parts, "datasets": datasets, "least": least._asdict(), **settings._asdict()}
    found = Study(tables | {"claims": weigh_claims(tables)}, options)
    files = {
        f"{name}.csv": format_csv(" ".join(rows[0]), map(dict.values, rows))
        for name, rows in found.tables.items()
        if rows
    }
    write_folder(
        folder, "study", files | {PAGE_FILE: _render_page(found, list(files))}, found.to_dict()
    )
    return found


def _split(listed: str | Sequence[str]) -> list[str]:
    return list(
        filter(None, map(str.strip, listed.split(",") if isinstance(listed, str) else listed))
    )


@summarise.register
def _summarise(found: Study) -> list[Section]:
    statuses = Counter(row["status"] for row in found.tables["status"])
    lowered = sum(bool(row.get("lower_effort")) for rows in found.tables.values() for row in rows)
    failures = [[row["dataset"], row["task"], row["reason"]] for row in found.failures]
    tables = (
        Table(
            "The paper beside this corpus",
            ("Source", "The paper", "This corpus"),
            [list(row.values()) for row in found.tables["claims"]],
        ),
        Table("Failures", ("Dataset", "Task", "Reason"), failures),
    )
    return [
        *(table for table in tables if table.rows),
        f"Steps: {statuses['done']} done, {statuses['skipped']} skipped and "
        f"{statuses['failed']} failed; "
        f"status.csv gives each reason. {count(lowered, 'row')} marked as of lower effort.",
    ]


def _render_page(found: Study, files: Sequence[str]) -> str:
    figures = [
        (caption, base64.b64encode(svg).decode()) for caption, svg in draw_figures(found.tables)
    ]
    return str(
        load_template("study.html").render(
            summary=summarise(found), figures=figures, files=files, stored=found.to_dict()
        )
    )
