import cogtree
from cogtree.cli import options
from cogtree.cli.display import show
from cogtree.report.plots import plot_properties


def inspect(
    data: options.DataPath = None,
    /,
    *,
    kappa: options.Kappa = None,
    figure: options.FigurePath = None,
    json: options.Json = False,
    source: options.Input = options.DEFAULT_INPUT,
) -> None:
    """Describe the data: size, entropy, gaps, and how tree-like they are."""
    write = options.prepare_figure(figure)
    properties = cogtree.inspect(source.read_any(data), kappa=kappa)
    if figure and not properties.by_language:
        raise cogtree.CogtreeError("There is no figure for DNA. Leave out --figure.")
    write(lambda kind: plot_properties(properties, kind))
    show(properties, json=json)
