import cogtree
from cogtree.cli.display import show_json, show_table
from cogtree.cli.options import DEFAULT_INPUT, DEFAULT_SEARCH, DataPath, Input, Json, Models, Search

_HEADER = ("Model", "Log-likelihood", "Parameters", "AIC", "AICc", "BIC", "Weight", "Rank")


def compare(
    data: DataPath = None,
    /,
    *,
    models: Models = None,
    json: Json = False,
    search: Search = DEFAULT_SEARCH,
    source: Input = DEFAULT_INPUT,
) -> None:
    """Fit several models, and rank those that can be compared."""
    comparison = cogtree.compare(source.read(data), models, progress=True, **vars(search))
    if json:
        show_json(comparison.to_dict())
        return
    groups: dict[str, list[list[str]]] = {}
    for standing in sorted(comparison.models, key=lambda each: each.fit.aic):
        fit, weight = standing.fit, standing.akaike_weight
        groups.setdefault(f"{fit.columns:,} {fit.encoding} columns", []).append(
            [
                fit.model,
                f"{fit.log_likelihood:.2f}",
                str(fit.free_parameters),
                f"{fit.aic:.1f}",
                "undefined" if fit.aicc is None else f"{fit.aicc:.1f}",
                f"{fit.bic:.1f}",
                "-" if weight is None else f"{weight:.3f}",
                str(standing.rank or "-"),
            ]
        )
    for title, rows in groups.items():
        show_table(f"Fitted to {title}", _HEADER, rows)
    print("Lower AIC, AICc and BIC are better. Weight and rank follow AIC, within one table.")
