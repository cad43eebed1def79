from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import cogtree
from cogtree.cli import options
from cogtree.cli.display import show_json
from cogtree.messages import notices


def root(
    tree: Annotated[Path, Parameter(help="A Newick or NEXUS file.")],
    /,
    *,
    outgroup: options.Outgroup = "",
    root_by: options.RootBy = "variance",
    json: options.Json = False,
) -> None:
    """Root a tree, and print it as Newick."""
    rooting = cogtree.root(cogtree.read_tree(tree), root_by, outgroup=outgroup)
    if not rooting.misplaced:
        notices.info("%s", rooting.statement)
    if json:
        show_json(rooting.to_dict())
    else:
        print(rooting.tree)
