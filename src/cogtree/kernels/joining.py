"""Neighbour joining (Saitou and Nei 1987), and its variant BIONJ (Gascuel 1997)."""

from typing import NamedTuple

import numpy as np

from cogtree.kernels.jit import entry, inlined
from cogtree.kernels.layout import Floats, Integers


class _Scan(NamedTuple):
    """What the last search for neighbours found out, which spares the next one most rows."""

    remoteness: Floats  # a row's sum over the number of rows less two
    floors: Floats  # no distance in the row, less the other end's remoteness, is lower


def join_neighbours(distances: Floats, *, weighted: bool) -> tuple[Integers, Floats]:
    """Each node's parent and branch length. The tips come first, and the top last."""
    tips = len(distances)
    parents, lengths = np.full(2 * tips - 2, -1), np.zeros(2 * tips - 2)
    tables = np.array([distances] * (1 + weighted), np.float64)
    scan = _Scan(np.zeros(tips), np.full(tips, -np.inf))
    _join(tables, tables.sum(axis=2), scan, np.arange(tips), parents, lengths)
    return parents, lengths


@inlined
def _find_neighbours(tables: Floats, sums: Floats, scan: _Scan, left: int) -> tuple[int, int]:
    remoteness, floors = scan
    drift, likeliest = -np.inf, 0
    for row in range(left):
        now = sums[0, row] / (left - 2)
        # A new row has no floor yet, so it is searched whole, and no other need vouch for it.
        if floors[row] > -np.inf:
            drift = max(drift, now - remoteness[row])
        remoteness[row] = now
    for row in range(left):
        if floors[row] > -np.inf:
            floors[row] -= drift
            if floors[row] - remoteness[row] < floors[likeliest] - remoteness[likeliest]:
                likeliest = row
    lowest, pair = np.inf, (0, 1)
    for turn in range(left):
        row = (likeliest + turn) % left
        if floors[row] - remoteness[row] < lowest:
            floor, nearest = np.inf, 0
            for other in range(left):
                cost = tables[0, row, other] - remoteness[other]
                if cost < floor and other != row:
                    floor, nearest = cost, other
            floors[row] = floor
            if floor - remoteness[row] < lowest:
                lowest, pair = floor - remoteness[row], (min(row, nearest), max(row, nearest))
    return pair


@entry
def _join(
    tables: Floats, sums: Floats, scan: _Scan, nodes: Integers, parents: Integers, lengths: Floats
) -> None:
    """`tables` holds the distances and, for BIONJ, their variances; `sums` their rows' sums."""
    tips = len(nodes)
    for left in range(tips, 2, -1):
        first, second = _find_neighbours(tables, sums, scan, left)
        apart, joint = tables[0, first, second], 2 * tips - left
        near = (apart + (sums[0, first] - sums[0, second]) / (left - 2)) / 2
        lengths[nodes[first]], lengths[nodes[second]] = near, apart - near
        parents[nodes[first]] = parents[nodes[second]] = joint
        weight, variance = 0.5, tables[-1, first, second]
        if len(tables) > 1 and variance > 1e-9:
            weight += (sums[1, second] - sums[1, first]) / (2 * (left - 2) * variance)
            weight = min(max(weight, 0.0), 1.0)
        shifts = weight * near + (1 - weight) * (apart - near), weight * (1 - weight) * variance
        for kind in range(len(tables)):
            total = 0.0
            for other in range(left):
                if other != first and other != second:
                    old = tables[kind, first, other], tables[kind, second, other]
                    new = weight * old[0] + (1 - weight) * old[1] - shifts[kind]
                    tables[kind, first, other] = tables[kind, other, first] = new
                    sums[kind, other] += new - old[0] - old[1]
                    total += new
            # The last row takes the place of the one that is gone.
            sums[kind, first] = total
            sums[kind, second] = sums[kind, left - 1]
            for other in range(left - 1):
                moved = tables[kind, left - 1, other]
                tables[kind, second, other] = tables[kind, other, second] = moved
        scan.floors[first], scan.floors[second] = -np.inf, scan.floors[left - 1]
        scan.remoteness[second] = scan.remoteness[left - 1]
        nodes[first], nodes[second] = joint, nodes[left - 1]
    top, other = max(nodes[0], nodes[1]), min(nodes[0], nodes[1])
    parents[other], lengths[other] = top, tables[0, 0, 1]
