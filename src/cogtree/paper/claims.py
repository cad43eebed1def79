"""Each of the paper's claims, beside what this corpus gives."""

from collections.abc import Iterable, Iterator
from statistics import fmean, median
from typing import Any

from cogtree.data.bitvector import KAPPAS
from cogtree.paper.tables import Row, Tables
from cogtree.paper.tasks import MODELS


def select(tables: Tables, table: str, column: str, **wanted: Any) -> dict[str, Any]:
    """One column by dataset, from the rows that have the `wanted` values."""
    rows = (row for row in tables.get(table, ()) if wanted.items() <= row.items())
    return {row["dataset"]: row[column] for row in rows}


def weigh_claims(tables: Tables) -> list[Row]:
    """A claim is left out if the parts that were run say nothing about it."""
    found = (*_weigh_data(tables), *_weigh_models(tables), *_weigh_prediction(tables))
    return [dict(zip(("source", "paper", "this_corpus"), each, strict=True)) for each in found]


def _tally(truths: Iterable[bool]) -> str:
    listed = list(truths)
    return f"{sum(listed)} of {len(listed)}"


def _weigh_data(tables: Tables) -> Iterator[tuple[str, str, str]]:
    entropies = {
        kind: select(tables, "entropy", "entropy_bits", kind=kind).values()
        for kind in ("cognates", "DNA")
    }
    if described := [
        f"{kind} {median(v):,.0f} bits ({min(v):,.0f} to {max(v):,.0f})"
        for kind, v in entropies.items()
        if v
    ]:
        yield (
            "Figures 1, 2",
            "Cognate data have no more entropy than DNA",
            f"Medians: {'; '.join(described)}",
        )
    if "subsets" not in tables:
        return
    counts = (
        _tally(select(tables, "subsets", "qualifies", kappa=kappa).values()) for kappa in KAPPAS
    )
    yield (
        "Figures 5, 13",
        "Many subsets have fewer concepts than languages, the more so at larger κ",
        f"Qualifying at κ = 2 to 6: {', '.join(counts)}",
    )
    singles = select(tables, "nu", "share", nu=1).values()
    yield (
        "Figure 10",
        "Most cells have one class",
        f"In {_tally(each > 0.5 for each in singles)} datasets; median share "
        f"{median(singles or [0]):.0%}",
    )
    if cells := [row["cells"] for row in tables.get("symbols", ()) if row["kappa"] == 5]:
        yield (
            "Figure 11",
            "At κ = 5, many symbols never occur",
            f"{fmean(each == 0 for each in cells):.0%} never occur",
        )
    sizes = [row["concepts"] for row in tables["subsets"] if row["concepts"]] or [0]
    yield (
        "Figure 12",
        "Almost all subsets have under 50 concepts",
        f"{_tally(each < 50 for each in sizes)}; median {median(sizes):g}",
    )


def _weigh_models(tables: Tables) -> Iterator[tuple[str, str, str]]:
    for source, claim, model, larger, smaller in (
        (
            "Figure 6",
            "Under COGs, neither rate is clearly the higher",
            "COGs",
            "lambda_plus",
            ["lambda_0"],
        ),
        (
            "Figure 7",
            "Under COG, π₁ is the largest frequency in most subsets",
            "COG",
            "pi_1",
            ["pi_2", "pi_3"],
        ),
        (
            "Figure 8",
            "Under COG, λ₁ exceeds λ₂ in over 70% of subsets",
            "COG",
            "lambda_1",
            ["lambda_2"],
        ),
    ):
        first, *others = (
            select(tables, "estimates", "value", kappa=3, model=model, parameter=name)
            for name in (larger, *smaller)
        )
        if first:
            wins = _tally(all(first[name] > other[name] for other in others) for name in first)
            yield source, claim, f"{larger} is the larger in {wins} at κ = 3"
    for kappa, claim in (
        (3, "At κ = 3, the models fit about equally well"),
        (5, "At κ = 5, GTR fits far worse"),
    ):
        scores = {
            model: select(tables, "models", "aic", kappa=kappa, model=model).values()
            for model in MODELS[1:]
        }
        if all(scores.values()):
            yield (
                "Figure 9",
                claim,
                f"Median AIC of {len(scores['MK'])}: "
                + ", ".join(f"{model} {median(v):.0f}" for model, v in scores.items()),
            )
    for scope, models, claim in (
        ("subset", MODELS, "On κ = 3 subsets, median errors are 0.21 (MK) to 0.40 (GTR)"),
        ("whole", ["BIN"], "On whole datasets, BIN's median error is 0.03"),
        ("variable concepts", ["BIN", "COG"], "(COG on a whole dataset is not in the paper)"),
    ):
        errors = {
            model: select(tables, "crossval", "relative_error", scope=scope, model=model).values()
            for model in models
        }
        if all(errors.values()):
            yield (
                "Figure 14",
                claim,
                f"Median error of {len(errors['BIN'])}: "
                + ", ".join(f"{model} {median(v):.3f}" for model, v in errors.items()),
            )


def _weigh_prediction(tables: Tables) -> Iterator[tuple[str, str, str]]:
    measured = select(tables, "difficulty", "difficulty", lower_effort="")
    for column, claim in (
        (
            "predicted_as_in_the_paper",
            "Trained on whole wordlists alone, a predictor's error is 0.16",
        ),
        ("predicted_by_cogtree", "There are too few cognate data to train a good predictor"),
    ):
        predicted = select(tables, "difficulty", column)
        if errors := [
            abs(predicted[name] - value)
            for name, value in measured.items()
            if predicted[name] is not None
        ]:
            guessing = fmean(abs(value - median(measured.values())) for value in measured.values())
            who = "cogtree's predictor: " * column.endswith("cogtree")
            yield (
                "Section 4",
                claim,
                f"{who}{fmean(errors):.3f}, where guessing the median gives {guessing:.3f}",
            )
