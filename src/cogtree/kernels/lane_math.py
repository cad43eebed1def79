"""The logarithm and the exponential of lane values, to their own precision."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from cogtree.kernels.lanes import LanesType

# Series lengths that reach rounding error after range reduction, by bits of precision.
_LOG_TERMS = {32: 4, 64: 10}
_EXP_TERMS = {32: 7, 64: 13}


class _Emitter:
    """Writes LLVM instructions for one precision."""

    def __init__(self, context: Any, builder: Any, lanes: LanesType) -> None:
        self.builder = builder
        self.precision = lanes.dtype.bitwidth
        self.format = np.finfo(lanes.dtype.name)
        self.floats = context.get_value_type(lanes)
        self.integers = ir.VectorType(ir.IntType(self.precision), lanes.count)

    def bits_of(self, number: float) -> Any:
        return self.integers(int(self.format.dtype.type(number).view(f"int{self.precision}")))

    def multiply_add(self, left: Any, right: Any, addend: Any) -> Any:
        product = self.builder.fmul(left, right, flags=("contract",))
        return self.builder.fadd(product, addend, flags=("contract",))

    def polynomial(self, argument: Any, coefficients: Sequence[float]) -> Any:
        value = self.floats(coefficients[-1])
        for coefficient in reversed(coefficients[:-1]):
            value = self.multiply_add(value, argument, self.floats(coefficient))
        return value

    def at_least(self, value: Any, limit: float) -> Any:
        floor = self.floats(limit)
        return self.builder.select(self.builder.fcmp_ordered(">", value, floor), value, floor)

    def log(self, value: Any) -> Any:
        builder, shift, one = self.builder, self.integers(self.format.nmant), self.floats(1.0)
        bits = builder.bitcast(self.at_least(value, float(self.format.tiny)), self.integers)
        exponent = builder.ashr(builder.sub(bits, self.bits_of(math.sqrt(0.5))), shift)
        mantissa = builder.bitcast(builder.sub(bits, builder.shl(exponent, shift)), self.floats)
        ratio = builder.fdiv(builder.fsub(mantissa, one), builder.fadd(mantissa, one))
        series = [2 / (2 * term + 1) for term in range(_LOG_TERMS[self.precision])]
        whole = builder.fmul(builder.sitofp(exponent, self.floats), self.floats(math.log(2)))
        return self.multiply_add(ratio, self.polynomial(builder.fmul(ratio, ratio), series), whole)

    def expm1(self, value: Any) -> Any:
        builder = self.builder
        value = self.at_least(value, math.log(self.format.tiny) + 1)
        # Adding this number rounds to an integer and leaves it in the lowest bits.
        rounder = self.floats(1.5 * 2.0**self.format.nmant)
        rounded = self.multiply_add(value, self.floats(1 / math.log(2)), rounder)
        rest = self.multiply_add(builder.fsub(rounded, rounder), self.floats(-math.log(2)), value)
        exponent = builder.shl(
            builder.bitcast(rounded, self.integers), self.integers(self.format.nmant)
        )
        power = builder.bitcast(builder.add(exponent, self.bits_of(1.0)), self.floats)
        series = [1 / math.factorial(term + 1) for term in range(_EXP_TERMS[self.precision])]
        fraction = builder.fmul(rest, self.polynomial(rest, series))
        return self.multiply_add(power, fraction, builder.fsub(power, self.floats(1.0)))


def _lower(method: Callable[[_Emitter, Any], Any], lanes: LanesType) -> Any:
    return lanes(lanes), lambda context, builder, _, values: method(
        _Emitter(context, builder, lanes), values[0]
    )


@intrinsic
def log(typing: Any, value: Any) -> Any:
    """The natural logarithm. Zero and below count as the smallest positive number."""
    return _lower(_Emitter.log, value)


@intrinsic
def expm1(typing: Any, value: Any) -> Any:
    """exp(value) - 1, for values that do not overflow."""
    return _lower(_Emitter.expm1, value)
