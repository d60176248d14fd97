"""Notice volume coupling, which no configuration file shows."""

import numpy as np
from scipy.spatial import KDTree

from ..arrays import Floats
from ..errors import InputError

_SAMPLE = 200
_NEIGHBOURS = {2: 24, 3: 80}  # over two layers all round, so that a thin body stays flat


def require_surfaces(fluid: Floats, solid: Floats) -> None:
    """A solid may send all nodes of its volume, but then the fluid is a surface."""
    if _fills_space(solid) and _fills_space(fluid):
        raise InputError(
            "Both meshes fill a volume (an area, in 2D), and unfold-precice maps surfaces and "
            "curves. Keep preCICE's own mappings for volume coupling."
        )


def _fills_space(points: Floats) -> bool:
    """Whether many nodes are at the centre of neighbours that spread in every direction."""
    count = _NEIGHBOURS[points.shape[1]]
    if len(points) < 2 * count:
        return False
    sample = np.random.default_rng(0).choice(points, _SAMPLE)
    tree = KDTree(points, balanced_tree=False, compact_nodes=False)
    offsets = points[tree.query(sample, count)[1]] - sample[:, None]
    spreads = np.linalg.svd(offsets, compute_uv=False)
    drift = np.linalg.norm(offsets.sum(axis=1), axis=1) / count**0.5
    is_inside = (spreads[:, -1] > 0.7 * spreads[:, 0]) & (drift < 0.4 * spreads[:, -1])
    return bool(is_inside.mean() > 0.3)
