"""SciPy's compiled routines, callable from kernels."""

from typing import Any

from llvmlite import binding
from numba import types
from numba.extending import get_cython_function_address


def link_routine(module: str, name: str, signature: Any) -> Any:
    # A named symbol, unlike a raw pointer, survives in Numba's disk cache.
    symbol = f"cogtree_{name}"
    binding.add_symbol(symbol, get_cython_function_address(module, name))
    return types.ExternalFunction(symbol, signature)
