"""The paper's third step: the two meshes apart again, as sources and targets in the plane."""

import numpy as np
from scipy.spatial import KDTree

from ...arrays import Flags, Floats, Indices
from ...surface.placement import Placement
from ...vectors import products, sums_at
from ..algorithms.batches import inner_products, solve_each
from ..embedding import Stencils
from .graph import OTHER_FACE, JointGraph
from .neighbours import surface_cloud
from .unfold import Unfolded

_STRETCHED = 2.5  # halved squares count as 1.7, and halved cells of 2:1 as 2.5
_MOST_SLIP = 1.0  # between a node's place in the chart and on its host, in that facet's widths


def nearest_stencils(
    graph: JointGraph,
    pieces: list[Unfolded],
    placement: Placement,
    row_nodes: Indices,
    to_solid: bool,
    size: int,
) -> Stencils:
    """The `size` nearest sources of each row of `placement`, whose target nodes are `row_nodes`.

    A row that no chart can be trusted with, as on the back of a shell, gets the corners of its
    facet and no coordinates of its own.
    """
    rows, corners = np.arange(len(row_nodes), dtype=np.int32), graph.dimension + 1
    stencils = Stencils(
        nodes=np.repeat(placement.corners[:, :1], size, axis=1).astype(np.int32),
        sizes=np.full(len(rows), corners, np.int32),
        coordinates=np.zeros((len(rows), size, 2)),
        starts=np.arange(len(rows) + 1),
        targets=rows,
        target_coordinates=np.full((len(rows), 2), np.nan),
        on_nose=np.zeros(len(rows), bool),
    )
    stencils.nodes[:, :3] = placement.corners
    stencils.coordinates[:, 1:corners] = np.eye(2)[: graph.dimension]
    in_front = (rows < placement.front_count) & ~placement.behind
    for unfolded in pieces:
        served, near = _nearest_in_piece(graph, unfolded, to_solid, size)
        near, sizes = _on_own_face(graph.normals[unfolded.piece.nodes], served, near)
        if not len(served):
            continue
        origins, coordinates = graph.origins[unfolded.piece.nodes], unfolded.coordinates
        entry_of = np.full(len(graph.points), -1)
        entry_of[origins[served[sizes > 0]]] = np.flatnonzero(sizes)
        chosen = np.flatnonzero(in_front & (entry_of[row_nodes] >= 0))
        served, near, sizes = (each[entry_of[row_nodes[chosen]]] for each in (served, near, sizes))
        places, width = _whitened(coordinates[np.c_[near, served]]), near.shape[1]
        stencils.nodes[chosen, :width], stencils.sizes[chosen] = origins[near], sizes
        stencils.coordinates[chosen, :width] = places[:, :-1]
        stencils.target_coordinates[chosen] = places[:, -1]
    return stencils


def _on_own_face(normals: Floats, served: Indices, near: Indices) -> tuple[Indices, Indices]:
    """Drop the sources that a chart brings round a thin edge. Returns the rest and their count."""
    kept = products(normals[near], normals[served, None]) > OTHER_FACE
    order = np.argsort(~kept, axis=1, kind="stable")
    near, kept = (np.take_along_axis(each, order, axis=1) for each in (near, kept))
    return np.where(kept, near, near[:, :1]), kept.sum(axis=1)


def _whitened(places: Floats) -> Floats:
    """(t, k + 1, 2) sources and then the target, with the sources filling about the unit disc."""
    centred = places - places[:, :-1].mean(axis=1, keepdims=True)
    sources = centred[:, :-1]
    variances, axes = np.linalg.eigh(inner_products(sources, sources) / sources.shape[1])
    spreads = np.sqrt(np.maximum(variances, 1e-8 * variances[:, -1:] + 1e-200))
    whitened = (centred @ (axes / (2 * spreads[:, None])))[..., ::-1]
    return np.pad(whitened, ((0, 0), (0, 0), (0, 2 - places.shape[2])))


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
