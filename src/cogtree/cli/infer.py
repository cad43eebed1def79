import cogtree
from cogtree.cli.display import show_fit
from cogtree.cli.options import (
    DEFAULT_INPUT,
    DataPath,
    Input,
    Json,
    Kappa,
    ModelOption,
    Seed,
    Starts,
    Threads,
)
from cogtree.models.names import DEFAULT_MODEL


def infer(
    data: DataPath = None,
    /,
    *,
    model: ModelOption = DEFAULT_MODEL,
    kappa: Kappa = None,
    starts: Starts = 20,
    seed: Seed = 1,
    threads: Threads = None,
    json: Json = False,
    source: Input = DEFAULT_INPUT,
) -> None:
    """Search for the maximum-likelihood tree."""
    matrix = source.read(data)
    fit = cogtree.infer(
        matrix, model, kappa=kappa, starts=starts, seed=seed, threads=threads, progress=True
    )
    show_fit(fit, json=json)
