"""Compiled kernels on disk, in place of Numba's own files.

Numba numbers its files through a shared index, so two first runs at once can mix them up. Its stamp
also covers one source file, and would miss a change to a callee in another.
"""

import hashlib
import pickle
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.serialize import dumps

_SOURCES = b"".join(source.read_bytes() for source in sorted(Path(__file__).parent.glob("*.py")))
_STAMP = hashlib.sha256(_SOURCES).hexdigest(), numba.__version__, sys.version


class KernelFiles:
    """One file for each key, which names the argument types and the processor."""

    def __init__(self, folder: str, kernel: str) -> None:
        self._folder, self._kernel = Path(folder), kernel

    def _locate(self, key: object) -> Path:
        digest = hashlib.sha256(repr((_STAMP, key)).encode()).hexdigest()
        return self._folder / f"{self._kernel}-{digest[:32]}.nbc"

    def load(self, key: object) -> Any:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            return pickle.loads(self._locate(key).read_bytes())
        return None

    def save(self, key: object, compiled: object) -> None:
        """A full disk costs the next run its time, and this one nothing."""
        with suppress(OSError), tempfile.TemporaryDirectory(dir=self._folder) as staging:
            (partial := Path(staging, "partial")).write_bytes(dumps(compiled))
            partial.replace(self._locate(key))
