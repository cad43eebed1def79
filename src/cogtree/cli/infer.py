import cogtree
from cogtree.cli.display import show_fit
from cogtree.cli.options import (
    DEFAULT_INPUT,
    DEFAULT_SEARCH,
    DataPath,
    Input,
    Json,
    ModelOption,
    Search,
)
from cogtree.models.names import DEFAULT_MODEL


def infer(
    data: DataPath = None,
    /,
    *,
    model: ModelOption = DEFAULT_MODEL,
    json: Json = False,
    search: Search = DEFAULT_SEARCH,
    source: Input = DEFAULT_INPUT,
) -> None:
    """Search for the maximum-likelihood tree."""
    matrix = source.read(data)
    fit = cogtree.infer(matrix, model, progress=True, **vars(search))
    show_fit(fit, json=json)
