"""LLE, HLLE and LTSA.

Each finds, on every patch of neighbours, rows that vanish on the patch's own coordinates. The
embedding is the set of functions that all those rows together come closest to annihilating.
"""

from itertools import combinations_with_replacement

import numpy as np
from scipy.sparse import coo_array, csc_array, eye_array
from scipy.sparse.linalg import LinearOperator, eigsh, splu

from ...arrays import Floats, Indices
from .cloud import SEED, Cloud

_LLE_RIDGE = 1e-3  # Roweis and Saul's, relative to the trace
_HLLE_RIDGE = 0.02  # Hessians alone cannot see a zigzag between nodes that share their patch
_SHIFT = 1e-13  # relative; makes the singular matrix definite


def lle(cloud: Cloud) -> Floats:
    """Locally linear embedding: keep each point the same affine mix of its neighbours."""
    count = cloud.neighbours.shape[1]
    gram = cloud.offsets @ cloud.offsets.swapaxes(1, 2)
    gram += _LLE_RIDGE * np.einsum("nkk->n", gram)[:, None, None] * np.eye(count)
    mix = np.linalg.solve(gram, np.ones((1, count, 1)))[..., 0]
    rows = np.c_[-np.ones(len(cloud)), mix / mix.sum(axis=1, keepdims=True)]
    return _aligned(cloud.patches()[0], rows[:, :, None] * rows[:, None, :], cloud.dimension)


def hlle(cloud: Cloud) -> Floats:
    """Hessian eigenmaps: make the fitted second derivatives vanish."""
    nodes, offsets = cloud.patches()
    affine = _affine_basis(offsets, cloud.dimension)
    pairs = combinations_with_replacement(range(1, cloud.dimension + 1), 2)
    squares = np.stack([affine[..., i] * affine[..., j] for i, j in pairs], axis=2)
    hessian = np.linalg.qr(np.concatenate([affine, squares], axis=2))[0][..., affine.shape[2] :]
    penalties = hessian @ hessian.swapaxes(1, 2) + _HLLE_RIDGE * _beyond(affine)
    return _aligned(nodes, penalties, cloud.dimension)


def ltsa(cloud: Cloud) -> Floats:
    """Local tangent space alignment: be affine in every patch's tangent coordinates."""
    nodes, offsets = cloud.patches()
    return _aligned(nodes, _beyond(_affine_basis(offsets, cloud.dimension)), cloud.dimension)


def _beyond(basis: Floats) -> Floats:
    """(n, m, m): the projection on what each patch's orthonormal `basis` does not span."""
    return np.eye(basis.shape[1]) - basis @ basis.swapaxes(1, 2)


def _affine_basis(offsets: Floats, dimension: int) -> Floats:
    """(n, m, 1 + dimension), orthonormal: the constant and each patch's principal coordinates."""
    centred = offsets - offsets.mean(axis=1, keepdims=True)
    if offsets.shape[2] > dimension:
        centred = centred @ np.linalg.eigh(centred.swapaxes(1, 2) @ centred)[1][..., -dimension:]
    return np.linalg.qr(np.pad(centred, ((0, 0), (0, 0), (1, 0)), constant_values=1))[0]


def _aligned(nodes: Indices, penalties: Floats, dimension: int) -> Floats:
    """The lowest eigenvectors, constants aside, of the sum of (n, m, m) penalties on patches."""
    count, size = nodes.shape
    places = (np.repeat(nodes, size, axis=1).ravel(), np.tile(nodes, size).ravel())
    matrix = csc_array(coo_array((penalties.ravel(), places), shape=(count, count)))
    shifted = csc_array(matrix + _SHIFT * matrix.diagonal().mean() * eye_array(count))
    factors = splu(shifted, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})

    def solve(values: Floats) -> Floats:
        solution = factors.solve(values - values.mean())
        return solution - solution.mean()

    inverse = LinearOperator((count, count), solve, dtype=float)
    start = np.random.default_rng(SEED).standard_normal(count)
    return eigsh(inverse, dimension, v0=start, ncv=min(count, 12), tol=1e-8)[1][:, ::-1]
