"""Information criteria for several models on one dataset."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cogtree.data.matrix import CognateMatrix
from cogtree.inference.infer import infer
from cogtree.inference.result import Fit, stamp
from cogtree.messages import Displayed, count, warn_all, without_repeats
from cogtree.models.names import parse_models


@dataclass(frozen=True)
class Standing:
    """A fit among its rivals. Without a rival, it has no rank, difference or weight."""

    fit: Fit
    rank: int | None = None
    delta_aic: float | None = None
    akaike_weight: float | None = None

    def to_dict(self) -> dict[str, Any]:
        return self.fit.to_dict() | {
            key: value for key, value in vars(self).items() if key != "fit"
        }


@dataclass(frozen=True)
class Comparison(Displayed):
    """`models` is in the order asked for."""

    models: tuple[Standing, ...]
    remarks: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return stamp({"models": [each.to_dict() for each in self.models], "remarks": self.remarks})


def compare(
    data: CognateMatrix,
    models: str | Sequence[str] | None = None,
    *,
    kappa: int | None = None,
    starts: int = 20,
    seed: int = 1,
    threads: int | None = None,
    progress: bool = False,
) -> Comparison:
    """Search under each model, and rank by AIC those that saw the same encoding.

    `models` is a list of names, or one string with commas.
    """
    names = parse_models(models, kappa, data)
    with without_repeats():
        fits = [
            infer(
                data,
                str(name),
                kappa=kappa,
                starts=starts,
                seed=seed,
                threads=threads,
                progress=progress,
            )
            for name in names
        ]
    groups: dict[str, list[Fit]] = {}
    for fit in fits:
        groups.setdefault(fit.encoding, []).append(fit)
    remarks = []
    if len(groups) > 1:
        described = "; ".join(
            f"{', '.join(fit.model for fit in group)} on {group[0].columns:,} {encoding} columns"
            for encoding, group in groups.items()
        )
        remarks.append(
            f"These fits saw different encodings ({described}), so their likelihoods cannot be "
            "ranked against each other. crossval compares them per concept."
        )
    least = min(fits, key=lambda fit: fit.concepts or 0)
    if least.concepts and least.concepts < least.languages:
        remarks.append(
            f"There are only {count(least.concepts, 'concept')} for {least.languages} languages: "
            "too few to trust the estimates or the ranking."
        )
    warn_all(remarks)
    return Comparison(tuple(_rank(fit, groups[fit.encoding]) for fit in fits), tuple(remarks))


def _rank(fit: Fit, rivals: Sequence[Fit]) -> Standing:
    if len(rivals) == 1:
        return Standing(fit)
    lowest = min(each.aic for each in rivals)
    evidence = sum(math.exp((lowest - each.aic) / 2) for each in rivals)
    rank = 1 + sum(each.aic < fit.aic for each in rivals)
    return Standing(fit, rank, fit.aic - lowest, math.exp((lowest - fit.aic) / 2) / evidence)
