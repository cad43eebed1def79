"""Results as tables, drawings and pages."""

# Each registers how some results are shown.
from cogtree.report import data_sections, notebook, sections  # noqa: F401
