"""The area that each node stands for, and is due when a uniform load is carried over."""

import numpy as np

from ..arrays import Flags, Floats
from ..vectors import products
from .placement import Placement

_INSIDE, _AT_BORDER = 0.11, 0.5  # by how much of its share a node's load may miss


def node_areas(own: Placement, other: Placement) -> Floats:
    """For the distinct nodes of `own.target`. A curve against a strip counts as deep as that."""
    surface, areas = own.target, own.target.areas
    if surface.is_curve and own.source.section:
        areas = areas * np.linalg.norm(own.source.section.depth)
    if surface.has_cells:
        return areas
    # Face centres stop half a cell short of the other mesh's border, yet stand for whole cells.
    at_border = own.source.on_border[own.source.node_of[other.nodes]]
    rims = np.flatnonzero(at_border & (other.interpolate(surface.on_border) > 0.999))
    if not len(rims) or surface.is_curve:
        return areas
    cells = surface.facet_sizes[other.location.facet[rims]]
    arms = other.points[rims] - other.interpolate(surface.points)[rims]
    heights = products(arms, surface.facet_normals[other.location.facet[rims]])
    overhangs = np.sqrt(np.maximum(other.location.gap[rims] ** 2 - heights**2, 0))
    is_short = np.zeros(len(areas), bool)
    is_short[other.corners[rims[(overhangs > 0.15 * cells) & (overhangs < cells)]]] = True
    whole, facets = areas * ~surface.on_border, surface.facets[is_short[surface.facets].any(axis=1)]
    for _ in range(2):  # a corner may have no inner neighbour
        np.maximum.at(
            whole, facets, whole[facets].max(axis=1, keepdims=True) * (whole[facets] == 0)
        )
    return np.where(is_short, np.clip(whole, areas, 4 * areas), areas)


def astray_rows(loading: Placement, is_shell: bool) -> Flags:
    """Rows whose load crosses a gap wider than the cells, or comes from beyond a border."""
    target = loading.target
    cells = np.maximum(
        loading.source.facet_sizes[loading.location.facet],
        np.sqrt(target.areas[target.node_of[loading.nodes]]) * (not target.is_curve),
    )
    at_border = loading.interpolate(loading.source.on_border) > 0.999
    return loading.location.gap > cells * np.where(at_border, 0.25, np.inf if is_shell else 1.0)


def due_shares(loaded: Placement, loading: Placement, is_astray: Flags) -> tuple[Floats, Floats]:
    """The area due to each distinct node of `loaded.target`, and by how much it may be missed.

    Both are (2, n), from the front and from the back. They are 0 where the area is no guide,
    because loads that are astray arrive there.
    """
    surface, other = loaded.target, loading.target
    is_free = np.zeros(len(surface.points), bool)
    is_free[loading.corners[is_astray]] = True
    nodes = surface.node_of[loaded.nodes]
    own_gaps = loading.at_nodes(loading.location.gap)[loaded.corners].max(axis=1)
    is_due = loaded.location.gap <= 2 * own_gaps + other.facet_sizes[loaded.location.facet] / 2
    # Where a rib meets the skin, not all of a node's area is wetted.
    facing = products(surface.normals[nodes], other.facet_normals[loaded.location.facet])
    is_due &= ~surface.on_border[nodes] | (np.abs(facing) > 0.95)
    rows = np.flatnonzero(is_due & ~is_free[nodes])
    at_border = surface.on_border[nodes] | (loaded.interpolate(other.on_border) > 0.7)
    shares = np.zeros((2, 2, len(surface.points)))
    areas = node_areas(loaded, loading)[nodes[rows]]
    slack = np.where(at_border[rows], _AT_BORDER, _INSIDE) * areas
    shares[:, loaded.behind[rows].astype(int), nodes[rows]] = areas, slack
    return shares[0], shares[1]
