import sys
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

import cogtree
from cogtree.cli import options
from cogtree.cli.display import show
from cogtree.messages import count, notices
from cogtree.paper.run import PAGE_FILE
from cogtree.paper.tasks import PARTS


def study(
    corpus: Annotated[Path, Parameter(help="A folder of wordlists or CLDF datasets.")],
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o", help="The folder for the results.")],
    dna: Annotated[
        Path | None, Parameter(help="A folder of DNA alignments, for their entropy.")
    ] = None,
    parts: Annotated[str, Parameter(help="Which parts to run, with commas between.")] = ",".join(
        PARTS
    ),
    datasets: Annotated[
        str, Parameter(help="Only these, with commas between; * is any text.")
    ] = "",
    min_languages: Annotated[int, Parameter(help="What a family of a CLDF dataset needs.")] = 4,
    min_concepts: Annotated[int, Parameter(help="Likewise.")] = 85,
    min_coverage: Annotated[float, Parameter(help="Likewise: its mean mutual coverage.")] = 0.45,
    effort: Annotated[
        Literal["auto", "full"], Parameter(help="auto cuts down the huge tasks.")
    ] = "auto",
    starts: Annotated[int, Parameter(help="Start trees for each search.")] = 20,
    splits: Annotated[int, Parameter(help="Splits for each cross-validation.")] = 10,
    seed: options.Seed = 1,
    threads: options.Threads = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Run the paper's whole study on a corpus. If stopped, the same command goes on."""
    with cogtree.cluster(scheduler):
        found = cogtree.study(
            corpus,
            output,
            dna=dna,
            parts=parts,
            datasets=datasets,
            min_languages=min_languages,
            min_concepts=min_concepts,
            min_coverage=min_coverage,
            effort=effort,
            starts=starts,
            splits=splits,
            seed=seed,
            threads=threads,
            progress=True,
        )
    show(found, json=json)
    notices.info("Wrote %s, with the tables beside it.", output / PAGE_FILE)
    if found.failures:
        sys.exit(
            f"Error: {count(len(found.failures), 'step')} failed. See {output / 'status.csv'}."
        )
