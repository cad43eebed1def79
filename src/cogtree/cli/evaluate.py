from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import cogtree
from cogtree.cli.display import show_fit
from cogtree.cli.options import DEFAULT_INPUT, DataPath, Input, Json, Kappa, Threads, read_tree


def evaluate(
    data: DataPath = None,
    /,
    *,
    tree: Annotated[str | None, Parameter(help="A Newick or NEXUS file.")] = None,
    model: Annotated[
        str | None, Parameter(help="As for infer: BIN+ASC, or the fixed result's model.")
    ] = None,
    kappa: Kappa = None,
    fixed: Annotated[
        Path | None,
        Parameter(help="An earlier result.json, whose tree, lengths and parameters are held."),
    ] = None,
    seed: Annotated[int, Parameter(help="Has no effect: nothing here is random.")] = 1,
    threads: Threads = None,
    json: Json = False,
    source: Input = DEFAULT_INPUT,
) -> None:
    """Fit branch lengths and parameters on a given tree."""
    fit = cogtree.evaluate(
        source.read(data),
        read_tree(tree) if tree else None,
        model,
        kappa=kappa,
        fixed=cogtree.read_result(fixed) if fixed else None,
        threads=threads,
        progress=True,
    )
    show_fit(fit, json=json)
