"""Divide space among the ranks, and decide how far each must see beyond its share."""

from typing import Any

import numpy as np
from scipy.spatial import KDTree

from ...arrays import Flags, Floats

_SAMPLE_PER_RANK = 2000
_STENCIL = 32  # a chart's nodes; the halo holds two such reaches, as sides need neighbours too
_LEAST_HALO = 0.03  # of a share's diagonal


def share_boxes(clouds: list[Floats], ranks: Any) -> Floats:
    """(ranks, 2, dimension) corners of boxes that tile space, each with about as many nodes."""
    points = np.concatenate(clouds)
    stride = max(1, ranks.allreduce(len(points)) // (_SAMPLE_PER_RANK * ranks.size))
    sample = np.concatenate(ranks.allgather(_sample(points, -(-len(points) // stride))))
    everywhere = np.array([[-np.inf], [np.inf]]).repeat(points.shape[1], axis=1)
    return np.array(_bisect(sample, everywhere, ranks.size))


def inside(points: Floats, box: Floats) -> Flags:
    return np.asarray(((box[0] <= points) & (points < box[1])).all(axis=1))


def halo_width(owned: list[Floats], box: Floats) -> float:
    """How far beyond `box` the weights of its own nodes, of both meshes, depend on others."""
    points = np.concatenate(owned)
    sample = _sample(points, _SAMPLE_PER_RANK)
    reach = np.full(len(sample), _LEAST_HALO * np.linalg.norm(np.ptp(points, axis=0)))
    for cloud in owned:
        # Both are infinite if the share has too few nodes. On stretched cells a node's nearest
        # ones lie on a line, and only the distance to the other mesh shows the long side.
        nearest, last = KDTree(cloud).query(sample, [1, _STENCIL])[0].T
        reach = np.maximum(reach, np.maximum(2 * last, 10 * nearest))
    depth = np.minimum(sample - box[0], box[1] - sample).min(axis=1)
    return float(reach[(depth <= reach) | (depth == depth.min())].max())


def _sample(points: Floats, count: int) -> Floats:
    """Not every n-th point, which on a grid could all lie on one line."""
    return points[np.random.default_rng(0).permutation(len(points))[:count]]


def _bisect(sample: Floats, box: Floats, parts: int) -> list[Floats]:
    if parts == 1 or not len(sample):
        return [box, *[np.zeros_like(box)] * (parts - 1)]
    axis, fewer = np.ptp(sample, axis=0).argmax(), parts // 2
    lower, upper = box.copy(), box.copy()
    lower[1, axis] = upper[0, axis] = np.quantile(sample[:, axis], fewer / parts)
    below = inside(sample, lower)
    return _bisect(sample[below], lower, fewer) + _bisect(sample[~below], upper, parts - fewer)
