from typing import Annotated

from cyclopts import Parameter

import cogtree
from cogtree.cli import options
from cogtree.cli.display import show
from cogtree.formats.folder import check_folder, write_folder
from cogtree.report.exports import SUPPORT_FILES, export_support


def bootstrap(
    data: options.DataPath = None,
    /,
    *,
    output: options.OptionalFolder = None,
    tree: Annotated[
        str | None, Parameter(help="The tree to judge. By default, the method's own.")
    ] = None,
    method: options.MethodOption = None,
    model: options.MethodModel = None,
    ignore_forms: options.IgnoreForms = False,
    replicates: options.Replicates = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
    search: options.Search = options.DEFAULT_SEARCH,
    source: options.Input = options.DEFAULT_INPUT,
) -> None:
    """Find each branch's support, by resampling the concepts."""
    if output:
        check_folder(output, "bootstrap", SUPPORT_FILES)
    given = options.read_tree(tree) if tree else None
    with cogtree.cluster(scheduler):
        support = cogtree.bootstrap(
            source.read(data),
            given,
            model,
            method=method,
            ignore_forms=ignore_forms,
            replicates=replicates,
            progress=True,
            **vars(search),
        )
    if output:
        write_folder(output, "bootstrap", export_support(support), support.to_dict())
    show(support, json=json)
