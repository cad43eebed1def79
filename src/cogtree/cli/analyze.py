from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import cogtree
from cogtree.analyses.analyze import FILES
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
from cogtree.messages import notices
from cogtree.models.names import DEFAULT_MODEL


def analyze(
    data: DataPath = None,
    /,
    *,
    output: Annotated[
        Path | None,
        Parameter(
            alias="-o", help="The folder for the results. By default, DATA's name + -result."
        ),
    ] = None,
    model: ModelOption = DEFAULT_MODEL,
    json: Json = False,
    search: Search = DEFAULT_SEARCH,
    source: Input = DEFAULT_INPUT,
) -> None:
    """Infer a tree, and write it with a report."""
    folder = output or Path(f"{data.stem if data else 'example'}-result")
    analysis = cogtree.analyze(
        source.read(data), folder, model=model, progress=True, **vars(search)
    )
    show_fit(analysis.fit, json=json, newick=False)
    notices.info("Wrote %s.", ", ".join(str(folder / name) for name in FILES))
