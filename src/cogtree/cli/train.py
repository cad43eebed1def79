from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import cogtree
from cogtree.analyses.train import EXTRA_DATASETS
from cogtree.cli import options
from cogtree.cli.display import show
from cogtree.formats.corpus import list_datasets


def train(
    corpus: Annotated[Path, Parameter(help="A folder of wordlists, named dataset-family.")],
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o", help="The text model to write.")],
    extra: Annotated[int, Parameter(help="Subsamples and simulations to add.")] = EXTRA_DATASETS,
    seed: options.Seed = 1,
    threads: options.Threads = None,
    json: options.Json = False,
) -> None:
    """Train a difficulty predictor, and measure its error."""
    wordlists = {path.stem: cogtree.read(path) for path in list_datasets(corpus)}
    show(
        cogtree.train(wordlists, output, extra=extra, seed=seed, threads=threads, progress=True),
        json=json,
    )
