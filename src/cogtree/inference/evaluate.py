"""The likelihood of a given tree."""

import time
from collections.abc import Mapping

from cogtree.data.matrix import CognateMatrix
from cogtree.formats.newick import as_tree
from cogtree.inference.convert import to_arrays
from cogtree.inference.problem import Problem
from cogtree.inference.result import Fit
from cogtree.inference.runner import open_runner
from cogtree.inference.tips import match_tips
from cogtree.inference.warm_up import load_kernels
from cogtree.messages import CogtreeError, warn_all
from cogtree.models.names import DEFAULT_MODEL, ModelName
from cogtree.trees.tree import Tree


def evaluate(
    data: CognateMatrix,
    tree: Tree | str | None = None,
    model: str | None = None,
    *,
    kappa: int | None = None,
    fixed: Fit | Mapping[str, float] | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Fit:
    """Fit branch lengths and parameters on a given topology (a `Tree` or Newick text).

    With `fixed`, nothing is fitted. An earlier `Fit` supplies the model, the parameters and the
    tree with its lengths. A mapping supplies the parameters, and `tree` its own lengths.
    A node with more than three branches stays unresolved.
    """
    if not isinstance(fixed, Fit | Mapping | None):
        raise CogtreeError("To hold a stored result fixed, open it with cogtree.read_result.")
    given = None if tree is None else as_tree(tree)
    earlier = fixed if isinstance(fixed, Fit) else None
    problem = Problem.pose(data, _choose_model(model, kappa, earlier))
    trees = [each for each in (earlier and earlier.tree, given) if each]
    if not trees:
        raise CogtreeError(
            "There is no tree to evaluate. Give one with --tree, or a result with --fixed."
        )
    shape, *others = (match_tips(each, data.languages, problem.tip_names) for each in trees)
    if others and others[0].splits() != shape.splits():
        raise CogtreeError(
            "The tree's topology differs from the fixed result's, so that result's branch lengths "
            "do not apply to it. Give only one of the two."
        )
    if fixed is None:
        problem.require_variation()
    elif any(length is None or length < 0 for length in shape.lengths[1:]):
        raise CogtreeError("To hold a tree fixed, every branch needs a length of zero or more.")
    fit = fit_shape(problem, shape, fixed, threads, progress)
    warn_all(fit.remarks)
    return fit


def fit_shape(
    problem: Problem,
    shape: Tree,
    fixed: Fit | Mapping[str, float] | None,
    threads: int | None,
    progress: bool,
) -> Fit:
    """`shape` is unrooted, with exactly the problem's tips."""
    load_kernels(problem, searching=False)
    started = time.perf_counter()
    with open_runner(threads, progress, problem.estimate_bytes()) as runner:
        from cogtree.inference.candidate import NO_FIT, Candidate, refit
        from cogtree.inference.search import fit_topology

        bound = problem.name.bind(problem.data)
        back, lengths = to_arrays(shape, problem.tip_names)
        if fixed is None:
            best = fit_topology(bound, back, lengths, runner)
        else:
            held = bound.locate_within_bounds(fixed.parameters if isinstance(fixed, Fit) else fixed)
            best = refit(bound, Candidate(back, lengths, held), NO_FIT, runner.stop)
    return problem.describe(bound, best, {"fixed": fixed is not None}, started)


def _choose_model(model: str | None, kappa: int | None, earlier: Fit | None) -> ModelName:
    if earlier is None:
        return ModelName.parse(model or DEFAULT_MODEL, kappa)
    name = ModelName.parse(model or earlier.model, earlier.kappa if kappa is None else kappa)
    if str(name) != earlier.model or (name.base != "BIN" and name.kappa != earlier.kappa):
        subset = f" with --kappa {earlier.kappa}" if earlier.kappa else ""
        raise CogtreeError(
            f"The fixed result is for {earlier.model}{subset}. "
            "Leave out the model and kappa to use it."
        )
    return name
