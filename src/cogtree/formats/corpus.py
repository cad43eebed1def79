"""A folder of datasets."""

from pathlib import Path

from cogtree.formats.text import FilePath
from cogtree.messages import CogtreeError


def list_datasets(folder: FilePath) -> list[Path]:
    """Its files and folders, without the hidden ones."""
    paths = sorted(Path(folder).glob("[!.]*"))
    if not paths:
        raise CogtreeError(f"{folder} is not a folder with datasets in it. Check the path.")
    return paths


def name_family(dataset: str) -> str:
    """Lexibench calls its wordlists dataset-family."""
    return dataset.rpartition("-")[2].casefold()
