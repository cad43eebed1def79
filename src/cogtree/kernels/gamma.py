"""Discrete gamma rates, with SciPy's special functions called from compiled code."""

from typing import Any

from llvmlite import binding
from numba import types
from numba.extending import get_cython_function_address

from cogtree.kernels.jit import inner
from cogtree.kernels.layout import Floats


def _link(name: str) -> Any:
    # A named symbol, unlike a raw pointer, survives in Numba's disk cache.
    symbol = f"cogtree_{name}"
    binding.add_symbol(symbol, get_cython_function_address("scipy.special.cython_special", name))
    return types.ExternalFunction(symbol, types.float64(types.float64, types.float64, types.intc))


_incomplete_gamma = _link("gammainc")
_inverse_incomplete_gamma = _link("gammaincinv")


@inner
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
