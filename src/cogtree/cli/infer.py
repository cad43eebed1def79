import cogtree
from cogtree.cli.display import show_fit
from cogtree.cli.options import (
    DEFAULT_INPUT,
    DEFAULT_SEARCH,
    Constraint,
    DataPath,
    Input,
    Json,
    ModelOption,
    Scheduler,
    Search,
    read_hypothesis,
)
from cogtree.models.names import DEFAULT_MODEL


def infer(
    data: DataPath = None,
    /,
    *,
    model: ModelOption = DEFAULT_MODEL,
    constraint: Constraint = None,
    scheduler: Scheduler = None,
    json: Json = False,
    search: Search = DEFAULT_SEARCH,
    source: Input = DEFAULT_INPUT,
) -> None:
    """Search for the maximum-likelihood tree."""
    matrix = source.read(data)
    with cogtree.cluster(scheduler):
        fit = cogtree.infer(
            matrix,
            model,
            constraint=read_hypothesis(constraint) if constraint else None,
            progress=True,
            resume=True,
            **vars(search),
        )
    show_fit(fit, json=json)
