"""The paper's third step: the two meshes apart again, as sources and targets in the plane."""

import numpy as np
from scipy.spatial import KDTree

from ...arrays import Flags, Floats, Indices
from ...surface.matching import Placement
from ..algorithms.batches import solve_each
from ..embedding import Stencils
from .graph import JointGraph
from .unfold import Unfolded

_MOST_SLIP = 1.0  # between a node's place in the chart and on its host, in that facet's widths


def nearest_stencils(
    graph: JointGraph, pieces: list[Unfolded], placement: Placement, to_solid: bool, size: int
) -> Stencils:
    """The `size` nearest sources of each distinct target node, which serve its rows.

    Where no chart can be trusted the stencil is empty. So is the last, for the back of shells.
    """
    count = len(placement.target.points)
    stencil_of = placement.target.node_of[placement.nodes]
    stencil_of[placement.behind | (np.arange(len(stencil_of)) >= placement.front_count)] = count
    near_nodes, sizes = np.zeros((count + 1, size), np.int32), np.zeros(count + 1, np.int32)
    near_places, places = np.zeros((count + 1, size, 2)), np.zeros((count + 1, 2))
    for (nodes, owned), coordinates, measure in pieces:
        is_source, trusted = graph.is_solid[nodes] != to_solid, ~measure.spoilt
        sources = np.flatnonzero(is_source & trusted)
        served = np.flatnonzero(owned & ~is_source & graph.is_target[nodes] & trusted)
        served = served[_sits_on_host(graph, nodes, coordinates, served)]
        width, rows = min(size, len(sources)), graph.origins[nodes[served]]
        if width:
            ranks = range(1, width + 1)
            near = sources[KDTree(coordinates[sources]).query(coordinates[served], ranks)[1]]
            near_nodes[rows, :width], sizes[rows] = graph.origins[nodes[near]], width
            near_places[rows, :width, : graph.dimension] = coordinates[near]
            places[rows, : graph.dimension] = coordinates[served]
    targets = np.argsort(stencil_of, kind="stable").astype(np.int32)
    starts = np.r_[0, np.bincount(stencil_of, minlength=count + 1).cumsum()]
    return Stencils(near_nodes, sizes, near_places, starts, targets, places[stencil_of[targets]])


def _sits_on_host(graph: JointGraph, nodes: Indices, coordinates: Floats, chosen: Indices) -> Flags:
    """Whether the chart puts each `chosen` of `nodes` about where it lies on the other mesh."""
    hosts = graph.hosts[nodes[chosen]]
    corners = np.minimum(np.searchsorted(nodes, hosts), len(nodes) - 1)
    places = coordinates[corners]
    slip = coordinates[chosen, None] - graph.barycentric[nodes[chosen], None] @ places
    sides = places[:, 1 : graph.dimension + 1] - places[:, :1]
    widths = solve_each(sides @ sides.swapaxes(1, 2), sides @ slip.swapaxes(1, 2), 1e-14)
    return (nodes[corners] == hosts).all(axis=1) & (np.abs(widths).max(axis=(1, 2)) <= _MOST_SLIP)
