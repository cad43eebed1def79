from typing import Annotated

from cyclopts import Parameter

import cogtree
from cogtree.cli import options
from cogtree.cli.display import show
from cogtree.report.plots import plot_sufficiency


def sufficiency(
    data: options.DataPath = None,
    /,
    *,
    model: Annotated[str | None, Parameter(help="BIN, with +ASC under ten languages.")] = None,
    pairs: Annotated[int, Parameter(help="Pairs of subsamples at each size.")] = 40,
    figure: options.FigurePath = None,
    json: options.Json = False,
    run: options.Run = options.DEFAULT_RUN,
    source: options.Input = options.DEFAULT_INPUT,
) -> None:
    """Estimate what more concepts would buy."""
    write = options.prepare_figure(figure)
    curve = cogtree.sufficiency(source.read(data), model, pairs=pairs, progress=True, **vars(run))
    write(lambda kind: plot_sufficiency(curve, kind))
    show(curve, json=json)
