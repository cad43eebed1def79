"""Branch support, by a bootstrap that resamples concepts."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.random import SeedSequence, default_rng

from cogtree.data.matrix import CognateMatrix
from cogtree.inference.convert import to_tree
from cogtree.inference.evaluate import find_fit
from cogtree.inference.problem import Problem
from cogtree.inference.remarks import drop_unresolved
from cogtree.inference.result import Fit, stamp
from cogtree.inference.runner import Runner, open_runner
from cogtree.inference.warm_up import load_kernels
from cogtree.kernels.layout import Floats, Integers
from cogtree.messages import Displayed, notices, require_at_least
from cogtree.models.names import DEFAULT_MODEL, ModelName
from cogtree.trees.splits import Splits, find_splits
from cogtree.trees.support import Recurrence, as_percent, count_recurrence, find_consensus
from cogtree.trees.tree import Tree

SOLID, FAIR = 0.95, 0.7
MOST_REPLICATES = 1000
_BATCH = 100
_ENOUGH_PRECISION = 0.02
_UNSTABLE_FROM = 0.5
_NO_CONCEPTS = (
    "The file marks no concepts, so the bootstrap resampled columns. "
    "A concept's columns are not independent, so this support is likely too high."
)


class Branch(NamedTuple):
    node: int  # the one below it, in the tree
    languages: tuple[str, ...]  # those below it
    felsenstein: float
    transfer: float


@dataclass(frozen=True, kw_only=True, repr=False)
class Support(Displayed):
    """A tree, and the trees of resampled data that say how far to trust it."""

    tree: Tree
    replicates: tuple[Tree, ...]  # without the branches that have no length
    resampled: str  # concepts, or columns if the file marks none
    remarks: tuple[str, ...]
    options: dict[str, Any]
    input: dict[str, Any]

    @cached_property
    def _splits(self) -> list[Splits]:
        names = sorted(self.tree.tip_names)
        return [find_splits(each, names) for each in self.replicates]

    @cached_property
    def recurrence(self) -> Recurrence:
        return count_recurrence(self.tree, self._splits, sorted(self.tree.tip_names))

    @cached_property
    def branches(self) -> tuple[Branch, ...]:
        felsenstein, transfer, _ = self.recurrence
        return tuple(
            Branch(node, self.tree.list_names_below(node), share, transfer[node])
            for node, share in felsenstein.items()
        )

    @property
    def labelled_tree(self) -> Tree:
        """With Felsenstein support, in percent, as the labels of the inner nodes."""
        shares = self.recurrence.felsenstein
        return self.tree.relabel({node: as_percent(share) for node, share in shares.items()})

    @property
    def consensus(self) -> Tree:
        """The groups that more than half of the replicates have."""
        return find_consensus(self._splits, sorted(self.tree.tip_names))

    @property
    def unstable(self) -> dict[str, float]:
        """The languages that wander, worst first, with the groups that each breaks a replicate."""
        ranked = sorted(self.recurrence.groups_broken.items(), key=lambda pair: -pair[1])
        return {name: broken for name, broken in ranked if broken >= _UNSTABLE_FROM}

    @property
    def standard_error(self) -> float:
        """How much other replicates would move a branch's support: the root mean square."""
        variances = [share * (1 - share) for share in self.recurrence.felsenstein.values()]
        return math.sqrt(sum(variances) / max(len(variances), 1) / len(self.replicates))

    def to_dict(self) -> dict[str, Any]:
        return stamp(
            {
                "tree": str(self.labelled_tree),
                "consensus": str(self.consensus),
                "replicates": len(self.replicates),
                "resampled": self.resampled,
                "standard_error": self.standard_error,
                "branches": [
                    {key: value for key, value in each._asdict().items() if key != "node"}
                    for each in self.branches
                ],
                "unstable_languages": self.unstable,
                "remarks": self.remarks,
                "options": self.options,
                "input": self.input,
            }
        )


def bootstrap(
    data: CognateMatrix,
    tree: Tree | str | None = None,
    model: str = DEFAULT_MODEL,
    *,
    replicates: int | None = None,
    kappa: int | None = None,
    starts: int = 20,
    seed: int = 1,
    threads: int | None = None,
    progress: bool = False,
) -> Support:
    """Support for `tree`, or for the best tree, from searches on resampled concepts.

    Without a number of `replicates`, they go on until support has a standard error of two points.
    """
    require_at_least(0, seed, "seed")
    fit = find_fit(
        data, tree, model, kappa=kappa, starts=starts, seed=seed, threads=threads, progress=progress
    )
    return bootstrap_fit(data, fit, replicates, seed, threads, progress)


def bootstrap_fit(
    data: CognateMatrix,
    fit: Fit,
    replicates: int | None,
    seed: int,
    threads: int | None,
    progress: bool,
) -> Support:
    problem = Problem.pose(data, ModelName.parse(fit.model, fit.kappa))
    load_kernels(problem, searching=True)
    with open_runner(threads, progress, problem.estimate_bytes()) as runner:
        coordinates = problem.name.bind(problem.data).locate(fit.parameters)
        estimate = partial(estimate_briefly, problem.name, coordinates, runner.stop)
        return resample(problem.data, fit.tree, estimate, replicates, seed, runner)


def resample(
    data: CognateMatrix,
    tree: Tree,
    estimate: Callable[[CognateMatrix, SeedSequence], Tree],
    replicates: int | None,
    seed: int,
    runner: Runner,
) -> Support:
    """The bootstrap, for any way to `estimate` a tree."""
    require_at_least(
        2, MOST_REPLICATES if replicates is None else replicates, "number of replicates"
    )
    support = Support(
        tree=tree,
        replicates=(),
        resampled="concepts" if data.marks_concepts else "columns",
        remarks=() if data.marks_concepts else (_NO_CONCEPTS,),
        options={"replicates": replicates, "seed": seed},
        input=data.source.identify(),
    )
    for remark in support.remarks:
        notices.warning("%s", remark)
    for seeds in _spawn_batches(seed, replicates):
        trees = runner.map("Bootstrapping", partial(_replicate, data, estimate), seeds)
        support = replace(support, replicates=(*support.replicates, *trees))
        if replicates is None and support.standard_error <= _ENOUGH_PRECISION:
            break
    return support


def estimate_briefly(
    name: ModelName,
    coordinates: Floats | None,
    stop: Integers,
    data: CognateMatrix,
    seed: SeedSequence,
) -> Tree:
    """The tree of one replicate. A branch without length is no evidence, and is left out."""
    from cogtree.inference.search import search_briefly

    best = search_briefly(name.bind(data), seed, stop, coordinates)
    return drop_unresolved(to_tree(best.back, best.lengths, data.names))


def _spawn_batches(seed: int, replicates: int | None) -> Iterator[Sequence[SeedSequence]]:
    seeds = SeedSequence([seed, 1])
    sizes = (
        [replicates] if replicates else [2 * _BATCH] + [_BATCH] * (MOST_REPLICATES // _BATCH - 2)
    )
    return map(seeds.spawn, sizes)


def _replicate(
    data: CognateMatrix, estimate: Callable[[CognateMatrix, SeedSequence], Tree], seed: SeedSequence
) -> Tree:
    concepts = len(data.concepts)
    drawn = np.sort(default_rng(seed).integers(concepts, size=concepts))
    return estimate(data.take_concepts(drawn), seed)
