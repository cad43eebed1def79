"""The HTML report: one file, with nothing to download."""

from cogtree.data.matrix import CognateMatrix
from cogtree.inference.result import Fit
from cogtree.report.layout import choose_scale_bar, place_rows
from cogtree.version import __version__


def render_report(data: CognateMatrix, fit: Fit) -> str:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("cogtree.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html").render(
        data=data,
        fit=fit,
        rows=place_rows(fit.tree),
        scale_bar=choose_scale_bar(fit.tree),
        version=__version__,
    )
