"""How a result was made: a paragraph for a paper, and the command that repeats it."""

import shlex
from collections.abc import Iterator
from typing import Any

from cogtree.analyses.findings import Findings
from cogtree.formats.classification import Classification
from cogtree.formats.options import ReadOptions
from cogtree.formats.read import EXAMPLE_NAME
from cogtree.models.names import choose_quick_model
from cogtree.version import __version__

_REFERENCES = {
    "Felsenstein 1985": (
        "Confidence limits on phylogenies: an approach using the bootstrap. Evolution 39."
    ),
    "Gascuel 1997": (
        "BIONJ: an improved version of the NJ algorithm based on a simple model of sequence "
        "data. Molecular Biology and Evolution 14."
    ),
    "Haag et al. 2022": (
        "From easy to hopeless: predicting the difficulty of phylogenetic analyses. Molecular "
        "Biology and Evolution 39."
    ),
    "Hammarström et al.": (
        "Glottolog [add the year and version that you used]. Max Planck Institute for "
        "Evolutionary Anthropology, Leipzig."
    ),
    "Häuser and Stamatakis 2025": "The cognate data bottleneck in language phylogenetics.",
    "Holland et al. 2002": (
        "δ plots: a tool for analyzing phylogenetic distance data. Molecular Biology and "
        "Evolution 19."
    ),
    "Lemoine et al. 2018": (
        "Renewing Felsenstein's phylogenetic bootstrap in the era of big data. Nature 556."
    ),
    "Liu and Yu 2011": "Estimating species trees from unrooted gene trees. Systematic Biology 60.",
    "Mai et al. 2017": (
        "Minimum variance rooting of phylogenetic trees and implications for species tree "
        "reconstruction. PLoS ONE 12."
    ),
    "Pompei et al. 2011": "On the accuracy of language trees. PLoS ONE 6.",
    "Saitou and Nei 1987": (
        "The neighbor-joining method: a new method for reconstructing phylogenetic trees. "
        "Molecular Biology and Evolution 4."
    ),
    "Shimodaira 2002": (
        "An approximately unbiased test of phylogenetic tree selection. Systematic Biology 51."
    ),
}


def describe_methods(findings: Findings) -> tuple[str, list[str]]:
    """The paragraph, and the works that it cites."""
    paragraph = " ".join(_list_steps(findings))
    return paragraph, [
        f"{key.rstrip('.')}. {work}" for key, work in _REFERENCES.items() if key in paragraph
    ]


def _list_steps(findings: Findings) -> Iterator[str]:
    fit, support, reference = findings.fit, findings.support, findings.choices.reference
    concepts = f"{fit.concepts} concepts" if fit.concepts else f"{fit.columns:,} binary characters"
    yield (
        f"We inferred a tree of {fit.languages} languages from {concepts} with cogtree "
        f"{__version__}."
    )
    yield from _describe_method(findings)
    if held := findings.choices.request.constraint:
        within = held.title if isinstance(held, Classification) else str(held).rstrip(";")
        yield (
            f"The search was held within {within}, and its tree tested against a free one with "
            "the AU test (Shimodaira 2002)."
        )
    yield (
        f"Support is the share of the trees from {support.samples} bootstrap samples of the "
        f"{support.resampled} that have the branch (Felsenstein 1985), with transfer support "
        "beside it (Lemoine et al. 2018)."
    )
    yield {
        "variance": "The root was estimated by minimum variance (Mai et al. 2017).",
        "midpoint": "The root was estimated as the tree's midpoint.",
    }.get(findings.rooting.method, findings.rooting.statement)
    yield (
        "A class counts as a branch's innovation if its marginal probability under "
        f"{fit.model} (Häuser and Stamatakis 2025) "
        "rises by a half or more along it. Tree-likeness is the δ score (Holland et al. 2002)."
    )
    if reference and findings.agreement:
        credit = " (Hammarström et al.)" * (reference.title == "Glottolog")
        yield (
            f"We compared the tree with {reference.title}{credit} by generalized quartet distance "
            "(Pompei et al. 2011)."
        )
    if findings.difficulty:
        searches = findings.difficulty.searches
        yield f"Difficulty was measured on {searches} searches (Haag et al. 2022)."
    if findings.crossval:
        splits = findings.crossval.options["splits"]
        yield f"BIN and COG were cross-validated on {splits} random 60:40 splits of the concepts."


def _describe_method(findings: Findings) -> Iterator[str]:
    fit, support = findings.fit, findings.support
    model, method = fit.model, support.options["method"]
    if method == "ml":
        yield (
            f"It is the maximum-likelihood tree under {model} from {fit.options['starts']} starts."
        )
        return
    similarity = "the share of concepts with a common cognate class"
    if not fit.concepts:
        similarity = "the share of cognate classes that two languages have in common"
    if "word distance" in support.methods:
        similarity = f"the mean of {similarity} and the words' edit similarity"
    if method == "nj":
        yield (
            "It is the neighbour-joining tree (Saitou and Nei 1987) of minus the logarithm of "
            f"{similarity}."
        )
    else:
        yield (
            "Each bootstrap sample gave two trees: one by maximum likelihood under "
            f"{choose_quick_model(findings.data, fit.kappa)}, and one by BIONJ (Gascuel 1997) from "
            f"minus the logarithm of {similarity}. The tree summarises them all, by neighbour "
            "joining on the mean number of branches between two languages (Liu and Yu 2011)."
        )
    unit = "concept" if fit.concepts else "word"
    yield (
        f"Branch lengths are replacements per {unit}, fitted to the cognate distances by "
        "least squares."
    )


def write_command(findings: Findings) -> str:
    """For a POSIX shell, in the folder of the input files."""
    source, defaults = findings.data.source, ReadOptions()
    path = "./" * source.name.startswith("-") + source.name
    reading = {
        key: value for key, value in source.options.items() if value != getattr(defaults, key)
    }
    request, reference, _, root_by, effort = findings.choices
    outgroup = findings.rooting.outgroup
    choices = request._asdict() | {"reference": reference, "outgroup": outgroup}
    choices |= {"root_by": None if outgroup else root_by, "effort": effort}
    options = (_write_option(key, value) for key, value in (reading | choices).items())
    return shlex.join(
        [
            "cogtree",
            "analyze",
            "--example" if path == EXAMPLE_NAME else path,
            *filter(None, options),
        ]
    )


def _write_option(key: str, value: Any) -> str:
    flag = "--" + key.replace("_", "-")
    if isinstance(value, Classification):
        value = value.file
    elif isinstance(value, tuple | list):
        value = ",".join(value)
    if isinstance(value, bool):
        return flag if value else ""
    return "" if value in (None, "") else f"{flag}={value}"
