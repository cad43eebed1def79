"""A fit's numbers, each with a few words on what it means."""

from cogtree.inference.result import Fit

_MEANINGS = {
    "pi_0": "share of the classes that a language lacks",
    "pi_1": "share of the classes that a language has",
    "alpha": "the smaller, the more uneven the rates of change",
}


def list_facts(fit: Fit) -> list[tuple[str, str, str]]:
    """Rows of name, value and meaning."""
    facts = [
        ("Model", fit.model, ""),
        ("Log-likelihood", f"{fit.log_likelihood:.3f}", "higher is better"),
        ("Free parameters", str(fit.free_parameters), "including branch lengths"),
        ("AIC", f"{fit.aic:.3f}", "lower is better, on the same data"),
    ]
    for name, value in fit.parameters.items():
        meaning = _MEANINGS.get(name, "")
        if name in fit.on_bound:
            even = name == "alpha" and value > 1
            meaning = "on its bound" + (": the rates are even" if even else f"; {meaning}")
        facts.append((name, f"{value:.4g}", meaning.rstrip("; ")))
    return facts
