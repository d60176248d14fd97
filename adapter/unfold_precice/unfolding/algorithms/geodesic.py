"""ISOMAP and landmark ISOMAP: classical scaling of distances along the neighbour graph."""

import numpy as np
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import LinearOperator, eigsh

from ...arrays import Floats
from .cloud import SEED, Cloud

_FEWEST_LANDMARKS = 30  # a share of a small piece would not span it


def isomap(cloud: Cloud) -> Floats:
    """Every point is a landmark. Holds one matrix of distances, where scikit-learn's has three."""
    squares = dijkstra(cloud.graph())
    squares *= squares
    return _trilaterated(squares, squares, cloud.dimension)


def landmark_count(nodes: int, share: float) -> int:
    return min(nodes, max(_FEWEST_LANDMARKS, round(share * nodes)))


def landmark_isomap(cloud: Cloud, share: float) -> Floats:
    count = landmark_count(len(cloud), share)
    landmarks = np.random.default_rng(SEED).choice(len(cloud), count, replace=False)
    squares = dijkstra(cloud.graph(), indices=landmarks)
    squares *= squares
    return _trilaterated(squares[:, landmarks], squares, cloud.dimension)


def _trilaterated(among: Floats, to_all: Floats, dimension: int) -> Floats:
    """Coordinates from squared distances: (m, m) among the landmarks, (m, n) from them to all."""

    def gram(values: Floats) -> Floats:
        product = among @ (values - values.mean())
        return (product.mean() - product) / 2

    start = np.random.default_rng(SEED).standard_normal(len(among))
    operator = LinearOperator(among.shape, gram, dtype=float)
    variances, axes = eigsh(operator, dimension, which="LA", v0=start)
    spreads = np.sqrt(np.maximum(variances, 1e-12 * variances.max()))
    coordinates = (to_all.T @ (axes / (-2 * spreads)))[:, ::-1]
    return coordinates - coordinates.mean(axis=0)
