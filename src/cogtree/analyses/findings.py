"""Everything that `analyze` finds out about one dataset."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from cogtree.analyses.ancestors import Ancestors, reconstruct
from cogtree.analyses.crossval import CrossValidation, crossval
from cogtree.analyses.difficulty import Difficulty, difficulty
from cogtree.analyses.distance import Distance, distance
from cogtree.analyses.plan import Effort, make_plan
from cogtree.analyses.properties import Properties, inspect
from cogtree.analyses.root import Rooting, RootMethod, find_languages, root
from cogtree.analyses.support import Support, bootstrap_fit
from cogtree.analyses.topotest import TopologyTest, topotest
from cogtree.data.matrix import CognateMatrix
from cogtree.formats.classification import Classification
from cogtree.inference.constraint import Hypothesis
from cogtree.inference.infer import infer
from cogtree.inference.result import Fit
from cogtree.messages import CogtreeError, Displayed, require_at_least
from cogtree.models.names import ModelName
from cogtree.trees.tree import Tree

_SPLITS, _STARTS_A_SPLIT = 5, 2


class Choices(NamedTuple):
    """The keywords of `analyze` that can change its result."""

    model: str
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
    selected = ModelName.parse(choices.model, choices.kappa).select(data)
    plan = make_plan(selected, choices.effort)
    outgroup = find_languages(choices.outgroup, data.languages)
    starts = plan.starts if choices.starts is None else choices.starts
    replicates = plan.replicates if choices.replicates is None else choices.replicates
    require_at_least(2, 2 if replicates is None else replicates, "number of replicates")
    running: dict[str, Any] = {"seed": choices.seed, "threads": threads, "progress": progress}
    searching = {**running, "kappa": choices.kappa}
    left_out = list(plan.left_out)

    fit = infer(data, choices.model, constraint=choices.constraint, starts=starts, **searching)
    rooting = root(fit.tree, choices.root_by, outgroup=outgroup)
    support = replace(bootstrap_fit(data, fit, replicates, **running), tree=rooting.tree)
    measured = validated = agreement = tested = None
    if choices.constraint is not None:
        hypotheses = {"constrained": fit.tree}
        tested = topotest(data, hypotheses, choices.model, starts=starts, **searching)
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
            agreement = distance(fit.tree, choices.reference, data.languages)
        except CogtreeError as error:
            left_out.append(str(error))
    return {
        "data": data,
        "choices": choices,
        "fit": fit,
        "rooting": rooting,
        "support": support,
        "ancestors": reconstruct(data, fit, rooting),
        "properties": inspect(data, kappa=choices.kappa),
        "difficulty": measured,
        "crossval": validated,
        "agreement": agreement,
        "constraint_test": tested,
        "left_out": tuple(left_out),
    }
