"""Discrete gamma rates, with SciPy's special functions called from compiled code."""

from numba import types

from cogtree.kernels.jit import entry
from cogtree.kernels.layout import Floats
from cogtree.kernels.native import link_routine

_incomplete_gamma, _inverse_incomplete_gamma = (
    link_routine(
        "scipy.special.cython_special",
        name,
        types.float64(types.float64, types.float64, types.intc),
    )
    for name in ("gammainc", "gammaincinv")
)


@entry
def fill_gamma_rates(rates: Floats, categories: int, shape: float, mean: float) -> None:
    """Set the mean rates of equally likely categories of a gamma distribution."""
    mass_below = 0.0
    for category in range(categories):
        mass = 1.0
        if category < categories - 1:
            boundary = _inverse_incomplete_gamma(shape, (category + 1) / categories, 0)
            mass = _incomplete_gamma(shape + 1, boundary, 0)
        rates[category] = (mass - mass_below) * categories * mean
        mass_below = mass
