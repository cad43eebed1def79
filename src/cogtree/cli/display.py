"""Results as they appear in the terminal."""

import shutil
import sys

from cogtree.inference.result import Fit, dump_json
from cogtree.messages import count
from cogtree.report.text_tree import draw_tree

_MOST_TIPS_DRAWN = 50


def show_fit(fit: Fit, *, json: bool, newick: bool = True) -> None:
    if json:
        print(dump_json(fit.to_dict()), end="")
        return
    if fit.languages <= _MOST_TIPS_DRAWN:
        room = shutil.get_terminal_size().columns - max(map(len, fit.tree.tip_names)) - 10
        unicode = (sys.stdout.encoding or "").lower().startswith("utf")
        drawing = draw_tree(fit.tree, min(max(room, 20), 70), ascii_only=not unicode)
        print(f"\n{drawing}\nThe tree is unrooted. Lengths show change, not time.\n")
    facts = {
        "Model": fit.model,
        "Log-likelihood": f"{fit.log_likelihood:.3f}",
        "Free parameters": fit.free_parameters,
        "AIC": f"{fit.aic:.3f}",
    }
    for name, value in fit.parameters.items():
        facts[name] = f"{value:.4g}" + " (on a bound)" * (name in fit.on_bound)
    if fit.unresolved_branches:
        facts["Unresolved"] = (
            f"{count(fit.unresolved_branches, 'inner branch', 'inner branches')} of no length, "
            "around which the grouping is arbitrary"
        )
    width = max(map(len, facts))
    for name, fact in facts.items():
        print(f"{name:{width}}  {fact}")
    if newick:
        print(f"\n{fit.tree}")
