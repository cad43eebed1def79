from typing import Annotated

from cyclopts import Parameter

import cogtree
from cogtree.cli.display import show_json, show_table
from cogtree.cli.options import (
    DEFAULT_INPUT,
    DataPath,
    Input,
    Json,
    Kappa,
    Models,
    Seed,
    Starts,
    Threads,
)


def crossval(
    data: DataPath = None,
    /,
    *,
    models: Models = None,
    kappa: Kappa = None,
    ratio: Annotated[float, Parameter(help="The share of the concepts to train on.")] = 0.6,
    splits: Annotated[int, Parameter(help="How many random splits.")] = 10,
    starts: Starts = 20,
    seed: Seed = 1,
    threads: Threads = None,
    json: Json = False,
    source: Input = DEFAULT_INPUT,
) -> None:
    """Fit on some concepts and score the others, for several models."""
    result = cogtree.crossval(
        source.read(data),
        models,
        kappa=kappa,
        ratio=ratio,
        splits=splits,
        starts=starts,
        seed=seed,
        threads=threads,
        progress=True,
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
