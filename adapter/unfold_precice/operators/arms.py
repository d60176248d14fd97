"""Rigid arms, for targets that no scalar weights reach: off a flat shell, or off a beam."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import bsr_array, csr_array

from ..arrays import Floats, Indices
from ..vectors import lengths, products

_COLLINEAR = 1e-11  # of the largest moment of inertia


@dataclass(frozen=True)
class Arms:
    """Target `rows[i]` turns, on the end of `levers[i]`, as the source `nodes[i]` do together.

    offsets: (a, k, 3) of those nodes from their centre.
    """

    rows: Indices
    levers: Floats
    nodes: Indices
    offsets: Floats

    def rotations(self, motion: Floats) -> Floats:
        """(a, 3, 3) the finite rotations that best fit the displaced nodes, by Kabsch's method."""
        left, _, right = np.linalg.svd(self._covariance(motion))
        left[:, :, 2] *= np.linalg.det(left @ right)[:, None]
        return left @ right

    def swing(self, motion: Floats) -> Floats:
        """(a, 3) how far the ends of the levers move under those rotations."""
        return np.einsum("aij,aj->ai", self.rotations(motion), self.levers) - self.levers

    def matrix(self, node_count: int, dimension: int, about: Floats | None = None) -> csr_array:
        """The derivative of `swing` at rest or `about` a motion, on flattened vectors."""
        levers, offsets = self.levers, self.offsets
        spread = np.einsum("aki,akj->aij", offsets, offsets)
        if about is not None:
            rotations = self.rotations(about)
            levers = np.einsum("aij,aj->ai", rotations, levers)
            offsets = np.einsum("aij,akj->aki", rotations, offsets)
            spread = self._covariance(about) @ rotations.transpose(0, 2, 1)
        compliance = np.linalg.pinv(_inertia(spread), _COLLINEAR, hermitian=True)
        blocks = -(_crossing(levers) @ compliance)[:, None] @ _crossing(offsets)
        blocks = blocks[..., :dimension, :dimension].reshape(-1, dimension, dimension)
        arrays = (blocks, self.nodes.ravel(), self.nodes.shape[1] * np.arange(len(levers) + 1))
        matrix = csr_array(
            bsr_array(arrays, shape=(dimension * len(levers), dimension * node_count))
        )
        matrix.eliminate_zeros()
        return matrix

    @cached_property
    def free(self) -> tuple[Indices, Floats]:
        """The arms whose nodes lie on a line that the lever leaves, and those lines' directions."""
        moments, axes = np.linalg.eigh(
            _inertia(np.einsum("aki,akj->aij", self.offsets, self.offsets))
        )
        axis = axes[:, :, 0]
        leaves = lengths(np.cross(axis, self.levers)) > 1e-6 * lengths(self.levers)
        free = np.flatnonzero((moments[:, 0] <= _COLLINEAR * moments[:, 2]) & leaves)
        return free, axis[free]

    def _covariance(self, motion: Floats) -> Floats:
        moved = self.offsets.copy()
        moved[..., : motion.shape[1]] += motion[self.nodes] - motion[self.nodes[:, :1]]
        if motion.shape[1] == 2:  # keep a plane section from turning over
            return np.einsum("aki,akj->aij", moved, self.offsets) + np.einsum(
                "a,ij->aij", products(self.offsets, self.offsets).sum(axis=1), np.diag([0.0, 0, 1])
            )
        return np.einsum("aki,akj->aij", moved, self.offsets)


def arms_of(
    rows: Indices, levers: Floats, nodes: Indices, points: Floats, spanning: Indices
) -> Arms:
    """Where `nodes` lie on a line, the last three give way to the `spanning` (a, 3) ones."""

    def on(nodes: Indices) -> Arms:
        offsets = points[nodes] - points[nodes[:, :1]]
        return Arms(rows, levers, nodes, offsets - offsets.mean(axis=1, keepdims=True))

    arms = on(nodes)
    if np.ptp(points[:, 2]) == 0 and not levers[:, 2].any():
        return arms
    nodes = nodes.copy()
    spreads = np.linalg.eigvalsh(np.einsum("aki,akj->aij", arms.offsets, arms.offsets))
    is_line = spreads[:, 1] <= 1e-8 * spreads[:, 2]
    nodes[is_line, -3:] = spanning[is_line]
    return on(nodes)


def _inertia(spread: Floats) -> Floats:
    return np.trace(spread, axis1=1, axis2=2)[:, None, None] * np.eye(3) - spread


def _crossing(vectors: Floats) -> Floats:
    """The matrices that take the cross product with `vectors` from the left."""
    return np.cross(np.eye(3), vectors[..., None, :])
