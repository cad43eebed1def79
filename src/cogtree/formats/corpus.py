"""A folder of datasets."""

import re
from pathlib import Path

from cogtree.formats.text import FilePath
from cogtree.messages import CogtreeError

# What lies beside datasets: notes, citations, Glottolog, true trees and maps of names.
_NOT_DATA = re.compile(
    r"(?i)readme.*|licen[cs]e.*|~\$.*|glottolog(\.\d+\.zip)?|.*\.(md|pdf|nwk|bib|names\.tsv|\d+\.txt)"
)


def list_datasets(folder: FilePath) -> list[Path]:
    """Its files and folders that may be data. A single file or CLDF dataset stands for itself."""
    location = Path(folder)
    if location.is_file() or (location / "cldf").is_dir() or any(location.glob("*-metadata.json")):
        return [location.resolve()]
    listed = sorted(location.glob("[!.]*"), key=lambda path: path.name)
    paths = [
        path for path in listed if not (_NOT_DATA.fullmatch(path.name) or _holds_results(path))
    ]
    if not paths:
        raise CogtreeError(f"{folder} is not a folder with datasets in it. Check the path.")
    return paths


def _holds_results(path: Path) -> bool:
    return (path / "result.json").is_file() or (path / "tasks.sqlite").is_file()


def is_cldf(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() in (".zip", ".json")


def name_family(dataset: str) -> str:
    """Lexibench calls its wordlists dataset-family."""
    return dataset.rpartition("-")[2].casefold()
