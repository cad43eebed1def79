"""Markdown tables."""

from collections.abc import Iterable


def print_row(cells: Iterable[object]) -> None:
    """A float is a ratio."""
    shown = (f"{c:.{2 if c < 10 else 0}f}×" if isinstance(c, float) else str(c) for c in cells)
    print("|", " | ".join(shown), "|", flush=True)
