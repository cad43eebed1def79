"""Reading NEXUS matrices and trees, with the faults that published files have."""

import re
from collections.abc import Iterator

from cogtree.formats.characters import Characters, count_cells
from cogtree.formats.newick import parse_newick
from cogtree.formats.options import ReadOptions
from cogtree.messages import CogtreeError
from cogtree.trees.tree import Tree

NEXUS_START = re.compile(r"(?:^|\r)\s*#NEXUS\b", re.IGNORECASE | re.MULTILINE)
# A comment that cogtree writes, since nothing else tells these symbols from multistate ones.
BITVECTOR_MARK = "[cogtree: bit-vector symbols]"

# A quotation mark opens a name only at the start of a word, so that Ge'ez stays as it is.
_QUOTED = r"(?<![^\s,;=(\]])'(?:[^'\r\n]|'')*+'"
_STRUCTURE = re.compile(rf"[\[\];]|(?=')(?:{_QUOTED})")
_BRACKET = re.compile(r"[\[\]]")
_WORD = re.compile(rf"{_QUOTED}|\"[^\"]*\"|[,=/]|[^\s,=/]+")
_ROW = re.compile(r"\s*('(?:[^']|'')*+'|\S+)(.*)")
_RANGE = re.compile(r"(\d+)(?:\s*-\s*(\d+|\.))?(?:\s*\\\s*([1-9]\d*))?")
_ENDS = (["end"], ["End"], ["END"])
_MOLECULES = ("dna", "rna", "nucleotide")
_UNSUPPORTED = ("transpose", "tokens", "nolabels", "equate")


def _split_commands(text: str) -> Iterator[tuple[str, str, str]]:
    """The block, the name and the rest of each command, without comments."""
    start = NEXUS_START.search(text)
    position, pieces, block = start.end() if start else 0, [], ""
    text += ";"
    while mark := _STRUCTURE.search(text, position):
        pieces.append(text[position : mark.start()])
        position = mark.end()
        if mark[0] == "[":
            depth = 1
            while depth and (bracket := _BRACKET.search(text, position)):
                depth, position = depth + (1 if bracket[0] == "[" else -1), bracket.end()
        elif mark[0] == ";":
            name, rest = [*"".join(pieces).split(None, 1), "", ""][:2]
            block = rest.strip().lower() if name.lower() == "begin" else block
            yield block, name.lower(), rest
            pieces = []
        else:
            pieces.append(mark[0])


def _unquote(word: str) -> str:
    quoted = len(word) > 1 and word[0] == word[-1] and word[0] in "'\""
    return word[1:-1].replace("''", "'") if quoted else word


def _split_items(text: str) -> Iterator[list[str]]:
    """The words between commas."""
    item: list[str] = []
    for word in [*_WORD.findall(text), ","]:
        if word != ",":
            item.append(_unquote(word))
        elif item:
            yield item
            item = []


def _read_settings(text: str) -> dict[str, str]:
    pairs = re.findall(r"(\w+)(?:\s*=\s*(\"[^\"]*\"|\S+))?", text)
    return {key.lower(): _unquote(value) or "yes" for key, value in pairs}


def parse_nexus(text: str, place: str, options: ReadOptions) -> Characters:
    settings: dict[str, str] = {}
    labels: dict[int, str] = {}
    ranges, bodies = {}, []
    for block, name, rest in _split_commands(text):
        if name == "charset":
            title, _, ranges_text = rest.rpartition("=")
            ranges[_unquote(title.strip(" \t*"))] = ranges_text
        elif block not in ("taxa", "data", "characters"):
            continue
        elif name in ("dimensions", "format"):
            settings |= _read_settings(rest)
        elif name == "charlabels":
            labels = dict(enumerate(word for item in _split_items(rest) for word in item))
        elif name == "charstatelabels":
            items = (item for item in _split_items(rest) if item[0].isdecimal() and item[1:])
            labels = {int(item[0]) - 1: item[1] for item in items if item[1] != "/"}
        elif name == "matrix":
            # Without its semicolon, a matrix runs on to the end of the block.
            bodies.append(rest.rstrip()[:-3] if rest.rsplit(None, 1)[-1:] in _ENDS else rest)
    _check_settings(settings, len(bodies), place)
    columns = int(settings["nchar"])
    rows = _gather_rows(bodies[0], columns, settings, options)
    if settings.get("ntax", str(len(rows))) != str(len(rows)):
        raise CogtreeError(
            f"{place} announces NTAX={settings['ntax']}, but its matrix has {len(rows)} names. "
            "Correct that, and put names with spaces in 'quotes'."
        )
    limit = min(columns, len(bodies[0]))
    charsets = {title: _expand(listed, limit) for title, listed in ranges.items()}
    # Many binary files declare all ten digits out of habit, so that alone proves nothing.
    one_each = len(set(labels.values())) == columns and not charsets
    declared = "".join(filter(str.isalnum, settings.get("symbols", ""))) if one_each else ""
    missing = "?-" + settings.get("missing", "")[:1] + settings.get("gap", "")[:1]
    datatype = settings.get("datatype", "").lower()
    molecule = datatype if datatype in _MOLECULES else ""
    return Characters(
        list(rows), list(rows.values()), columns, missing, labels, charsets, declared, molecule
    )


def _check_settings(settings: dict[str, str], matrices: int, place: str) -> None:
    if not matrices:
        raise CogtreeError(f"{place} has no MATRIX. If it holds a tree, give it with --tree.")
    if matrices > 1 or not settings.get("nchar", "").isdecimal():
        raise CogtreeError(
            f"{place} needs exactly one MATRIX, with DIMENSIONS NCHAR; it has {matrices}."
        )
    datatype = settings.get("datatype", "standard").lower()
    if datatype not in ("standard", "binary", "restriction", *_MOLECULES):
        raise CogtreeError(f"{place} holds {datatype} data, not cognate classes.")
    for key in _UNSUPPORTED:
        if settings.get(key, "no").lower() != "no":
            raise CogtreeError(f"{place} uses FORMAT {key.upper()}. Save it as a plain matrix.")


def _gather_rows(
    body: str, columns: int, settings: dict[str, str], options: ReadOptions
) -> dict[str, str]:
    interleaved = settings.get("interleave", "no").lower() != "no"
    pieces: dict[str, list[str]] = {}
    name, lacking = "", 0
    for line in body.splitlines():
        if not (row := _ROW.match(line)):
            continue
        wrapped = not interleaved and count_cells("".join(line.split()), options) <= lacking
        if not wrapped:
            name, line, lacking = _unquote(row[1]), row[2], columns
        pieces.setdefault(name, []).append("".join(line.split()))
        lacking -= count_cells(pieces[name][-1], options)
    rows = {name: "".join(parts) for name, parts in pieces.items()}
    if match := settings.get("matchchar"):
        first = next(iter(rows.values()), "")
        for name, cells in rows.items():
            rows[name] = "".join(
                first[i : i + 1] if cell == match else cell for i, cell in enumerate(cells)
            )
    return rows


def _expand(listed: str, columns: int) -> list[int]:
    members: list[int] = []
    for first, last, step in _RANGE.findall(listed):
        end = columns if last == "." else min(int(last or first), columns)
        members += range(int(first) - 1, end, int(step or 1))
    return members


def parse_nexus_trees(text: str, place: str) -> list[Tree]:
    names: dict[str, str] = {}
    trees = []
    for block, name, rest in _split_commands(text):
        if name == "taxlabels":
            taxa = (word for item in _split_items(rest) for word in item)
            names = {str(number): taxon for number, taxon in enumerate(taxa, 1)}
        elif block == "trees" and name == "translate":
            names = {item[0]: item[-1] for item in _split_items(rest)}
        elif block == "trees" and name in ("tree", "utree"):
            trees.append(parse_newick(rest.partition("=")[2], place).rename_tips(names))
    return trees
