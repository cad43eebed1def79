import cogtree
from cogtree.cli.display import show
from cogtree.cli.options import DEFAULT_INPUT, DEFAULT_SEARCH, DataPath, Input, Json, Models, Search


def compare(
    data: DataPath = None,
    /,
    *,
    models: Models = None,
    json: Json = False,
    search: Search = DEFAULT_SEARCH,
    source: Input = DEFAULT_INPUT,
) -> None:
    """Fit several models, and rank those that can be compared."""
    comparison = cogtree.compare(source.read(data), models, progress=True, **vars(search))
    show(comparison, json=json)
