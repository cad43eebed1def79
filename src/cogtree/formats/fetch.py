"""Downloading public datasets from Zenodo into a cache."""

import difflib
import hashlib
import json
import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cogtree.formats.catalogue import GLOTTOLOG, LEXIBENCH
from cogtree.formats.output import write_files
from cogtree.formats.text import FilePath
from cogtree.messages import CogtreeError, notices

_DOI = re.compile(
    r"(?:.*doi(?:\.org/|:|/))?10\.5281/zenodo\.(\d+)|https://zenodo\.org/records?/(\d+)/?"
)
_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Download:
    """`path` is a zip file, which `read` opens as it is."""

    name: str
    path: Path
    citation: str


def fetch(name: str, *, cache: FilePath | None = None) -> list[Download]:
    """Download a Lexibench dataset by name, any Zenodo DOI, `glottolog`, or all of `lexibench`.

    What the cache already has is not downloaded again.
    """
    folder = locate_cache(cache)
    return [_fetch_record(*each, folder) for each in _resolve(name.strip().lower()).items()]


def find_cached(name: str) -> Path:
    """Where an earlier `fetch` put this dataset. It never downloads."""
    path = locate_cache(None) / f"{name}.{_resolve(name)[name]}.zip"
    if not path.exists():
        raise CogtreeError(f"Download {name} first, with: cogtree fetch {name}. Or give its path.")
    return path


def locate_cache(cache: FilePath | None) -> Path:
    import platformdirs

    return Path(cache or os.environ.get("COGTREE_CACHE") or platformdirs.user_cache_dir("cogtree"))


def _resolve(name: str) -> dict[str, int]:
    known = {**LEXIBENCH, "glottolog": GLOTTOLOG}
    if doi := _DOI.fullmatch(name):
        record = int(doi[1] or doi[2])
        return {next((key for key in known if known[key] == record), f"zenodo-{record}"): record}
    if name == "lexibench":
        return LEXIBENCH
    if name in known:
        return {name: known[name]}
    close = difflib.get_close_matches(name, known)
    raise CogtreeError(
        f"There is no dataset named {name}. Give a Zenodo DOI, glottolog, lexibench for them all, "
        f"or one of: {', '.join(close or known)}."
    )


def _fetch_record(name: str, record: int, folder: Path) -> Download:
    from http.client import HTTPException
    from urllib.request import urlopen

    archive, credit = (folder / f"{name}.{record}.{end}" for end in ("zip", "txt"))
    if not (archive.exists() and credit.exists()):
        server = os.environ.get("COGTREE_ZENODO", "https://zenodo.org")
        notices.info("Downloading %s from %s.", name, server)
        try:
            with urlopen(f"{server}/api/records/{record}", timeout=_TIMEOUT_SECONDS) as response:
                described = json.load(response)
            write_files(folder, {credit.name: _cite(described).encode()})
            _download(described, server, archive)
        except CogtreeError:
            raise
        except (OSError, HTTPException, ValueError, KeyError, TypeError) as error:
            raise CogtreeError(
                f"Could not download {name} (Zenodo record {record}): {error}. "
                "Check the DOI and the connection, and run the same command again."
            ) from error
    return Download(name, archive, credit.read_text(encoding="utf-8"))


def _cite(described: dict[str, Any]) -> str:
    facts = described["metadata"]
    authors = "; ".join(creator["name"] for creator in facts["creators"])
    version = f" ({facts['version']})" if facts.get("version") else ""
    year = facts["publication_date"][:4]
    return (
        f"{authors} ({year}). {facts['title']}{version}. Zenodo. https://doi.org/{described['doi']}"
    )


def _download(described: dict[str, Any], server: str, archive: Path) -> None:
    """The file takes its name only once its checksum is right."""
    from urllib.request import urlopen

    files = [each for each in described["files"] if each["key"].endswith(".zip")]
    if len(files) != 1 or not files[0]["links"]["self"].startswith(f"{server}/"):
        raise CogtreeError(
            f"The record {described['doi']} is not one zip file. Download what you need by hand."
        )
    algorithm, _, expected = files[0]["checksum"].partition(":")
    digest = hashlib.new(algorithm, usedforsecurity=False)
    with tempfile.TemporaryDirectory(prefix=".cogtree-", dir=archive.parent) as staging:
        partial = Path(staging, "partial")
        with (
            urlopen(files[0]["links"]["self"], timeout=_TIMEOUT_SECONDS) as response,
            partial.open("wb") as out,
        ):
            while chunk := response.read(2**20):
                digest.update(chunk)
                out.write(chunk)
        if digest.hexdigest() != expected:
            raise ValueError("the file arrived incomplete or damaged")
        partial.replace(archive)
