from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import cogtree
from cogtree.cli import options
from cogtree.cli.display import show


def distance(
    tree: Annotated[Path, Parameter(help="A Newick or NEXUS file.")],
    reference: Annotated[
        str, Parameter(help="Another, Glottolog's folder, or the word glottolog.")
    ],
    /,
    *,
    data: Annotated[
        Path | None, Parameter(help="The wordlist that has the tips' Glottocodes.")
    ] = None,
    json: options.Json = False,
    source: options.Input = options.DEFAULT_INPUT,
) -> None:
    """Compare a tree with a reference: Robinson-Foulds and generalized quartet distance."""
    languages = source.read(data).languages if data or source.example else ()
    show(
        cogtree.distance(cogtree.read_tree(tree), options.read_hypothesis(reference), languages),
        json=json,
    )
