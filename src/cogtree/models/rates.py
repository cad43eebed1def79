"""Rate variation (+G): equally likely gamma categories, at their mean rates."""

import numpy as np

from cogtree.kernels.layout import Floats

GAMMA_CATEGORIES = 4
ALPHA_BOUNDS = (0.02, 1000.0)


def category_rates(alpha: float | None) -> Floats:
    """Without `alpha`, a single category."""
    if alpha is None:
        return np.ones(1)
    from cogtree.kernels.gamma import fill_gamma_rates

    rates = np.empty(GAMMA_CATEGORIES)
    fill_gamma_rates(rates, len(rates), float(alpha), 1.0)
    return rates


def mix_categories(scores: Floats) -> Floats:
    """From log-likelihoods of shape (categories, sites) to each site's own."""
    return np.asarray(np.logaddexp.reduce(scores) - np.log(len(scores)))
