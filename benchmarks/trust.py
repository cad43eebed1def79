"""Whether support, the suspected loans and the sufficiency forecast mean what they say."""

import logging
from collections import Counter
from pathlib import Path

import cyclopts
import numpy as np
from table import print_row
from worlds import BORROWING, PROCESSES, simulate_families

import cogtree

_SUSPECTS = 10


def support(number: int = 12) -> None:
    print_row(["Method", "Borrowing", "True of those at 95% or more", "At 70% to 95%"])
    for method in ("blend", "ml", "nj"):
        for borrowing in (0, BORROWING, 4 * BORROWING):
            solid, fair = [], []
            for process in PROCESSES:
                for family in simulate_families(process, borrowing, number):
                    names, splits = frozenset(family.tree.tip_names), family.tree.splits()
                    for branch in cogtree.bootstrap(
                        family.data, method=method, replicates=100
                    ).branches:
                        true = bool(
                            {frozenset(branch.languages), names - {*branch.languages}} & splits
                        )
                        if branch.felsenstein >= 0.7:
                            (solid if branch.felsenstein >= 0.95 else fair).append(true)
            print_row(
                [
                    method,
                    str(borrowing),
                    *(f"{np.mean(each):.1%} of {len(each)}" for each in (solid, fair)),
                ]
            )


def misfits(number: int = 36) -> None:
    print_row(["Process", f"Borrowed, of the worst {_SUSPECTS}", "Of all shared classes"])
    for process in PROCESSES:
        worst, everything = [], []
        for family in simulate_families(process, BORROWING, number):
            words = family.data.words
            borrowed = {word[1:3] for word in words if word[:2] in family.loans}
            suspects = cogtree.ancestors(family.data).misfits[:_SUSPECTS]
            worst += [(each.concept, each.cognate_class) in borrowed for each in suspects]
            sizes = Counter(word[1:3] for word in words)
            everything += [key in borrowed for key in sizes if sizes[key] > 1]
        print_row([process, f"{np.mean(worst):.0%}", f"{np.mean(everything):.0%}"])


def forecast(paths: list[Path], /) -> None:
    """Half of a list forecasts the agreement at its own length, which the whole list measures."""
    print_row(["Wordlist", "Concepts", "Forecast from half", "Measured on the whole"])
    errors, held = [], []
    for path in paths:
        data = cogtree.read(path)
        half = data.take_concepts(np.random.default_rng(2).permutation(len(data.concepts))[1::2])
        foretold = cogtree.sufficiency(half).forecast[0]
        measured = cogtree.sufficiency(data).measured[-1].agreement
        errors.append(foretold.agreement - measured)
        held.append(foretold.low <= measured <= foretold.high)
        band = f"{foretold.agreement:.2f} ({foretold.low:.2f} to {foretold.high:.2f})"
        print_row([path.stem, len(data.concepts), band, f"{measured:.2f}"])
    print(
        f"Mean error {np.mean(errors):+.3f}, absolute {np.abs(errors).mean():.3f}; "
        f"{sum(held)} of {len(held)} in range."
    )


if __name__ == "__main__":
    logging.disable()
    app = cyclopts.App()
    for check in (support, misfits, forecast):
        app.command(check)
    app()
