"""The paper's third step: the two meshes apart again, as sources and targets in the plane."""

import numpy as np
from scipy.spatial import KDTree

from ...arrays import Flags, Floats, Indices
from ...surface.matching import Placement
from ...vectors import sums_at
from ..algorithms.batches import solve_each
from ..embedding import Stencils
from .graph import JointGraph
from .neighbours import surface_cloud
from .unfold import Unfolded

_STRETCHED = 2.5  # halved squares count as 1.7, and halved cells of 2:1 as 2.5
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
    for unfolded in pieces:
        served, near = _nearest_in_piece(graph, unfolded, to_solid, size)
        origins, width = graph.origins[unfolded.piece.nodes], near.shape[1]
        rows = origins[served]
        near_nodes[rows, :width], sizes[rows] = origins[near], width
        near_places[rows, :width, : graph.dimension] = unfolded.coordinates[near]
        places[rows, : graph.dimension] = unfolded.coordinates[served]
    targets = np.argsort(stencil_of, kind="stable").astype(np.int32)
    starts = np.r_[0, np.bincount(stencil_of, minlength=count + 1).cumsum()]
    return Stencils(near_nodes, sizes, near_places, starts, targets, places[stencil_of[targets]])


def _nearest_in_piece(
    graph: JointGraph, unfolded: Unfolded, to_solid: bool, size: int
) -> tuple[Indices, Indices]:
    """The targets that the piece serves and their (t, k) sources, as places in its `nodes`."""
    (nodes, owned), coordinates, measure = unfolded
    is_source, trusted = graph.is_solid[nodes] != to_solid, ~measure.spoilt
    sources = np.flatnonzero(is_source & trusted)
    served = np.flatnonzero(owned & ~is_source & graph.is_target[nodes] & trusted)
    served = served[_sits_on_host(graph, nodes, coordinates, served)]
    if len(sources) < 2:
        return served[:0], np.empty((0, 0), int)
    ranks = range(1, min(size, len(sources)) + 1)
    near = KDTree(coordinates[sources]).query(coordinates[served], ranks)[1]
    stretched = _is_stretched(graph, nodes[sources], coordinates[sources])[near[:, 0]]
    if stretched.any():  # the nearest nodes lie on one line there, so count edges instead
        cloud = surface_cloud(graph, graph.rings, nodes[sources], len(ranks) - 1)
        around = cloud.patches()[0][near[:, 0]]
        stretched &= around[:, -1] != around[:, 0]
        near[stretched] = around[stretched]
    return served, sources[near]


def _is_stretched(graph: JointGraph, nodes: Indices, coordinates: Floats) -> Flags:
    """Whether the edges about each of one mesh's `nodes` are much longer one way than the other."""
    rings = graph.rings[nodes][:, nodes].astype(float)
    start, end = rings.nonzero()
    edges = coordinates[end] - coordinates[start]
    squares = (edges[:, :, None] * edges[:, None, :]).reshape(len(edges), graph.dimension**2)
    tensors = rings @ sums_at(start, squares, len(nodes))
    spreads = np.linalg.eigvalsh(tensors.reshape(-1, graph.dimension, graph.dimension))
    return spreads[:, -1] > _STRETCHED**2 * spreads[:, 0]


def _sits_on_host(graph: JointGraph, nodes: Indices, coordinates: Floats, chosen: Indices) -> Flags:
    """Whether the chart puts each `chosen` of `nodes` about where it lies on the other mesh."""
    hosts = graph.hosts[nodes[chosen]]
    corners = np.minimum(np.searchsorted(nodes, hosts), len(nodes) - 1)
    places = coordinates[corners]
    slip = coordinates[chosen, None] - graph.barycentric[nodes[chosen], None] @ places
    sides = places[:, 1 : graph.dimension + 1] - places[:, :1]
    widths = solve_each(sides @ sides.swapaxes(1, 2), sides @ slip.swapaxes(1, 2), 1e-14)
    return (nodes[corners] == hosts).all(axis=1) & (np.abs(widths).max(axis=(1, 2)) <= _MOST_SLIP)
