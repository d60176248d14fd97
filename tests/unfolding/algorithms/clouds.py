"""Clouds with plain nearest neighbours, as scikit-learn would take them."""

import numpy as np
from scipy.linalg import subspace_angles
from scipy.spatial import KDTree

from unfold_precice.unfolding.algorithms.cloud import Cloud


def plain_cloud(points, count=12, dimension=2):
    neighbours = KDTree(points).query(points, count + 1)[1][:, 1:].astype(np.int32)
    return Cloud(points, neighbours, points[neighbours] - points[:, None], dimension)


def cylinder(columns=36, rows=16, seed=0):
    """Jittered points on 3/4 of a cylinder of radius 1, and their true flat coordinates."""
    grid = np.mgrid[:columns, :rows].reshape(2, -1).T
    flat = grid + np.random.default_rng(seed).uniform(-0.3, 0.3, grid.shape)
    flat *= 1.5 * np.pi / columns
    return np.c_[np.cos(flat[:, 0]), np.sin(flat[:, 0]), flat[:, 1]], flat


def angle_between(first, second):
    """Zero if two embeddings differ by an affine map only."""
    return subspace_angles(first - first.mean(axis=0), second - second.mean(axis=0)).max()
