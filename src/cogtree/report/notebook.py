"""How results show themselves in Jupyter."""

from html import escape

from cogtree.analyses.ancestors import Ancestors
from cogtree.analyses.findings import Findings
from cogtree.analyses.root import Rooting
from cogtree.analyses.support import Support
from cogtree.inference.result import Fit
from cogtree.messages import Displayed, render_html
from cogtree.report.drawing import draw
from cogtree.report.page import load_template, render_report, render_svg
from cogtree.report.tables import summarise
from cogtree.trees.tree import Tree


@render_html.register
def _show_sections(result: Displayed) -> str:
    return str(load_template("parts.html").module.sections(summarise(result)))


@render_html.register
def _show_tree(tree: Tree) -> str:
    return render_svg(draw(tree, (), {}, ()))


@render_html.register
def _show_with_tree(result: Fit | Rooting | Ancestors) -> str:
    return _show_tree(result.tree) + _show_sections(result)


@render_html.register
def _show_support(support: Support) -> str:
    drawing = draw(support.tree, support.branches, {}, ())
    return render_svg(drawing) + _show_sections(support)


@render_html.register
def _show_report(findings: Findings) -> str:
    """In a frame, which keeps the report's style and script apart from the notebook's."""
    frame = 'title="Report" sandbox="allow-scripts" style="width:100%;height:48rem;border:0"'
    return f'<div><iframe {frame} srcdoc="{escape(render_report(findings))}"></iframe></div>'
