"""A log-likelihood that keeps its digits where a change needs several steps on a short branch."""

import math

import numpy as np

from cogtree.kernels.layout import Floats, Integers

_SERIES_TERMS = 16
_LONGEST_STEP = 0.1


def exact_log_likelihood(
    back: Integers,
    lengths: Floats,
    tips: Floats,
    weights: Floats,
    frequencies: Floats,
    generator: Floats,
) -> float:
    """`tips` has shape (tips, sites, states)."""
    below = [int(back[0])]
    for slot in below:
        if slot // 4 >= len(tips):
            node = slot - slot % 4
            below.extend(int(back[side]) for side in range(node, node + 3) if side != slot)
    matrices = _transition_matrices(generator, lengths[below])
    partials = dict(enumerate(tips))
    log_scale = np.zeros(len(weights))
    for slot, matrix in zip(reversed(below), matrices[::-1], strict=True):
        parent = back[slot] // 4
        joined = partials.get(parent, 1.0) * (partials.pop(slot // 4) @ matrix.T)
        scale = joined @ frequencies
        partials[parent] = joined / scale[:, np.newaxis]
        log_scale += np.log(scale)
    return float(weights @ log_scale)


def _transition_matrices(generator: Floats, lengths: Floats) -> Floats:
    """By uniformisation and squaring. No term is negative, so nothing cancels."""
    speed = -generator.diagonal().min()
    squarings = max(0, math.ceil(math.log2(speed * lengths.max() / _LONGEST_STEP)))
    jump = np.eye(len(generator)) + generator / speed
    terms = [np.eye(len(generator))]
    for order in range(1, _SERIES_TERMS):
        terms.append(terms[-1] @ jump / order)
    jumps = speed * lengths / 2**squarings
    matrices = np.tensordot(jumps[:, np.newaxis] ** np.arange(_SERIES_TERMS), terms, axes=1)
    for step in range(squarings + 1):
        matrices = matrices @ matrices if step else matrices
        matrices /= matrices.sum(axis=2, keepdims=True)
    return matrices
