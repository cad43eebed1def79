"""A fit's numbers, each with a few words on what it means."""

from cogtree.inference.result import Fit

_MOST_ESTIMATES = 12
_BINARY_MEANINGS = {
    "pi_0": "share of the classes that a language lacks",
    "pi_1": "share of the classes that a language has",
}
_ASCERTAINED_MEANINGS = {
    "pi_0": "share of all possible classes, recorded or not, that a language lacks",
    "pi_1": "the share that it has; near 0 if a class seldom arises twice",
}
_MEANINGS = {
    "alpha": "the smaller, the more uneven the rates of change",
    "rho0": "odds of a synonym in a concept with two classes",
    "gamma": "how steeply change speeds up with the number of classes",
    "delta": "how steeply synonyms grow commoner with it",
    "f": "share of replacements that are direct, with no spell as synonyms",
    "lambda_0": "rate of changes in several classes at once",
    "lambda_plus": "rate of gaining or losing one class",
    **{f"pi_{size}": f"frequency of each state of size {size}" for size in range(1, 7)},
    **{f"lambda_{size}": f"rate between sizes {size} and {size + 1}" for size in range(1, 6)},
}


def list_facts(fit: Fit) -> list[tuple[str, str, str]]:
    """Rows of name, value and meaning."""
    subset = f"on the {fit.concepts} concepts that have {fit.kappa} classes" if fit.kappa else ""
    facts = [
        ("Model", fit.model, subset),
        ("Log-likelihood", f"{fit.log_likelihood:.3f}", "higher is better"),
        ("Free parameters", str(fit.free_parameters), "including branch lengths"),
        ("AIC", f"{fit.aic:.3f}", "lower is better, on the same data"),
    ]
    if "states" in fit.details:
        unseen = f"{fit.details['states_never_observed']} of {fit.details['states']}"
        facts.append(("States never observed", unseen, ""))
    if len(fit.parameters) > _MOST_ESTIMATES:
        bounded = f"{len(fit.on_bound)} on a bound; the JSON result lists them all"
        return [*facts, ("Estimates", str(len(fit.parameters)), bounded)]
    frequencies = _ASCERTAINED_MEANINGS if "+ASC" in fit.model else _BINARY_MEANINGS
    meanings = _MEANINGS | (frequencies if fit.encoding == "binary" else {})
    for name, value in fit.parameters.items():
        meaning = meanings.get(name, "")
        if name in fit.on_bound:
            even = name == "alpha" and value > 1
            meaning = "on its bound" + (": the rates are even" if even else f"; {meaning}")
        facts.append((name, f"{value:.4g}", meaning.rstrip("; ")))
    if fit.encoding == "binary":
        losses = f"{0.5 / fit.parameters['pi_1']:,.1f}"
        facts.append(("Unit of length", losses, "replacements of a word, about"))
    return facts + _interpret_pairs(fit) if fit.encoding == "pairs" else facts


def _interpret_pairs(fit: Fit) -> list[tuple[str, str, str]]:
    rows = [row for row in fit.details["by_kappa"] for _ in range(row["concepts"])]
    middle, rates = rows[len(rows) // 2], fit.details["concept_rates"]
    typical = f"in the median concept, which has {middle['kappa']} classes"
    facts = [
        ("Unit of length", "", "one replacement in a concept with two classes"),
        ("Replacement rate", f"{middle['replacement_rate']:.3g}", f"per unit, {typical}"),
    ]
    if fit.details["cells_with_synonyms"]:
        facts.append(("Synonyms", f"{middle['synonym_share']:.1%}", "of the time, in that concept"))
        facts.append(
            ("A synonym lasts", f"{middle['synonym_lifetime']:.3g}", "units, in that concept")
        )
    else:
        facts.append(("Synonyms", "none", "in these data, so rho0, delta and f mean nothing"))
    for label, extreme in (("Slowest", min), ("Fastest", max)):
        rate = extreme(rates.values())
        first, *tied = (concept for concept in rates if rates[concept] == rate)
        others = f" and {len(tied)} more" if tied else ""
        facts.append((f"{label} rate", f"{rate:.3g}", f"the concept {first!r}{others}"))
    large = fit.details["cells_with_more_than_two_classes"]
    return [
        *facts,
        ("Concepts with one class", str(fit.concepts_left_out), "left out"),
        ("Cells with over two classes", str(large), "read as any of their pairs"),
    ]
