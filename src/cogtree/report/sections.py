"""Each kind of result as tables and sentences, for the terminal, the report and notebooks."""

from collections.abc import Iterable, Iterator, Sequence
from functools import singledispatch
from typing import NamedTuple, TypeAlias

from cogtree.analyses.ancestors import CAVEAT, Ancestors
from cogtree.analyses.compare import Comparison
from cogtree.analyses.crossval import CrossValidation
from cogtree.analyses.difficulty import Difficulty
from cogtree.analyses.distance import Distance
from cogtree.analyses.predict import Prediction
from cogtree.analyses.properties import THIN_OVERLAP, Properties
from cogtree.analyses.root import Rooting
from cogtree.analyses.sufficiency import Sufficiency
from cogtree.analyses.support import Support
from cogtree.analyses.topotest import TopologyTest
from cogtree.analyses.train import Training
from cogtree.inference.result import Fit
from cogtree.messages import count, name_some
from cogtree.report.facts import list_facts
from cogtree.trees.support import as_percent

_MOST_ROWS = 25


class Table(NamedTuple):
    title: str
    header: Sequence[str]  # empty for a list of named values
    rows: Sequence[Sequence[str]]

    def list_numeric(self) -> list[bool]:
        """Which columns align right."""
        columns = list(zip(*self.rows, strict=True))
        return [
            bool(index and self.header) and all(cell[:1] in "-0123456789" for cell in column)
            for index, column in enumerate(columns)
        ]


Section: TypeAlias = Table | str


def _number(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def quote_words(examples: Sequence[tuple[str, str]]) -> str:
    return "; ".join(f"{language} {word}".strip() for language, word in examples)


@singledispatch
def summarise(result: object) -> Iterable[Section]:
    raise NotImplementedError(type(result))


@summarise.register
def _fit(fit: Fit) -> Iterator[Section]:
    yield Table("Fit", (), list_facts(fit))


@summarise.register
def _comparison(comparison: Comparison) -> Iterator[Section]:
    header = "Model", "Log-likelihood", "Parameters", "AIC", "AICc", "BIC", "Weight", "Rank"
    groups: dict[str, list[list[str]]] = {}
    for standing in sorted(comparison.models, key=lambda each: each.fit.aic):
        fit = standing.fit
        groups.setdefault(f"Fitted to {fit.columns:,} {fit.encoding} columns", []).append(
            [
                fit.model,
                f"{fit.log_likelihood:.2f}",
                str(fit.free_parameters),
                *(_number(value, ".1f") for value in (fit.aic, fit.aicc, fit.bic)),
                _number(standing.akaike_weight, ".3f"),
                _number(standing.rank, "d"),
            ]
        )
    yield from (Table(title, header, rows) for title, rows in groups.items())
    yield "Lower AIC, AICc and BIC are better. Weight and rank follow AIC, within one table."


@summarise.register
def _crossval(result: CrossValidation) -> Iterator[Section]:
    yield Table(
        f"{result.options['splits']} splits into {result.train_concepts} + "
        f"{result.test_concepts} concepts",
        ("Model", "Relative error", "Held-out log-likelihood per concept"),
        [
            [
                each.model,
                f"{each.relative_error:.3f} ± {each.relative_error_se:.3f}",
                f"{each.test_log_likelihood:.2f} ± {each.test_log_likelihood_se:.2f}",
            ]
            for each in result.models
        ],
    )
    yield (
        "A relative error near 0 means little overfitting. A higher log-likelihood means better "
        "prediction. ± is the standard error over the splits."
    )


@summarise.register
def _difficulty(result: Difficulty) -> Iterator[Section]:
    meanings = (
        "Distance between the trees",
        "Distance between the plausible trees",
        "Share of the trees that are distinct",
        "Share of the plausible trees that are distinct",
        "Share of the trees that tests reject",
    )
    rows = [[name, f"{part:.3f}"] for name, part in zip(meanings, result.parts, strict=True)]
    rows.append(["Difficulty: their mean, from 0 to 1", f"{result.difficulty:.3f}"])
    yield Table(f"{result.searches} searches under BIN", ("Part", "Value"), rows)
    yield result.reading


@summarise.register
def _prediction(result: Prediction) -> Iterator[Section]:
    interval = (
        "90% interval {:.2f} to {:.2f}".format(*result.interval)
        if result.interval
        else "no interval: this predictor has no record of its errors"
    )
    yield f"Predicted difficulty, from 0 to 1: {result.difficulty:.2f} ({interval})."
    yield f"If that holds: {result.reading}"


@summarise.register
def _training(result: Training) -> Iterator[Section]:
    yield Table(
        f"Predicting {result.wordlists} wordlists of {result.families} families",
        ("Predictor", "Mean absolute error"),
        [
            ["Always the median", f"{result.median_error:.3f}"],
            ["The paper's: Pythia's features, one wordlist left out", f"{result.paper_error:.3f}"],
            [f"From {result.examples:,} datasets, the family left out", f"{result.error:.3f}"],
        ],
    )
    yield f"The 90% intervals hold {result.interval_coverage:.0%} of the measured values."


@summarise.register
def _sufficiency(result: Sufficiency) -> Iterator[Section]:
    yield Table(
        "Branches that two separate lists of concepts both give",
        ("Basis", "Concepts in each", "Agreement", "90% range"),
        [
            [
                basis,
                str(each.concepts),
                f"{each.agreement:.0%}",
                f"{each.low:.0%} to {each.high:.0%}",
            ]
            for basis, points in (("measured", result.measured), ("forecast", result.forecast))
            for each in points
        ],
    )
    yield result.reading


@summarise.register
def _support(support: Support) -> Iterator[Section]:
    methods = support.methods if len(support.methods) > 1 else ()
    everyone, rows = support.tree.tip_names, []
    for branch in sorted(support.branches, key=lambda each: -each.felsenstein):
        below = set(branch.languages)
        side = min(sorted(below), sorted(set(everyone) - below), key=len)
        shares = branch.felsenstein, branch.transfer, *map(branch.by_method.__getitem__, methods)
        rows.append([*map(as_percent, shares), name_some(side)])
    title = f"Support in percent, from {support.samples} samples of the {support.resampled}"
    yield Table(
        title,
        ("Felsenstein", "Transfer", *map(str.capitalize, methods), "The branch's smaller side"),
        rows,
    )
    yield f"Other samples would move a value by about {100 * support.standard_error:.1f} points."
    if support.unstable:
        yield f"Unstable, the worst first: {name_some(support.unstable)}."


@summarise.register
def _topotest(result: TopologyTest) -> Iterator[Section]:
    header = "Hypothesis", "Log-likelihood", "Behind", "KH", "SH", "wKH", "wSH", "AU", "RELL", "ELW"
    rows = [
        [
            each.name,
            f"{each.log_likelihood:.2f}",
            f"{each.behind:.2f}",
            *(f"{p:.3f}" for p in each.verdict[:7]),
        ]
        for each in result.trees
    ]
    yield Table(
        f"Tests under {result.options['model']}, resampling {result.resampled}", header, rows
    )
    rejected = name_some(each.name for each in result.trees if each.rejected)
    yield (
        f"The AU test rejects, at 5%: {rejected or 'none'}. KH to AU are p-values, and "
        "RELL and ELW "
        "share out the confidence. A hypothesis that is not rejected is not thereby confirmed."
    )


@summarise.register
def _rooting(rooting: Rooting) -> Iterator[Section]:
    yield rooting.statement


@summarise.register
def _distance(result: Distance) -> Iterator[Section]:
    rf, gqd = ("undefined" if each is None else f"{each:.4f}" for each in (result.rf, result.gqd))
    yield Table(
        f"Distances on {result.shared_tips} shared tips",
        (),
        [
            ["Robinson-Foulds", rf, "share of the two trees' splits that only one has"],
            ["GQD", gqd, "share of the reference's quartets that the tree does not have"],
        ],
    )
    yield from result.remarks
    rows = [
        [
            each.name or name_some(each.languages),
            str(len(each.languages)),
            each.status,
            name_some(each.outside),
            name_some(each.intruders),
        ]
        for each in sorted(result.subgroups, key=lambda each: -len(each.languages))
        if each.status != "found"
    ]
    if rows:
        header = "Subgroup", "Languages", "In the tree", "Nearest branch lacks", "And has besides"
        yield Table("The reference's subgroups that the tree lacks", header, rows)
    for place, names in (("reference", result.only_in_tree), ("tree", result.only_in_reference)):
        if names:
            yield f"Not in the {place}: {', '.join(names)}."


@summarise.register
def _ancestors(result: Ancestors) -> Iterator[Section]:
    by_node: dict[int, list[str]] = {}
    for each in result.innovations:
        if result.tree.children[each.node]:
            word = each.examples[0][1] or f"class {each.cognate_class}"
            by_node.setdefault(each.node, []).append(f"{word} ‘{each.concept}’")
    rows = [
        [
            result.tree.node_names[node],
            name_some(result.tree.list_names_below(node)),
            str(len(words)),
            "; ".join(words[:3]),
        ]
        for node, words in by_node.items()
    ]
    yield Table(
        f"Shared innovations under {result.model}", ("Node", "Languages", "Number", "Such as"), rows
    )
    yield f"{result.root} {CAVEAT}"
    yield from describe_misfits(result)


def describe_misfits(result: Ancestors) -> Iterator[Section]:
    rows = [
        [each.concept, each.cognate_class, f"{each.origins:.1f}", quote_words(each.examples)]
        for each in result.misfits
    ]
    if not rows:
        yield "No class needs to arise more than once on this tree."
        return
    yield Table(
        "The classes that fit the tree worst",
        ("Concept", "Class", "Origins", "A word from each origin"),
        rows,
    )
    yield (
        "The tree makes each of these arise more than once. Check them for borrowing "
        "and miscoding; "
        "parallel shifts of meaning and retained old words look the same."
    )


@summarise.register
def _properties(found: Properties) -> Iterator[Section]:
    entropy = ["Entropy", f"{found.entropy_bits:,.1f} bits", "summed over the columns"]
    if found.sites is not None:
        yield Table(
            "DNA",
            (),
            [["Sequences", str(found.languages), ""], ["Sites", f"{found.sites:,}", ""], entropy],
        )
        return
    per_language = f"{(found.concepts or 0) / found.languages:.1f} for each language"
    yield Table(
        "The data",
        (),
        [
            ["Languages", str(found.languages), ""],
            [
                "Concepts",
                _number(found.concepts, ","),
                per_language if found.concepts else "the file marks none",
            ],
            ["Binary columns", _number(found.binary_columns, ","), "one for each cognate class"],
            entropy,
            ["Coverage", _number(found.coverage, ".1%"), "of the cells have data"],
            [
                "δ score",
                _number(found.delta, ".3f"),
                "0 on a perfect tree; about 0.35 or more in a dialect chain",
            ],
            ["Q-residual", _number(found.q_residual, ".4f"), "0 on a perfect tree"],
        ],
    )
    if found.concepts:
        yield from _describe_concepts(found)
    languages = sorted(found.by_language, key=lambda each: -(each.delta or 0))
    rows = [
        [
            each.name,
            f"{each.coverage:.0%}",
            _number(each.delta, ".3f"),
            _number(each.q_residual, ".4f"),
        ]
        for each in languages
    ]
    yield Table(
        "Languages, the least tree-like first",
        ("Language", "Coverage", "δ score", "Q-residual"),
        rows,
    )
    if found.identical_languages:
        yield f"Identical in these data: {'; '.join(map(' = '.join, found.identical_languages))}."
    if found.thin_pairs:
        title = (
            f"{count(found.thin_pair_count, 'pair shares', 'pairs share')} under "
            f"{THIN_OVERLAP:.0%} of the concepts"
        )
        rows = [[one, other, str(shared)] for one, other, shared in found.thin_pairs[:_MOST_ROWS]]
        yield Table(title, ("Language", "And", "Concepts"), rows)


def _describe_concepts(found: Properties) -> Iterator[Section]:
    cells = sum(found.nu_counts.values())
    rows = [
        [str(nu), f"{size:,}", f"{size / cells:.1%}"]
        for nu, size in found.nu_counts.items()
        if size
    ]
    yield Table("Classes in a cell (ν; 0 is missing)", ("ν", "Cells", "Share"), rows)
    sizes = {str(kappa): size for kappa, size in found.kappa_subsets.items() if kappa <= 6}
    sizes["over 6"] = (found.concepts or 0) - sum(sizes.values())
    unseen = {
        str(kappa): f"{sum(not each.cells for each in symbols)} of {len(symbols)}"
        for kappa, symbols in found.symbols.items()
    }
    rows = [
        [kappa, str(size), f"{size / found.languages:.2f}", unseen.get(kappa, "-")]
        for kappa, size in sizes.items()
    ]
    yield Table(
        "Classes of a concept (κ)", ("κ", "Concepts", "Per language", "States never seen"), rows
    )
    rows = [
        [
            str(kappa),
            ", ".join(f"{each.bits}: {each.cells}" for each in symbols if each.cells) + ".",
        ]
        for kappa, symbols in found.symbols.items()
    ]
    if rows:
        yield Table(
            "Cells in each state of the bit-vector encoding",
            (),
            [[f"κ = {k}", text] for k, text in rows],
        )
    thin = sorted(
        (each for each in found.by_concept if each.coverage < 1), key=lambda each: each.coverage
    )
    if rows := [[each.name, f"{each.coverage:.0%}", str(each.classes)] for each in thin[:10]]:
        yield Table(
            "The concepts with the least coverage", ("Concept", "Coverage", "Classes"), rows
        )
