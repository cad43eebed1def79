"""Language trees from cognate-coded wordlists."""

from cogtree.analyses.analyze import Analysis, analyze
from cogtree.analyses.compare import Comparison, compare
from cogtree.analyses.crossval import CrossValidation, crossval
from cogtree.analyses.simulate import Simulation, simulate
from cogtree.data.matrix import CognateMatrix, Concept, Language, Word
from cogtree.formats.convert import convert
from cogtree.formats.fetch import Download, fetch
from cogtree.formats.options import ReadOptions
from cogtree.formats.read import example, read, read_tree
from cogtree.inference.evaluate import evaluate
from cogtree.inference.infer import infer
from cogtree.inference.result import Fit, read_result
from cogtree.messages import CogtreeError
from cogtree.trees.tree import Tree
from cogtree.version import __version__

__all__ = [
    "Analysis",
    "CognateMatrix",
    "CogtreeError",
    "Comparison",
    "Concept",
    "CrossValidation",
    "Download",
    "Fit",
    "Language",
    "ReadOptions",
    "Simulation",
    "Tree",
    "Word",
    "__version__",
    "analyze",
    "compare",
    "convert",
    "crossval",
    "evaluate",
    "example",
    "fetch",
    "infer",
    "read",
    "read_result",
    "read_tree",
    "simulate",
]
