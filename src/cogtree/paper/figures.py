"""The paper's figures, drawn from a study's tables."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from cogtree.data.bitvector import KAPPAS
from cogtree.paper.claims import select
from cogtree.paper.tables import Tables
from cogtree.paper.tasks import MODELS
from cogtree.report.drawing import INK, PALETTE
from cogtree.report.plots import open_figure, save


def draw_figures(tables: Tables) -> Iterator[tuple[str, bytes]]:
    """Each figure that the tables allow: its caption, and its SVG."""
    for caption, table, height, draw in _FIGURES:
        if table in tables:
            with open_figure(10, height) as figure:
                draw(figure, tables)
                yield caption, save(figure, "svg")


def _box(axes: Any, groups: Mapping[str, Mapping[str, float]], **labels: str) -> None:
    values = [list(each.values()) for each in groups.values()]
    axes.boxplot(values, tick_labels=list(groups), showfliers=False, medianprops={"color": INK})
    for position, each in enumerate(values, 1):
        spread = np.linspace(-0.15, 0.15, len(each))
        axes.plot(position + spread, each, ".", color=PALETTE[0], alpha=0.6, markersize=4)
    axes.set(**labels)
    if not any(values):
        axes.set(yticks=[], xlabel="No dataset qualifies")


def _stack(
    axes: Any, parts: Mapping[str, Mapping[str, float]], *, named: bool, **labels: str
) -> None:
    """A bar for each dataset, cut into the parts' shares."""
    names = sorted({name for each in parts.values() for name in each})
    shares = np.array([[each.get(name, 0) for name in names] for each in parts.values()], float)
    shares /= shares.sum(axis=0)
    order = np.argsort(-shares[0], kind="stable")
    for label, own, top, colour in zip(parts, shares, shares.cumsum(axis=0), PALETTE, strict=False):
        axes.bar(
            range(len(names)), own[order], bottom=(top - own)[order], label=label, color=colour
        )
    axes.set_xticks(
        *((range(len(names)), np.take(names, order)) if named else ([], [])), rotation=90, size=6
    )
    axes.set(xmargin=0.01, ylim=(0, 1), **labels)
    axes.legend(ncols=len(parts), loc="lower center", bbox_to_anchor=(0.5, 1))


def _entropy(figure: Any, tables: Tables) -> None:
    kinds = {
        kind: select(tables, "entropy", "entropy_bits", kind=kind) for kind in ("cognates", "DNA")
    }
    edges = np.linspace(0, max(row["entropy_bits"] for row in tables["entropy"]) + 1, 41)
    for axes, (kind, values) in zip(figure.subplots(1, 2, sharex=True), kinds.items(), strict=True):
        axes.hist(list(values.values()), edges, color=PALETTE[0])
        axes.set(
            xlabel="Entropy (bits)",
            ylabel="Datasets",
            title=f"{len(values)} of {kind}",
            ylim=(0, None),
        )


def _subsets(figure: Any, tables: Tables) -> None:
    def by_kappa(column: str) -> dict[str, dict[str, Any]]:
        return {str(kappa): select(tables, "subsets", column, kappa=kappa) for kappa in KAPPAS}

    counts, sizes, shapes = figure.subplots(1, 3)
    counts.bar(
        KAPPAS, [sum(each.values()) for each in by_kappa("qualifies").values()], color=PALETTE[0]
    )
    counts.set(xlabel="κ", ylabel="Subsets that qualify")
    _box(sizes, by_kappa("concepts"), xlabel="κ", ylabel="Concepts")
    pairs = zip(by_kappa("languages").items(), by_kappa("concepts").values(), strict=True)
    for ((kappa, languages), concepts), colour, marker in zip(
        pairs, PALETTE, "os^Dv", strict=False
    ):
        shapes.plot(
            list(languages.values()),
            list(concepts.values()),
            marker,
            color=colour,
            markersize=3,
            label=f"κ = {kappa}",
        )
    shapes.axline((0, 0), slope=1, linestyle="--", color=INK, linewidth=0.8)
    shapes.set(xlabel="Languages", ylabel="Concepts")
    shapes.legend()


def _cell_sizes(figure: Any, tables: Tables) -> None:
    parts = {f"ν = {nu}": select(tables, "nu", "share", nu=nu) for nu in (1, 0, 2)}
    parts["more"] = {
        name: 1 - sum(each.get(name, 0) for each in parts.values()) for name in parts["ν = 0"]
    }
    _stack(figure.subplots(), parts, named=True, ylabel="Share of the cells")


def _symbols(figure: Any, tables: Tables) -> None:
    def prefer(row: Mapping[str, Any]) -> tuple[bool, bool, int]:
        return row["kappa"] == 5, row["dataset"] == "dunnielex-indoeuropean", row["cells"]

    chosen = {key: max(tables["symbols"], key=prefer)[key] for key in ("dataset", "kappa")}
    rows = [row for row in tables["symbols"] if chosen.items() <= row.items()]
    axes = figure.subplots()
    axes.bar([row["bits"] for row in rows], [row["cells"] for row in rows], color=PALETTE[0])
    axes.tick_params("x", rotation=90)
    axes.set(ylabel="Cells", title="{dataset}, κ = {kappa}".format(**chosen))


def _estimates(figure: Any, tables: Tables) -> None:
    panels = (
        ("COGs", "lambda_plus lambda_0"),
        ("COG", "pi_1 pi_2 pi_3"),
        ("COG", "lambda_1 lambda_2"),
    )
    for axes, (model, names) in zip(figure.subplots(1, 3), panels, strict=True):
        parts = {
            name: select(tables, "estimates", "value", kappa=3, model=model, parameter=name)
            for name in names.split()
        }
        _stack(axes, parts, named=False, xlabel=f"Subsets, under {model}")


def _criteria(figure: Any, tables: Tables) -> None:
    for axes, kappa in zip(figure.subplots(1, 2), (3, 5), strict=True):
        scores = {
            model: select(tables, "models", "aic", kappa=kappa, model=model) for model in MODELS[1:]
        }
        _box(axes, scores, ylabel="AIC", title=f"κ = {kappa}")


def _validation(figure: Any, tables: Tables) -> None:
    def errors(scope: str, model: str) -> dict[str, float]:
        return select(tables, "crossval", "relative_error", scope=scope, model=model)

    subsets, whole = figure.subplots(1, 2, width_ratios=(5, 2), sharey=True)
    subsets.set_yscale("symlog", linthresh=0.1)
    subsets.yaxis.set_major_formatter("{x:g}")
    _box(
        subsets,
        {model: errors("subset", model) for model in MODELS},
        ylabel="Relative error",
        title="κ = 3",
    )
    _box(
        whole,
        {"BIN": errors("whole", "BIN"), "COG": errors("variable concepts", "COG")},
        title="Whole datasets",
    )


def _difficulty(figure: Any, tables: Tables) -> None:
    spread, *panels = figure.subplots(1, 3)
    measured = select(tables, "difficulty", "difficulty", lower_effort="")
    spread.hist(list(measured.values()), np.linspace(0, 1, 21), color=PALETTE[0])
    spread.set(xlabel="Measured difficulty", ylabel="Datasets")
    for axes, column in zip(
        panels, ("predicted_as_in_the_paper", "predicted_by_cogtree"), strict=True
    ):
        predicted = select(tables, "difficulty", column, lower_effort="")
        axes.plot(
            list(measured.values()),
            np.array(list(predicted.values()), float),
            ".",
            color=PALETTE[0],
        )
        axes.axline((0, 0), slope=1, linestyle="--", color=INK, linewidth=0.8)
        axes.set(
            xlim=(0, 1),
            ylim=(0, 1),
            xlabel="Measured difficulty",
            ylabel=column.replace("_", " ").capitalize(),
        )


_FIGURES: Sequence[tuple[str, str, float, Callable[[Any, Tables], None]]] = (
    ("Entropy of cognate data and of DNA (Figures 1 and 2)", "entropy", 2.8, _entropy),
    (
        "The κ-subsets: how many qualify, their sizes and their shapes (Figures 5, 12 and 13)",
        "subsets",
        3.2,
        _subsets,
    ),
    ("Classes in a cell (Figure 10)", "nu", 4.5, _cell_sizes),
    ("Symbol frequencies (Figure 11)", "symbols", 2.8, _symbols),
    ("Estimates at κ = 3, relative to each other (Figures 6, 7 and 8)", "estimates", 3, _estimates),
    ("AIC of the bit-vector models (Figure 9)", "models", 3.2, _criteria),
    ("Cross-validation (Figure 14)", "crossval", 3.2, _validation),
    ("Difficulty, measured and predicted (Section 4)", "difficulty", 3.2, _difficulty),
)
