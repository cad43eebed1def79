"""Writing result files without harming anything that is already there."""

import os
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from cogtree.formats.text import read_bytes
from cogtree.messages import CogtreeError


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".cogtree-", dir=folder) as staging:
            yield Path(staging)
    except OSError as error:
        raise CogtreeError(
            f"Cannot write in {folder}: {error.strerror}. Choose another place."
        ) from error


def check_writable(folder: Path, names: Collection[str], replaceable: Collection[str]) -> None:
    """Refuse, before any work, a folder that cannot be written or a file that must stay."""
    with _staging(next(each for each in (folder, *folder.parents) if each.exists())):
        for name in names:
            if os.path.lexists(folder / name) and name not in replaceable:
                raise CogtreeError(
                    f"{folder / name} exists, and replacing it could lose your work. "
                    "Move it away, or choose another place for the output."
                )


def write_files(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Write all the files in full before any of them takes its name."""
    with _staging(folder) as staging:
        for name, content in contents.items():
            (staging / name).write_bytes(content)
        for name in contents:
            (staging / name).replace(folder / name)


def write_new_files(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Write files that must not exist yet, unless with this very content."""
    existing = (name for name in contents if (folder / name).is_file())
    same = [name for name in existing if read_bytes(folder / name) == contents[name]]
    check_writable(folder, contents, same)
    write_files(folder, contents)
