"""Points whose unfolding is known, and a way to compare embeddings."""

import numpy as np
from scipy.linalg import subspace_angles


def cylinder(columns=36, rows=16, seed=0):
    """Jittered points on 3/4 of a cylinder of radius 1, and their true flat coordinates."""
    grid = np.mgrid[:columns, :rows].reshape(2, -1).T
    flat = grid + np.random.default_rng(seed).uniform(-0.3, 0.3, grid.shape)
    flat *= 1.5 * np.pi / columns
    return np.c_[np.cos(flat[:, 0]), np.sin(flat[:, 0]), flat[:, 1]], flat


def angle_between(first, second):
    """Zero if two embeddings differ by an affine map only."""
    return subspace_angles(first - first.mean(axis=0), second - second.mean(axis=0)).max()
