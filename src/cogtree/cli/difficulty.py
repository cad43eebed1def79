from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import cogtree
from cogtree.analyses.difficulty import SEARCHES
from cogtree.cli import options
from cogtree.cli.display import show


def difficulty(
    data: options.DataPath = None,
    /,
    *,
    predict: Annotated[bool, Parameter(help="Estimate it without searching.")] = False,
    predictor: Annotated[
        Path | None, Parameter(help="Predict with this LightGBM text model.")
    ] = None,
    searches: Annotated[
        int, Parameter(help="Another number than 100 changes the scale.")
    ] = SEARCHES,
    trees: Annotated[
        Path | None, Parameter(help="Score these trees in place of searching.")
    ] = None,
    json: options.Json = False,
    run: options.Run = options.DEFAULT_RUN,
    source: options.Input = options.DEFAULT_INPUT,
) -> None:
    """Measure or predict how hard the data make the tree search."""
    if (predict or predictor) and trees:
        raise cogtree.CogtreeError("A prediction takes no trees. Leave out --trees or --predict.")
    matrix, given = source.read(data), cogtree.read_trees(trees) if trees else None
    if predict or predictor:
        show(cogtree.predict_difficulty(matrix, predictor, progress=True, **vars(run)), json=json)
    else:
        show(
            cogtree.difficulty(matrix, searches=searches, trees=given, progress=True, **vars(run)),
            json=json,
        )
