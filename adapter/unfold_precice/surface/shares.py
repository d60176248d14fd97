"""The area that each node is due when a uniform load is carried over from the other mesh."""

import numpy as np

from ..arrays import Floats
from .matching import Placement


def due_shares(loaded: Placement, loading: Placement) -> Floats:
    """(2, n) for the distinct nodes of `loaded.target`, from its front and from its back.

    It is 0 wherever the area is no guide: on borders, and across gaps wider than the cells.
    """
    surface, other = loaded.target, loading.target
    cells = np.maximum(
        loading.source.facet_sizes[loading.location.facet],
        np.sqrt(other.areas[other.node_of[loading.nodes]]) * (not other.is_curve),
    )
    is_two_sided = len(loaded.nodes) > loaded.front_count
    is_astray = loading.location.gap > (np.inf if is_two_sided else 2) * cells
    is_astray |= loading.interpolate(surface.on_border) > 0.999
    is_free = surface.on_border.copy()
    is_free[loading.corners[is_astray & (loading.location.gap > 0.25 * cells)]] = True
    nodes = surface.node_of[loaded.nodes]
    own_gaps = loading.at_nodes(loading.location.gap)[loaded.corners].max(axis=1)
    is_due = ~is_free[nodes] & (loaded.interpolate(other.on_border) < 0.5)
    is_due &= loaded.location.gap <= 2 * own_gaps + 0.25 * other.facet_sizes[loaded.location.facet]
    shares = np.zeros((2, len(surface.points)))
    shares[loaded.behind[is_due].astype(int), nodes[is_due]] = surface.areas[nodes[is_due]]
    return shares
