"""How a result was made: a paragraph for a paper, and the command that repeats it."""

import shlex
from collections.abc import Iterator
from typing import Any

from cogtree.analyses.findings import Findings
from cogtree.formats.classification import Classification
from cogtree.formats.options import ReadOptions
from cogtree.formats.read import EXAMPLE_NAME
from cogtree.version import __version__

_REFERENCES = {
    "Felsenstein 1985": (
        "Confidence limits on phylogenies: an approach using the bootstrap. Evolution 39."
    ),
    "Haag et al. 2022": (
        "From easy to hopeless: predicting the difficulty of phylogenetic analyses. Molecular "
        "Biology and Evolution 39."
    ),
    "Hammarström et al.": "Glottolog. Max Planck Institute for Evolutionary Anthropology, Leipzig.",
    "Häuser and Stamatakis": "The cognate data bottleneck in language phylogenetics.",
    "Holland et al. 2002": (
        "δ plots: a tool for analyzing phylogenetic distance data. Molecular Biology and "
        "Evolution 19."
    ),
    "Lemoine et al. 2018": (
        "Renewing Felsenstein's phylogenetic bootstrap in the era of big data. Nature 556."
    ),
    "Mai et al. 2017": (
        "Minimum variance rooting of phylogenetic trees and implications for species tree "
        "reconstruction. PLoS ONE 12."
    ),
    "Pompei et al. 2011": "On the accuracy of language trees. PLoS ONE 6.",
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
        f"{__version__}, "
        f"by maximum likelihood under the {fit.model} model (Häuser and Stamatakis), from "
        f"{fit.options['starts']} start trees."
    )
    if findings.constraint_test:
        yield (
            "The search was constrained, and its tree tested against a free one with the AU test "
            "(Shimodaira 2002)."
        )
    yield (
        f"Support is the share of {len(support.replicates)} bootstrap samples of the "
        f"{support.resampled} that gave the same branch (Felsenstein 1985), with transfer support "
        "beside it (Lemoine et al. 2018)."
    )
    yield {
        "variance": "The root was estimated by minimum variance (Mai et al. 2017).",
        "midpoint": "The root was estimated as the tree's midpoint.",
    }.get(findings.rooting.method, findings.rooting.statement)
    yield (
        f"A class counts as a branch's innovation if its marginal probability under {fit.model} "
        "rises by a half or more along it. Tree-likeness is the δ score (Holland et al. 2002)."
    )
    if reference and findings.agreement:
        credit = " (Hammarström et al.)" * (reference.title == "Glottolog")
        yield (
            f"We compared the tree with {reference.title}{credit} by generalized quartet distance "
            "(Pompei et al. 2011)."
        )
    if findings.difficulty:
        yield (
            f"Difficulty was measured on {findings.difficulty.searches} searches (Haag "
            "et al. 2022)."
        )
    if findings.crossval:
        splits = findings.crossval.options["splits"]
        yield f"BIN and COG were cross-validated on {splits} random 60:40 splits of the concepts."


def write_command(findings: Findings) -> str:
    """For a POSIX shell, in the folder of the input files."""
    source, defaults = findings.data.source, ReadOptions()
    path = "./" * source.name.startswith("-") + source.name
    reading = {
        key: value for key, value in source.options.items() if value != getattr(defaults, key)
    }
    choices = findings.choices._asdict() | {"outgroup": findings.rooting.outgroup}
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
    return flag if value is True else "" if value in (None, "") else f"{flag}={value}"
