"""Vector arithmetic on arrays with a row for each vector."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from jostle_physics.world import Floats, Rows

Mask: TypeAlias = NDArray[np.bool_]


def dots(first: Floats, second: Floats) -> Floats:
    products: Floats = np.einsum("...i,...i->...", first, second)
    return products


def lengths(vectors: Floats) -> Floats:
    return np.sqrt(dots(vectors, vectors))


def ratios(above: Floats, below: Floats) -> Floats:
    """Quotients, which are 0 where the divisor is."""
    return above / np.where(below == 0, np.inf, below)


def units(vectors: Floats) -> Floats:
    """Zero stays zero."""
    return ratios(vectors, lengths(vectors)[..., None])


def crosses(first: Floats, second: Floats) -> Floats:
    """Several times quicker than numpy's own on short arrays."""
    after, before = [1, 2, 0], [2, 0, 1]
    return first[..., after] * second[..., before] - first[..., before] * second[..., after]


def turned(matrices: Floats, vectors: Floats) -> Floats:
    """Each vector times its matrix."""
    products: Floats = np.einsum("nij,nj->ni", matrices, vectors)
    return products


def turned_back(matrices: Floats, vectors: Floats) -> Floats:
    return turned(matrices.swapaxes(1, 2), vectors)


def totals(groups: Rows, amounts: Floats, count: int) -> Floats:
    """The sum of the amounts in each of `count` groups."""
    sums = np.zeros((count, *amounts.shape[1:]))
    np.add.at(sums, groups, amounts)
    return sums


def runs(starts: Rows, counts: Rows) -> tuple[Rows, Rows]:
    """For every index of some runs: which run it is in, and the index."""
    which = np.repeat(np.arange(len(counts)), counts)
    return which, np.arange(len(which)) + (starts - counts.cumsum() + counts)[which]


def grown(array: NDArray[Any], length: int) -> NDArray[Any]:
    """The array, with zeros after it if it is shorter than `length`."""
    if len(array) >= length:
        return array
    return np.concatenate([array, np.zeros((length, *array.shape[1:]), array.dtype)])
