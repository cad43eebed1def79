"""A few plain sentences that follow from the numbers."""

from collections.abc import Iterator, Sequence
from statistics import median

import numpy as np

from cogtree.analyses.findings import Findings
from cogtree.analyses.support import FAIR, FEWEST_CONCEPTS, SOLID, Branch, list_groups
from cogtree.data.bitvector import KAPPAS
from cogtree.formats.filters import list_cautions
from cogtree.inference.remarks import remark_on_saturation
from cogtree.messages import count, name_some
from cogtree.trees.support import as_percent

_MOST_GROUPS_NAMED = 3
_MOST_MEMBERS_NAMED = 4
# The paper's whole datasets overfit by 0.03 and its subsets by 0.21 or more.
_TOLERABLE_OVERFIT = 0.1
_CHAIN_LIKE = 0.35


def state_verdict(findings: Findings) -> list[str]:
    return [
        *list_cautions(findings.data),
        *_judge_groups(findings),
        *_judge_root(findings),
        *_judge_reference(findings),
        *_judge_data(findings),
        *_judge_models(findings),
        *findings.left_out,
    ]


def name_group(languages: Sequence[str], findings: Findings) -> str:
    for subgroup in findings.agreement.subgroups if findings.agreement else ():
        if (
            subgroup.name
            and len(subgroup.languages) == len(languages) > 2
            and set(subgroup.languages) == set(languages)
        ):
            return subgroup.name
    if len(languages) <= _MOST_MEMBERS_NAMED:
        return " + ".join(languages)
    everyone = findings.rooting.tree.tip_names
    if 0 < len(everyone) - len(languages) <= _MOST_MEMBERS_NAMED:
        return f"all but {' + '.join(sorted(set(everyone) - set(languages)))}"
    return f"the {len(languages)} from {languages[0]} to {languages[-1]}"


def _name_largest(branches: Sequence[Branch], findings: Findings) -> str:
    largest = sorted(branches, key=lambda each: -len(each.languages))[:_MOST_GROUPS_NAMED]
    named = (f"{name_group(b.languages, findings)} ({as_percent(b.felsenstein)}%)" for b in largest)
    return (": " if len(largest) == len(branches) else ". The largest: ") + "; ".join(named)


def _judge_groups(findings: Findings) -> Iterator[str]:
    groups = list_groups(findings.support.tree, findings.support.branches)
    yield from findings.support.remarks
    if findings.ancestors.data.count_varying() < FEWEST_CONCEPTS:
        return
    solid = [each for each in groups if each.felsenstein >= SOLID]
    fair = [each for each in groups if FAIR <= each.felsenstein < SOLID]
    weak = [each for each in groups if each.felsenstein < FAIR]
    if solid:
        counted = (
            f"{len(solid)} of {count(len(groups), 'group')} {'is' if len(solid) == 1 else 'are'}"
        )
        yield f"{counted} solid, with support of 95% or more{_name_largest(solid, findings)}."
    else:
        yield "No group is solid, with support of 95% or more."
    if fair:
        yield (
            f"{count(len(fair), 'group is', 'groups are')} likely, at 70% to "
            f"94%{_name_largest(fair, findings)}."
        )
    if weak:
        counted = count(len(weak), "group has", "groups have")
        yield (
            f"{counted} support below 70% and should not be relied "
            f"on{_name_largest(weak, findings)}."
        )
    if disputed := [each for each in groups if each.disputed]:
        methods = " and ".join(findings.support.methods).capitalize()
        yield (
            f"{methods} disagree on {count(len(disputed), 'group')}, marked "
            f"† in the figure{_name_largest(disputed, findings)}."
        )
    if unstable := findings.support.unstable:
        yield f"The data do not settle the place of {name_some(unstable)}."
    if findings.support.options["method"] == "ml":
        yield from remark_on_saturation(findings.fit.model, findings.fit.tree)


def _judge_root(findings: Findings) -> Iterator[str]:
    if findings.rooting.misplaced:
        yield findings.rooting.statement


def _judge_reference(findings: Findings) -> Iterator[str]:
    reference, agreement = findings.choices.reference, findings.agreement
    if reference and agreement and agreement.gqd is None:
        yield from agreement.remarks
    elif reference and agreement:
        statuses = [each.status for each in agreement.subgroups]
        yield (
            f"Of the {count(len(statuses), 'subgroup')} in {reference.title}, the tree has "
            f"{statuses.count('found')} and contradicts {statuses.count('contradicted')} "
            f"(quartet distance {agreement.gqd:.2f}, where 0 is full agreement and 0.67 is chance)."
        )
    if findings.constraint_test:
        held = findings.constraint_test.trees[-1]
        chance = (
            f"p = {int(1000 * held.verdict.au) / 1000}" if held.verdict.au >= 0.001 else "p < 0.001"
        )
        yield (
            f"The tree was held to a constraint, which costs {held.behind:.1f} in log-likelihood. "
            f"The data {'reject' if held.rejected else 'do not reject'} it (AU test, {chance}). "
            "Support comes from searches without the constraint."
        )


def _judge_data(findings: Findings) -> Iterator[str]:
    if (delta := findings.properties.delta or 0) >= _CHAIN_LIKE:
        yield (
            f"The languages are not very tree-like (δ = {delta:.2f}), as in a dialect chain, "
            "after much borrowing, or where they parted at about one time."
        )
    if findings.difficulty:
        yield f"Difficulty is {findings.difficulty.difficulty:.2f}. {findings.difficulty.reading}"


def _judge_models(findings: Findings) -> Iterator[str]:
    if findings.crossval:
        binary, cog = findings.crossval.models
        # One split with a change that training never saw would decide a mean.
        errors = {each.model: max(median(each.relative_errors), 0) for each in (binary, cog)}
        carried = [model for model, error in errors.items() if error < _TOLERABLE_OVERFIT]
        able = " and ".join(carried) + " alone" * (len(carried) == 1) or "neither BIN nor COG"
        leads = np.subtract(cog.test_log_likelihoods, binary.test_log_likelihoods)
        better = "COG" if leads.min() > 0 else "BIN" if leads.max() < 0 else "Neither"
        shaky = "" if carried else " Support allows for that, but the models' estimates are shaky."
        yield (
            f"The data can carry {able} without overfitting: unseen concepts fit "
            f"{errors['BIN']:.0%} worse under BIN and {errors['COG']:.0%} under COG, and 10% would "
            f"be too much. {better} predicts them better.{shaky}"
        )
    largest = max(findings.properties.kappa_subsets.get(kappa, 0) for kappa in KAPPAS)
    branches = 2 * findings.fit.languages - 3
    if findings.data.marks_concepts and largest <= branches:
        sizes = f"at most {count(largest, 'concept')} for {branches} branch lengths"
        if findings.fit.kappa:
            yield f"This subset is too small for its model: it has {sizes}."
        else:
            yield f"The data are too few for the models that need --kappa, which would get {sizes}."
