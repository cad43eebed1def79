"""A folder of results, which a later run may replace as long as nobody has edited it."""

import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from cogtree.formats.output import check_writable, write_files
from cogtree.formats.text import hash_bytes
from cogtree.messages import CogtreeError, notices

RESULT_FILE = "result.json"
# Vouches for the new files if the run is killed before `result.json` takes its place.
_PENDING_FILE = ".cogtree-pending.json"


def dump_json(stored: Mapping[str, Any]) -> str:
    return json.dumps(stored, indent=2, allow_nan=False) + "\n"


def check_folder(folder: Path, command: str, names: Collection[str]) -> set[str]:
    """Refuse to replace anything but the unedited files of an earlier run, and return those."""
    ours: set[str] = set()
    for record in (RESULT_FILE, _PENDING_FILE):
        writer = command
        with suppress(OSError, ValueError, TypeError, KeyError):
            stored = json.loads((folder / record).read_bytes())
            hashes, writer = dict(stored["files"]), stored.get("written_by", "analyze")
            present = (path for path in folder.iterdir() if path.name in hashes and path.is_file())
            ours |= {
                path.name for path in present if hash_bytes(path.read_bytes()) == hashes[path.name]
            }
            ours.add(record)
        if writer != command:
            raise CogtreeError(
                f"{folder} holds the results of {writer}. Give {command} another folder."
            )
    check_writable(folder, [*names, RESULT_FILE], ours)
    return ours


def write_folder(
    folder: Path, command: str, files: Mapping[str, str | bytes], result: Mapping[str, Any]
) -> None:
    """Write the files, and `result.json` with their hashes."""
    if earlier := check_folder(folder, command, files):
        notices.info("Replacing the earlier result in %s.", folder)
    contents = {
        name: each.encode() if isinstance(each, str) else each for name, each in files.items()
    }
    record = {
        "written_by": command,
        "files": {name: hash_bytes(each) for name, each in contents.items()},
    }
    contents[RESULT_FILE] = dump_json({**result, **record}).encode()
    write_files(folder, {_PENDING_FILE: dump_json(record).encode(), **contents})
    for stale in {*earlier, _PENDING_FILE} - contents.keys():
        (folder / stale).unlink()
