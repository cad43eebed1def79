"""The HTML report: one file, with nothing to download."""

from cogtree.data.matrix import CognateMatrix
from cogtree.inference.result import Fit
from cogtree.report.facts import list_facts
from cogtree.report.layout import lay_out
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
        layout=lay_out(fit.tree),
        facts=list_facts(fit),
        version=__version__,
    )
