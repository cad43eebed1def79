"""Opening a user's data and trees."""

from importlib.resources import files
from pathlib import Path

from cogtree.data.matrix import CognateMatrix, Source
from cogtree.formats.lingpy import parse_lingpy
from cogtree.formats.newick import parse_newick
from cogtree.formats.text import FilePath, decode, hash_bytes, read_bytes, read_text
from cogtree.messages import count, notices
from cogtree.trees.tree import Tree

_EXAMPLE_CAVEAT = "The example's cognate classes are model-labelled and for demonstration only."


def read(path: FilePath) -> CognateMatrix:
    """Read a LingPy wordlist. `source.notes` accounts for the rows."""
    return _parse(read_bytes(path), Path(path).name)


def example() -> CognateMatrix:
    """Twenty Indo-European languages. The classes are model-labelled, for demonstration only."""
    content = files("cogtree.data").joinpath("example.tsv").read_bytes()
    return _parse(content, "the example", _EXAMPLE_CAVEAT)


def read_tree(path: FilePath) -> Tree:
    """Read a Newick file that holds one tree."""
    return parse_newick(read_text(path), str(path))


def _parse(content: bytes, name: str, *caveats: str) -> CognateMatrix:
    data = parse_lingpy(decode(content, name), Source(name, hash_bytes(content), caveats))
    notices.info(
        "Read %s and %s from %s. %s",
        count(len(data.languages), "language"),
        count(len(data.concepts), "concept"),
        name,
        " ".join(data.source.notes),
    )
    return data
