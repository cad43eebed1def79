"""κ-subsets, and the bit-vector encoding of one: a single column for each concept."""

import string
from collections import Counter

import numpy as np

from cogtree.data.matrix import PRESENT, CognateMatrix, Indices
from cogtree.messages import CogtreeError, count

KAPPAS = range(2, 7)
NO_STATE = -1
# How the paper and RAxML-NG write the states.
SYMBOLS = string.digits + string.ascii_uppercase + "!\"#$%&'()*+,/:;<=>@[\\]^_{|}~"


def count_kappas(data: CognateMatrix) -> dict[int, int]:
    """For each number of classes, the number of concepts that have it."""
    return dict(sorted(Counter(data.kappas.tolist()).items()))


def describe_subsets(data: CognateMatrix) -> str:
    sizes = count_kappas(data)
    offered = [f"--kappa {k} ({count(sizes[k], 'concept')})" for k in KAPPAS if k in sizes]
    if not offered:
        return (
            f"No concept in {data.source.name} has 2 to 6 classes: use it whole, without --kappa."
        )
    return f"The subsets of {data.source.name} are: {', '.join(offered)}."


def take_subset(data: CognateMatrix, kappa: int) -> CognateMatrix:
    """The concepts that have exactly `kappa` classes."""
    data.require_concepts("--kappa")
    if kappa not in KAPPAS:
        raise CogtreeError(f"--kappa goes from 2 to 6, not {kappa}. {describe_subsets(data)}")
    if kappa not in data.kappas:
        raise CogtreeError(f"No concept has {kappa} classes. {describe_subsets(data)}")
    return data.take_concepts(data.kappas == kappa)


def encode_bitvectors(subset: CognateMatrix) -> Indices:
    """States of shape (languages, concepts): a cell's bits minus one, or `NO_STATE` if missing.

    The first class is the highest bit.
    """
    bits = (subset.binary == PRESENT).reshape(len(subset.languages), len(subset.concepts), -1)
    values: Indices = bits @ (1 << np.arange(bits.shape[2]))[::-1]
    return values - 1


def name_states(kappa: int) -> list[str]:
    """Each state's bits, such as 101 for the first and third of three classes."""
    return [f"{value:0{kappa}b}" for value in range(1, 2**kappa)]
