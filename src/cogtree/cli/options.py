"""Options that several commands share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import cogtree
from cogtree.formats.options import ReadOptions

DataPath = Annotated[
    Path | None, Parameter(name="DATA", help="A wordlist, a CLDF dataset or a character matrix.")
]
ModelOption = Annotated[
    str, Parameter(help="BIN (+G, +ASC), COG or COGs (+G); with --kappa, also MK or GTR.")
]
Kappa = Annotated[
    int | None, Parameter(help="Use only the concepts with this many classes, 2 to 6.")
]
Models = Annotated[
    str | None, Parameter(help="Names with commas between. By default, all the usual ones.")
]
Seed = Annotated[int, Parameter(help="The same seed gives the same result.")]
Threads = Annotated[int | None, Parameter(help="Cores to use. All of them by default.")]
Json = Annotated[bool, Parameter(help="Print one JSON object, and nothing else.")]


@Parameter(name="*", group="Input")
@dataclass(frozen=True, kw_only=True)
class Input(ReadOptions):
    example: bool = False
    """Use the built-in example in place of DATA."""
    # The command line takes a list as one text with commas.
    languages: str = ""
    exclude_languages: str = ""
    concepts: str = ""
    exclude_concepts: str = ""

    def read(self, path: Path | None) -> cogtree.CognateMatrix:
        if self.example == (path is not None):
            raise cogtree.CogtreeError("Give either a wordlist or --example.")
        options = {key: value for key, value in vars(self).items() if key != "example"}
        return cogtree.read(path, **options) if path else cogtree.example(**options)


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Search:
    """The fields are keywords of every public function that searches."""

    kappa: Kappa = None
    starts: Annotated[int, Parameter(help="Start trees: half by parsimony, half at random.")] = 20
    seed: Seed = 1
    threads: Threads = None


DEFAULT_INPUT = Input()
DEFAULT_SEARCH = Search()
