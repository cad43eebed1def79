"""Loading a model's kernels ahead of the work, so that reported times leave that out."""

import gc
import time

import numpy as np

from cogtree.formats.newick import parse_newick
from cogtree.inference.convert import to_arrays
from cogtree.inference.problem import Problem
from cogtree.inference.runner import Runner
from cogtree.kernels.layout import MIN_LENGTH

_loaded: set[object] = set()


def load_kernels(problem: Problem, *, searching: bool, breaking_ties: bool = False) -> float:
    """Import and load (or compile) what `problem` needs, and return the seconds that took."""
    started = time.perf_counter()
    if (key := (problem.name, searching, breaking_ties)) not in _loaded:
        import platformdirs  # noqa: F401 (the runner needs these)
        import psutil  # noqa: F401

        from cogtree.inference.candidate import NO_FIT, Candidate, break_ties, refit
        from cogtree.inference.search import search

        model = problem.name.bind(problem.data.take_languages(np.arange(4)))
        stopped = Runner(stop=np.ones(1, np.int64))
        if searching:
            found = search(model, 1, np.random.SeedSequence(0), stopped)
            if breaking_ties:
                break_ties(
                    model, found._replace(lengths=found.lengths.clip(0, MIN_LENGTH)), stopped.stop
                )
        else:
            quartet = to_arrays(parse_newick("(a,b,(c,d));"), "abcd")
            refit(model, Candidate(*quartet, model.coordinates.starts[0]), NO_FIT, stopped.stop)
        # Loading leaves many new objects, and the collection they trigger belongs to it.
        gc.collect()
        _loaded.add(key)
    return time.perf_counter() - started
