"""Whole-dataset COG and COGs for `models.exact`, still at O(κ²) a branch."""

import numpy as np

from cogtree.data.matrix import ABSENT, PRESENT, Cells
from cogtree.kernels.layout import Floats
from cogtree.models.exact import Chain


def make_chain(cells: Cells, rates: tuple[float, float, float]) -> Chain:
    """`cells` has shape (tips, concepts, κ). A partial is a square, singles on its diagonal."""
    gain, loss, replacement = rates
    kappa = cells.shape[2]
    diagonal = np.eye(kappa, dtype=bool)
    allowed = cells != ABSENT
    tips = allowed[..., np.newaxis] & allowed[..., np.newaxis, :]
    tips[..., diagonal] &= (cells == PRESENT).sum(axis=2, keepdims=True) < 2
    frequencies = np.where(diagonal, 2 * loss, gain / (kappa - 1)) / (kappa * (gain + 2 * loss))

    # A class's single, its mean over pairs, the two overall means, and its term in each pair
    # change only through one another. The last state makes the rows sum to zero.
    spread = kappa / (kappa - 1)
    generator = np.array(
        [
            [0, gain, replacement * spread, 0, 0, 0],
            [loss * (2 - spread), 0, loss * spread, 0, 0, 0],
            [0, 0, 0, gain, 0, 0],
            [0, 0, 2 * loss, 0, 0, 0],
            [loss, 0, 0, 0, 0, loss],
            [0, 0, 0, 0, 0, 0],
        ]
    )
    generator -= np.diag(generator.sum(axis=1))

    def evolve(partial: Floats, matrix: Floats) -> Floats:
        pairs = np.where(diagonal, 0.0, partial.reshape(-1, kappa, kappa))
        own = np.stack([partial[:, diagonal.ravel()], pairs.sum(axis=2) / (kappa - 1)], axis=2)
        singles, terms = np.moveaxis(
            own @ matrix[[0, 4], :2].T + own.mean(axis=1, keepdims=True) @ matrix[[0, 4], 2:4].T,
            2,
            0,
        )
        evolved = matrix[4, 4] * pairs + terms[:, :, np.newaxis] + terms[:, np.newaxis]
        evolved[:, diagonal] = singles
        return np.reshape(evolved, partial.shape)

    flat = tips.reshape(*tips.shape[:2], -1).view(np.uint8)
    shows = (diagonal[:, np.newaxis] | diagonal).reshape(-1, kappa).astype(float)
    return Chain(flat, frequencies.ravel(), generator, shows, evolve)
