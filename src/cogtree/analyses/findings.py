"""Everything that `analyze` finds out about one dataset."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from cogtree.analyses.ancestors import Ancestors, reconstruct
from cogtree.analyses.bootstrap import Method, Request, find_supported_tree
from cogtree.analyses.crossval import CrossValidation, crossval
from cogtree.analyses.difficulty import Difficulty, difficulty
from cogtree.analyses.distance import Distance, distance
from cogtree.analyses.plan import Effort, make_plan
from cogtree.analyses.properties import Properties, inspect
from cogtree.analyses.root import Rooting, RootMethod, find_languages, root
from cogtree.analyses.support import Support
from cogtree.analyses.topotest import TopologyTest, topotest
from cogtree.data.matrix import CognateMatrix
from cogtree.formats.classification import Classification
from cogtree.inference.constraint import Hypothesis
from cogtree.inference.evaluate import evaluate
from cogtree.inference.result import Fit
from cogtree.messages import CogtreeError, Displayed, holding_back
from cogtree.models.names import DEFAULT_MODEL, ModelName
from cogtree.trees.tree import Tree

_SPLITS, _STARTS_A_SPLIT = 5, 2


class Choices(NamedTuple):
    """The keywords of `analyze` that can change its result."""

    method: Method | None
    model: str | None
    ignore_forms: bool
    reference: Classification | None
    constraint: Hypothesis | None
    outgroup: str | Sequence[str]
    root_by: RootMethod
    effort: Effort
    replicates: int | None
    kappa: int | None
    starts: int | None
    seed: int


@dataclass(frozen=True, kw_only=True, repr=False)
class Findings(Displayed):
    """A part that was not asked for, or that the data do not allow, is None."""

    data: CognateMatrix
    choices: Choices
    fit: Fit
    rooting: Rooting
    support: Support
    ancestors: Ancestors
    properties: Properties
    difficulty: Difficulty | None
    crossval: CrossValidation | None
    agreement: Distance | None  # with the reference
    constraint_test: TopologyTest | None
    left_out: tuple[str, ...]

    @property
    def tree(self) -> Tree:
        """Rooted, with support in percent on the inner nodes."""
        return self.support.labelled_tree


def investigate(
    data: CognateMatrix, choices: Choices, threads: int | None, progress: bool
) -> dict[str, Any]:
    """The fields of `Findings`."""
    started = time.perf_counter()
    model = choices.model or DEFAULT_MODEL
    plan = make_plan(ModelName.parse(model, choices.kappa).select(data), choices.effort)
    outgroup = find_languages(choices.outgroup, data.languages)
    starts = plan.starts if choices.starts is None else choices.starts
    replicates = plan.replicates if choices.replicates is None else choices.replicates
    request = Request(
        choices.method,
        choices.model,
        choices.constraint,
        choices.ignore_forms,
        replicates,
        choices.kappa,
        starts,
        choices.seed,
    ).settle()
    searching: dict[str, Any] = {
        "kappa": choices.kappa,
        "seed": choices.seed,
        "threads": threads,
        "progress": progress,
    }
    left_out = list(plan.left_out)

    fit, support = find_supported_tree(data, None, request, threads, progress)
    fit = fit or _fit_model(data, support, request, threads, started)
    rooting = root(support.tree, choices.root_by, outgroup=outgroup)
    measured = validated = agreement = tested = None
    if choices.constraint is not None:
        hypotheses = {"constrained": fit.tree}
        tested = topotest(data, hypotheses, model, starts=starts, **searching)
    if plan.difficulty:
        try:
            measured = difficulty(data, **searching)
        except CogtreeError as error:
            left_out.append(str(error))
    if plan.crossval:
        try:
            validated = crossval(
                data, "BIN,COG", splits=_SPLITS, starts=_STARTS_A_SPLIT, **searching
            )
        except CogtreeError as error:
            left_out.append(f"Models were not cross-validated. {error}")
    if choices.reference:
        try:
            agreement = distance(support.tree, choices.reference, data.languages)
        except CogtreeError as error:
            left_out.append(str(error))
    return {
        "data": data,
        "choices": choices,
        "fit": fit,
        "rooting": rooting,
        "support": replace(support, tree=rooting.tree),
        "ancestors": reconstruct(data, fit, rooting),
        "properties": inspect(data, kappa=choices.kappa),
        "difficulty": measured,
        "crossval": validated,
        "agreement": agreement,
        "constraint_test": tested,
        "left_out": tuple(left_out),
    }


def _fit_model(
    data: CognateMatrix, support: Support, request: Request, threads: int | None, started: float
) -> Fit:
    """The model on another method's tree. Its remarks on lengths are not about the drawn ones."""
    about_lengths = f"{ModelName.parse(request.model or DEFAULT_MODEL, request.kappa)}:"
    with holding_back(lambda notice: notice.startswith(about_lengths)):
        fit = evaluate(data, support.tree, request.model, kappa=request.kappa, threads=threads)
    options = {
        "model": fit.model,
        "kappa": fit.kappa,
        "method": request.method,
        "seed": request.seed,
    }
    return replace(fit, options=options, search_seconds=time.perf_counter() - started)
