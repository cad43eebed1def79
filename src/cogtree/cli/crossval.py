from typing import Annotated

from cyclopts import Parameter

import cogtree
from cogtree.cli.display import show_json, show_table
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
    if json:
        show_json(result.to_dict())
        return
    rows = [
        [
            each.model,
            f"{each.relative_error:.3f} ± {each.relative_error_se:.3f}",
            f"{each.test_log_likelihood:.2f} ± {each.test_log_likelihood_se:.2f}",
        ]
        for each in result.models
    ]
    title = f"{splits} splits into {result.train_concepts} + {result.test_concepts} concepts"
    show_table(title, ("Model", "Relative error", "Held-out log-likelihood per concept"), rows)
    print(
        "A relative error near 0 means little overfitting. A higher log-likelihood means better\n"
        "prediction. ± is the standard error over the splits."
    )
