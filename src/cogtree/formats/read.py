"""Opening a user's data and trees. The content, not the file's name, decides the format."""

import re
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from cogtree.data.entropy import Alignment
from cogtree.data.matrix import CognateMatrix, Source
from cogtree.formats.archive import is_zip
from cogtree.formats.characters import build_from_characters
from cogtree.formats.cldf import read_cldf, read_cldf_zip
from cogtree.formats.filters import apply_filters, list_cautions
from cogtree.formats.name_map import read_name_map
from cogtree.formats.newick import parse_newick_trees
from cogtree.formats.nexus import BITVECTOR_MARK, NEXUS_START, parse_nexus, parse_nexus_trees
from cogtree.formats.options import ReadOptions
from cogtree.formats.phylip import PHYLIP_START, parse_fasta, parse_phylip
from cogtree.formats.tables import parse_text_table, parse_workbook
from cogtree.formats.text import FilePath, decode, hash_bytes, read_bytes, read_text
from cogtree.formats.workbook import is_workbook
from cogtree.messages import CogtreeError, count, notices, warn_all
from cogtree.trees.tree import Tree

EXAMPLE_NAME = "the example"
_EXAMPLE_CAVEAT = "The example's cognate classes are model-labelled and for demonstration only."
_NEXUS_WITHIN = 20_000


def read(path: FilePath, **options: Any) -> CognateMatrix:
    """Read a wordlist or a character matrix. `options` are the fields of `ReadOptions`.

    The result's `source.notes` accounts for what was used and what was not.
    """
    return refuse_dna(read_any(path, **options))


def refuse_dna(data: CognateMatrix | Alignment) -> CognateMatrix:
    if isinstance(data, Alignment):
        raise CogtreeError(
            f"{data.source.name} looks like DNA, which only inspect takes. "
            "If it holds cognate classes, give --symbols multistate."
        )
    return data


def read_any(path: FilePath, **options: Any) -> CognateMatrix | Alignment:
    """Like `read`, but a DNA alignment is read too, for `inspect`."""
    chosen, location = ReadOptions(**options), Path(path)
    if location.is_dir():
        return _finish(read_cldf(location, Source(location.resolve().name), chosen), chosen)
    data = _parse(read_bytes(path), location, chosen)
    return data if isinstance(data, Alignment) else _finish(data, chosen)


def example(**options: Any) -> CognateMatrix:
    """Twenty Indo-European languages. The classes are model-labelled, for demonstration only."""
    chosen = ReadOptions(**options)
    content = files("cogtree.data").joinpath("example.tsv").read_bytes()
    source = Source(EXAMPLE_NAME, hash_bytes(content), (_EXAMPLE_CAVEAT,))
    return _finish(parse_text_table(content.decode(), source, chosen), chosen)


def read_tree(path: FilePath) -> Tree:
    """Read a Newick or NEXUS file that holds one tree."""
    first, *others = read_trees(path)
    if others:
        raise CogtreeError(
            f"{path} holds {1 + len(others)} trees. Give a file with one, such as a summary tree."
        )
    return first


def read_trees(path: FilePath) -> list[Tree]:
    """Read all the trees of a Newick or NEXUS file."""
    text = read_text(path)
    parse = parse_nexus_trees if NEXUS_START.search(text, 0, _NEXUS_WITHIN) else parse_newick_trees
    if trees := parse(text, str(path)):
        return trees
    raise CogtreeError(f"{path} holds 0 trees. Give a file with a TREES block.")


def _parse(content: bytes, path: Path, options: ReadOptions) -> CognateMatrix | Alignment:
    source = Source(path.name, hash_bytes(content))
    if path.name in ("forms.csv", "cognates.csv") and any(path.parent.glob("*metadata.json")):
        raise CogtreeError(
            f"{path} is only one table of a CLDF dataset. Give the folder, {path.parent}."
        )
    if is_workbook(content):
        return parse_workbook(content, source, options)
    if is_zip(content):
        return read_cldf_zip(content, source, options)
    text = decode(content, path.name)
    first = text.lstrip()[:1]
    if not first:
        raise CogtreeError(f"{path} is empty.")
    if first == "{":
        return read_cldf(path, source, options)
    if first == "(" and re.search(r"\)[^()\n]*;\s*\Z", text[-200:]):
        raise CogtreeError(f"{path} is a tree. Give the wordlist as the data.")
    if NEXUS_START.search(text, 0, _NEXUS_WITHIN):
        if BITVECTOR_MARK in text and not options.symbols:
            options = replace(options, symbols="bitvector")
        characters = parse_nexus(text, path.name, options)
    elif PHYLIP_START.match(text):
        characters = parse_phylip(text, path.name, options)
    elif first == ">":
        characters = parse_fasta(text)
    else:
        return parse_text_table(text, source, options)
    full = read_name_map(path)
    named = characters._replace(names=[full.get(name, name) for name in characters.names])
    return build_from_characters(named, source, options)


def _finish(whole: CognateMatrix, options: ReadOptions) -> CognateMatrix:
    data = apply_filters(whole, options)
    concepts = f" and {count(len(data.concepts), 'concept')}" if data.marks_concepts else ""
    languages, source = count(len(data.languages), "language"), data.source
    notices.info("Read %s%s from %s. %s", languages, concepts, source.name, " ".join(source.notes))
    cautions = list_cautions(data)
    warn_all(cautions)
    return replace(
        data, source=source._replace(notes=(*source.notes, *cautions), options=options.record())
    )
