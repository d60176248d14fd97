"""Algebra on (n, d, d) stacks with d up to 3, where LAPACK's calls cost ten times the work."""

import numpy as np

from ...arrays import Floats


def inner_products(first: Floats, second: Floats) -> Floats:
    """(n, d, e) products of the columns of (n, k, d) and (n, k, e)."""
    rows = [[np.einsum("nk,nk->n", a.T, b.T) for b in second.T] for a in first.T]
    return np.moveaxis(np.array(rows), 2, 0)


def solve_each(matrices: Floats, sides: Floats, ridge: float) -> Floats:
    """Solve semi-definite systems for (n, d, r) `sides`, adding `ridge` times the trace."""
    size = matrices.shape[1]
    rows = np.concatenate([matrices, sides], axis=2).transpose(1, 2, 0).copy()
    rows[range(size), range(size)] += ridge * np.einsum("ndd->n", matrices) + 1e-200
    for pivot in range(size):
        scaled = rows[pivot] / rows[pivot, pivot]
        rows -= rows[:, pivot, None] * scaled
        rows[pivot] = scaled
    return rows[:, size:].transpose(2, 0, 1)


def determinants(matrices: Floats) -> Floats:
    """Of 1 x 1 or 2 x 2 matrices."""
    if matrices.shape[1] == 1:
        return matrices[:, 0, 0]
    return matrices[:, 0, 0] * matrices[:, 1, 1] - matrices[:, 0, 1] * matrices[:, 1, 0]
