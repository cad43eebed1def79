"""Cross-validate several models on many wordlists, and print a Markdown table."""

import logging
from pathlib import Path
from statistics import median

import cyclopts
from table import print_row

import cogtree


def main(
    wordlists: list[Path],
    /,
    *,
    models: str,
    kappa: int | None = None,
    starts: int = 20,
    mid_sized: bool = False,
) -> None:
    """Each cell holds the relative error and the held-out log-likelihood per concept.

    --mid-sized keeps the wordlists of 10 to 60 languages and at least 50 variable concepts.
    """
    logging.disable(logging.WARNING)
    names = models.split(",")
    print_row(["Wordlist", *names])
    print_row(["---"] * (1 + len(names)))
    results = []
    for path in wordlists:
        data = cogtree.read(path)
        if mid_sized and not (10 <= len(data.languages) <= 60 and (data.kappas > 1).sum() >= 50):
            continue
        results.append(cogtree.crossval(data, names, kappa=kappa, starts=starts).models)
        cells = [
            f"{each.relative_error:.3f} ± {each.relative_error_se:.3f}, "
            f"{each.test_log_likelihood:.2f}"
            for each in results[-1]
        ]
        print_row([path.stem, *cells])
    for column, name in enumerate(names):
        error = median(row[column].relative_error for row in results)
        gains = [
            1 - row[column].test_log_likelihood / row[0].test_log_likelihood for row in results
        ]
        print(
            f"{name}: median error {error:.3f}; predicts better than {names[0]} on "
            f"{sum(gain > 0 for gain in gains)} of {len(gains)}, by a median of {median(gains):.0%}"
        )


if __name__ == "__main__":
    cyclopts.run(main)
