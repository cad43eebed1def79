import numba
import numpy as np
import pytest

from cogtree.kernels.lane_math import expm1, log
from cogtree.kernels.lanes import load, store, total, width


@numba.njit
def apply(values, logs, changes):
    running = 0.0
    for start in range(0, len(values), width(values)):
        store(logs, start, log(load(values, start)))
        store(changes, start, expm1(0 - load(values, start)))
        running += total(load(logs, start))
    return running


@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_functions_are_accurate_to_rounding(precision):
    values = np.concatenate([np.geomspace(1e-30, 1e30, 1600), np.linspace(0.3, 3, 1600)])
    values = values.astype(precision)
    logs, changes = np.empty((2, len(values)), precision)
    running = apply(values, logs, changes)
    tolerance = 4 * np.finfo(precision).eps
    np.testing.assert_allclose(logs, np.log(values.astype(float)), rtol=tolerance)
    np.testing.assert_allclose(changes, np.expm1(-values.astype(float)), rtol=tolerance)
    assert running == pytest.approx(logs.sum(dtype=float), rel=1e-5)
