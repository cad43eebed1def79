"""Language trees from cognate-coded wordlists."""

from cogtree.analyses.analyze import Analysis, analyze
from cogtree.data.matrix import CognateMatrix, Concept, Language, Word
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
    "Concept",
    "Fit",
    "Language",
    "Tree",
    "Word",
    "__version__",
    "analyze",
    "evaluate",
    "example",
    "infer",
    "read",
    "read_result",
    "read_tree",
]
