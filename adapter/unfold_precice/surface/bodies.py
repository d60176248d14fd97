"""Which body each bare point is on, from facets that may have holes or bridges."""

import numpy as np
from scipy.spatial import KDTree

from ..arrays import Floats, Indices
from .cells import spans
from .topology import bodies_of

LEAST_BODY = 50  # nodes; less is a scrap of its neighbour
_BRIDGE = 1.3  # times the height that all but the few tallest facets stay under
_FEW = 0.03


def members(labels: Indices, count: int) -> list[Indices]:
    """For each of `count` labels, where it occurs."""
    ends = np.cumsum(np.bincount(labels, minlength=count))
    return np.split(np.argsort(labels, kind="stable"), ends[:-1])


def large_bodies(points: Floats, facets: Indices) -> Indices:
    """For each node, the number of its body, or of the large one that is nearest to it."""
    bodies = bodies_of(facets, len(points))
    is_large = np.bincount(bodies)[bodies] >= LEAST_BODY
    if len(np.unique(bodies[is_large])) < 2:
        return np.zeros_like(bodies)
    scraps, firsts = np.unique(bodies[~is_large], return_index=True)
    owners = np.arange(bodies.max() + 1)
    nearest = KDTree(points[is_large], balanced_tree=False).query(points[~is_large][firsts])[1]
    owners[scraps] = bodies[is_large][nearest]
    return np.unique(owners[bodies], return_inverse=True)[1]


def stacked_blades(thick: Floats, facets: Indices) -> Indices:
    """Bodies of inflated points, where bridges are tall; all 0 unless they lie side by side."""
    heights = np.ptp(thick[facets, 2], axis=1)
    facets = facets[heights <= _BRIDGE * np.quantile(heights, 1 - _FEW)]
    bodies = large_bodies(thick, facets)
    upward, owners = spans(thick, facets)[:, 2], bodies[facets[:, 0]]
    have_both_faces = np.abs(np.bincount(owners, upward)) < np.bincount(owners, np.abs(upward)) / 2
    counts = np.bincount(bodies)
    levels = np.bincount(bodies, thick[:, 2]) / counts
    are_apart = np.diff(np.sort(levels)) > np.abs(thick[:, 2] - levels[bodies]).mean()
    return bodies * (have_both_faces.all() and are_apart.all())
