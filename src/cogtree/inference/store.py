"""Finished tasks, kept on disk so that a run that was stopped goes on from there."""

import hashlib
import io
import os
import pickle
import sqlite3
import time
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from cogtree.messages import CogtreeError
from cogtree.version import __version__

# A store may come with somebody else's results, so opening one must not run their code.
_STORABLE = {
    ("cogtree.inference.candidate", "Candidate"),
    ("cogtree.trees.tree", "Tree"),
    ("numpy", "dtype"),
    ("numpy._core.numeric", "_frombuffer"),
}


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _STORABLE:
            raise pickle.UnpicklingError(name)
        return super().find_class(module, name)


def make_key(*parts: object) -> str:
    """Each part's `repr` must say all about it. Another version shares no key."""
    return hashlib.sha256(repr((__version__, *parts)).encode()).hexdigest()


class Store:
    """With `patience`, it is a convenience: it waits that long to write, and never fails a run."""

    def __init__(self, path: Path, patience: float | None = None) -> None:
        self._path, self._optional = path, patience is not None
        self._due = time.monotonic() + (patience or 0)
        self._unsaved: dict[str, Any] = {}
        self._stages = 0

    def number_tasks(self, tasks: int) -> list[str]:
        """Keys for the next stage of a run that always takes the same course."""
        self._stages += 1
        return [f"{self._stages}.{task}" for task in range(tasks)]

    def load(self, keys: Sequence[str]) -> dict[str, Any]:
        found = {}
        if os.path.isfile(self._path):  # noqa: PTH113 (false, too, where we may not look)
            query = "SELECT key, value FROM cogtree_tasks WHERE key = ?"
            for key, value in self._execute(query, [(key,) for key in keys]):
                with suppress(pickle.UnpicklingError, EOFError):
                    found[key] = _Unpickler(io.BytesIO(value)).load()
        return found

    def save(self, results: Mapping[str, Any]) -> None:
        self._unsaved |= results
        if self._unsaved and time.monotonic() >= self._due:
            rows = [(key, pickle.dumps(value, 5)) for key, value in self._unsaved.items()]
            self._execute("REPLACE INTO cogtree_tasks VALUES (?, ?)", rows)
            self._unsaved.clear()

    def discard(self) -> None:
        with suppress(OSError):
            self._path.unlink()

    def _execute(self, statement: str, rows: Sequence[tuple[Any, ...]]) -> list[Any]:
        """In one transaction, so a kill leaves all of it or none."""
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path)) as database, database:
                database.execute(
                    "CREATE TABLE IF NOT EXISTS cogtree_tasks (key PRIMARY KEY, value)"
                )
                return [found for row in rows for found in database.execute(statement, row)]
        except (OSError, sqlite3.Error) as error:
            if self._optional:
                return []
            raise CogtreeError(
                f"Cannot keep finished tasks in {self._path}: {error}. "
                "Free some space, move that file away, or choose another folder."
            ) from error
