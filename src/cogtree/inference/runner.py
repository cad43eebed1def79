"""Running independent tasks on several cores, with a progress bar and a way to stop."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_EXCEPTION, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import psutil

from cogtree.kernels.layout import Integers
from cogtree.messages import CogtreeError, require_at_least

Item = TypeVar("Item")
Result = TypeVar("Result")

_SECONDS_BEFORE_BAR = 0.5
_SECONDS_BETWEEN_UPDATES = 0.1


@dataclass(frozen=True)
class Runner:
    """Without an executor, tasks run one by one in the calling thread."""

    executor: Executor | None = None
    progress: bool = False
    stop: Integers = field(default_factory=lambda: np.zeros(1, np.int64))
    started: float = field(default_factory=time.monotonic)

    def map(
        self, label: str, task: Callable[[Item], Result], items: Iterable[Item]
    ) -> list[Result]:
        """The results in the order of `items`, however the work was shared out."""
        if self.executor is None:
            return [task(item) for item in items]
        futures = [self.executor.submit(task, item) for item in items]
        quiet_for = max(0.0, self.started + _SECONDS_BEFORE_BAR - time.monotonic())
        if self.progress and wait(futures, quiet_for).not_done:
            _show_progress(label, futures)
        wait(futures, return_when=FIRST_EXCEPTION)
        return [future.result() for future in futures]

    def run(self, label: str, task: Callable[[], Result]) -> Result:
        """Run one task off the calling thread, which stays free to take an interrupt."""
        return self.map(label, lambda _: task(), [None])[0]

    def within_task(self) -> "Runner":
        """For work that is itself one of this runner's tasks."""
        return Runner(stop=self.stop)


@contextmanager
def open_runner(threads: int | None, progress: bool, task_bytes: int) -> Iterator[Runner]:
    """A runner on `threads` threads, or on all cores, or on as many as the memory allows."""
    threads = _count_cores() if threads is None else threads
    require_at_least(1, threads, "number of threads")
    free = psutil.virtual_memory().available
    if task_bytes > free:
        raise CogtreeError(
            f"This model needs {task_bytes / 1e9:,.1f} GB of memory on these data, and "
            f"{free / 1e9:,.1f} GB is free. Use BIN, which needs least, or a model without +G, "
            "or fewer languages."
        )
    executor = ThreadPoolExecutor(min(threads, free // task_bytes))
    runner = Runner(executor, progress and sys.stderr.isatty())
    try:
        yield runner
    finally:
        runner.stop[0] = True
        executor.shutdown(cancel_futures=True)


def _count_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _show_progress(label: str, futures: list[Future[Any]]) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True) as bar:
        task = bar.add_task(label, total=len(futures))
        while waiting := wait(futures, _SECONDS_BETWEEN_UPDATES).not_done:
            bar.update(task, completed=len(futures) - len(waiting))
