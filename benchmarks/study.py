"""What the study's searches would cost in RAxML-NG, estimated from a timed sample. One thread."""

import logging
import math
import random
import time
from collections import defaultdict
from pathlib import Path

import cyclopts
import numpy as np
from peers import run_raxml
from table import print_row

from cogtree.data.bitvector import take_subset
from cogtree.paper.corpus import Thresholds, read_corpus
from cogtree.paper.tasks import PARTS, Settings, Task, list_tasks, perform


def time_peer(task: Task, model: str, kappa: int | None) -> float:
    """One search of 20 starts, times as many as the task makes. MK stands for COG and COGs."""
    data = take_subset(task.data, kappa) if kappa else task.data
    if task.job == "crossval":
        order = np.random.default_rng(0).permutation(len(data.concepts))
        data = data.take_concepts(order < math.ceil(0.6 * len(order)))
    name = f"MULTI{2**kappa - 1}_{'GTR' if model == 'GTR' else 'MK'}" if model != "BIN" else model
    return (
        run_raxml(data, name).process_seconds
        * {"infer": 1, "crossval": 10, "difficulty": 5}[task.job]
    )


def main(corpus: Path, /, *, sample: int = 3, most_languages: int = 22) -> None:
    """Only the tasks that RAxML-NG finishes soon are counted: small wordlists, and κ up to 3."""
    logging.disable()
    groups = defaultdict(list)
    for dataset in read_corpus(corpus, [], Thresholds()):
        for task in list_tasks(dataset, PARTS[2:], Settings(20, 10, 1, full=False)):
            model = task.options.get("model") or task.options.get("models", "BIN")
            kappa, small = task.options.get("kappa"), len(task.data.languages) <= most_languages
            if small and (kappa or 0) <= 3 and "," not in model and task.data.count_varying():
                groups[task.job, model, bool(kappa)].append(task)
    print_row(["Task", "Model", "Number", "cogtree (s)", "RAxML-NG (s)", "Ratio"])
    totals = np.zeros(2)
    for (job, model, _), tasks in groups.items():
        timed = []
        for task in random.Random(0).sample(tasks, len(tasks)):
            if len(timed) < sample and "skipped" not in perform(task):
                started = time.perf_counter()
                perform(task)
                timed.append(
                    [
                        time.perf_counter() - started,
                        time_peer(task, model, task.options.get("kappa")),
                    ]
                )
        ours, theirs = np.mean(timed, axis=0) * len(tasks)
        totals += ours, theirs
        print_row([job, model, len(tasks), f"{ours:.0f}", f"{theirs:.0f}", theirs / ours])
    print_row(["All", "", "", *(f"{each:.0f}" for each in totals), totals[1] / totals[0]])


if __name__ == "__main__":
    cyclopts.run(main)
