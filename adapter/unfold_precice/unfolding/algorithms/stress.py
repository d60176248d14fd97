"""SPE and Sammon's mapping: move the points until their distances match the given ones."""

import numpy as np
from scipy.optimize import minimize
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist

from ...arrays import Floats
from .cloud import SEED, Cloud

_SPE_SWEEPS = 2000
_SAMMON_STEPS = 5000  # this and the tolerance are the paper's
_SAMMON_TOLERANCE = 1e-9
_BLOCK = 128  # rows of the distance matrix at a time, which stay in the cache


def spe(cloud: Cloud) -> Floats:
    """Stochastic proximity embedding of straight distances. A sweep pairs all points at random."""
    random, points = np.random.default_rng(SEED), cloud.unit_points()
    coordinates = random.standard_normal((len(cloud), cloud.dimension))
    for rate in np.linspace(1, 0, _SPE_SWEEPS, endpoint=False):
        first, second = random.permutation(len(cloud))[len(cloud) % 2 :].reshape(2, -1)
        wanted = np.linalg.norm(points[first] - points[second], axis=1, keepdims=True)
        apart = coordinates[first] - coordinates[second]
        actual = np.linalg.norm(apart, axis=1, keepdims=True)
        step = rate / 2 * (wanted - actual) / (actual + 1e-12) * apart
        coordinates[first] += step
        coordinates[second] -= step
    return coordinates


def sammon(cloud: Cloud) -> Floats:
    """Sammon's mapping of distances along the graph, from the principal components."""
    wanted = dijkstra(cloud.graph())
    size = wanted.mean()
    wanted /= size
    np.maximum(wanted, 1e-4, out=wanted)  # the stress divides by it, and nodes may coincide
    centred = (cloud.points - cloud.points.mean(axis=0)) / size
    start = centred @ np.linalg.svd(centred, full_matrices=False)[2][: cloud.dimension].T
    options = {"maxiter": _SAMMON_STEPS, "ftol": _SAMMON_TOLERANCE}
    found = minimize(_stress, start.ravel(), (wanted,), "L-BFGS-B", jac=True, options=options)
    return size * found.x.reshape(start.shape)


def _stress(flat: Floats, wanted: Floats) -> tuple[float, Floats]:
    """The sum of (actual - wanted)^2 / wanted over pairs, for each point, and its gradient."""
    coordinates = flat.reshape(len(wanted), -1)
    total, gradient = 0.0, np.empty_like(coordinates)
    for start in range(0, len(wanted), _BLOCK):
        rows = slice(start, start + _BLOCK)
        actual = np.maximum(cdist(coordinates[rows], coordinates), 1e-4)
        excess = actual - wanted[rows]
        strain = excess / wanted[rows]
        total += float(np.vdot(excess, strain))
        strain /= actual
        gradient[rows] = 4 * (
            strain.sum(axis=1)[:, None] * coordinates[rows] - strain @ coordinates
        )
    return total / len(wanted), gradient.ravel() / len(wanted)
