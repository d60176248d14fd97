"""LLE, HLLE and LTSA.

Each finds, on every patch of neighbours, rows that vanish on the patch's own coordinates. The
embedding is the set of functions that all those rows together come closest to annihilating.
"""

from collections.abc import Callable
from itertools import combinations_with_replacement

import numpy as np
from scipy.sparse import csc_array, csr_array, diags_array
from scipy.sparse.linalg import LinearOperator, SuperLU, eigsh, splu

from ...arrays import Floats, Indices
from .batches import inner_products, solve_each
from .cloud import SEED, Cloud, sparse_rows

_LLE_RIDGE = 1e-3  # Roweis and Saul's, relative to the trace
_HLLE_RIDGE = 0.02  # Hessians alone cannot see a zigzag between nodes that share their patch
_SHIFT = 1e-13  # of the diagonal, which makes the singular matrices regular


def lle(cloud: Cloud) -> Floats:
    """Locally linear embedding: keep each point the same affine mix of its neighbours.

    Factoring I - W, and not its square, takes a third of the work.
    """
    offsets, count = cloud.offsets, len(cloud)
    slopes = solve_each(
        inner_products(offsets, offsets), np.einsum("nkd->nd", offsets)[..., None], _LLE_RIDGE
    )
    mix = 1 - np.einsum("nkd,nd->nk", offsets, slopes[..., 0])
    weights = sparse_rows(cloud.neighbours, mix / mix.sum(axis=1, keepdims=True), count)
    factors = _factored(diags_array(np.full(count, 1 + _SHIFT)) - weights, pivoting=1e-3)
    unreached = factors.solve(np.ones(count), "T")  # no function has this residual
    unreached /= np.linalg.norm(unreached)

    def solve(values: Floats) -> Floats:
        residual = factors.solve(values, "T")
        return factors.solve(residual - unreached * (unreached @ residual))

    return _lowest_modes(solve, cloud)


def hlle(cloud: Cloud) -> Floats:
    """Hessian eigenmaps: make the fitted second derivatives vanish."""
    nodes, offsets = cloud.patches()
    affine = _affine_basis(offsets, cloud.dimension)
    pairs = combinations_with_replacement(range(1, cloud.dimension + 1), 2)
    squares = np.stack([affine[..., i] * affine[..., j] for i, j in pairs], axis=2)
    hessian = np.linalg.qr(np.concatenate([affine, squares], axis=2))[0][..., affine.shape[2] :]
    matrix = _projections(nodes, hessian) + _HLLE_RIDGE * _misalignment(nodes, affine)
    return _lowest_modes(_factored(matrix).solve, cloud)


def ltsa(cloud: Cloud) -> Floats:
    """Local tangent space alignment: be affine in every patch's tangent coordinates."""
    nodes, offsets = cloud.patches()
    matrix = _misalignment(nodes, _affine_basis(offsets, cloud.dimension))
    return _lowest_modes(_factored(matrix).solve, cloud)


def _affine_basis(offsets: Floats, dimension: int) -> Floats:
    """(n, m, 1 + dimension), orthonormal: the constant and each patch's principal coordinates."""
    centred = offsets - offsets.mean(axis=1, keepdims=True)
    if offsets.shape[2] > dimension:
        centred = centred @ np.linalg.eigh(inner_products(centred, centred))[1][..., -dimension:]
    return np.linalg.qr(np.pad(centred, ((0, 0), (0, 0), (1, 0)), constant_values=1))[0]


def _projections(nodes: Indices, basis: Floats) -> csr_array:
    """The sum over the (n, m) patches of the projection on each one's (m, r) `basis`."""
    rows = sparse_rows(np.repeat(nodes, basis.shape[2], axis=0), basis.swapaxes(1, 2), len(nodes))
    return rows.T @ rows


def _misalignment(nodes: Indices, affine: Floats) -> csr_array:
    """The sum of the projections on what is not affine."""
    return diags_array((1 + _SHIFT) * np.bincount(nodes.ravel())) - _projections(nodes, affine)


def _factored(matrix: csr_array, pivoting: float = 0.0) -> SuperLU:
    options = {"SymmetricMode": True}
    return splu(csc_array(matrix), "MMD_AT_PLUS_A", pivoting, 1, 1, options)


def _lowest_modes(solve: Callable[[Floats], Floats], cloud: Cloud) -> Floats:
    """The lowest eigenvectors, constants aside, of the matrix that `solve` inverts."""

    def centred(values: Floats) -> Floats:
        solution = solve(values - values.mean())
        return solution - solution.mean()

    inverse = LinearOperator((len(cloud), len(cloud)), centred, dtype=float)
    start = np.random.default_rng(SEED).standard_normal(len(cloud))
    modes = eigsh(inverse, cloud.dimension, v0=start, ncv=min(len(cloud), 6), tol=1e-6)[1]
    return modes[:, ::-1]
