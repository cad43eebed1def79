from typing import Annotated

from cyclopts import Parameter

import cogtree
from cogtree.cli.display import show
from cogtree.cli.options import DEFAULT_INPUT, DEFAULT_SEARCH, DataPath, Input, Json, Models, Search


def crossval(
    data: DataPath = None,
    /,
    *,
    models: Models = None,
    ratio: Annotated[float, Parameter(help="The share of the concepts to train on.")] = 0.6,
    splits: Annotated[int, Parameter(help="How many random splits.")] = 10,
    json: Json = False,
    search: Search = DEFAULT_SEARCH,
    source: Input = DEFAULT_INPUT,
) -> None:
    """Fit on some concepts and score the others, for several models."""
    result = cogtree.crossval(
        source.read(data), models, ratio=ratio, splits=splits, progress=True, **vars(search)
    )
    show(result, json=json)
