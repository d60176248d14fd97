"""Facets that a front has spanned from one body to another, as between the blades of a rotor."""

import numpy as np
from scipy.spatial import KDTree

from ..arrays import Flags, Floats, Indices
from ..vectors import directions, lengths, products
from .bodies import large_bodies
from .cells import longest_edges, spans
from .pivoting import MOST_GROWTH
from .topology import components

_LONG, _MOST = 1.3, 0.9  # times the edge that this share of the facets stay under
_NEIGHBOURS = 6
_STEEP = 0.3  # the mean sine at which edges leave a body


def bridged_bodies(points: Floats, facets: Indices) -> Indices:
    """For each node, its body without the long facets that stick out; all 0 if none joins two."""
    sizes = longest_edges(points, facets)
    limit = _LONG * np.quantile(sizes, _MOST) if len(facets) else 0.0
    short, long = facets[sizes <= limit], facets[sizes > limit]
    if not len(long):
        return np.zeros(len(points), int)
    pieces = large_bodies(points, np.vstack([short, _links(points, np.unique(long), limit / 2)]))
    edges = np.array([long.ravel(), np.roll(long, 1, axis=1).ravel()])
    edges = edges[:, pieces[edges[0]] != pieces[edges[1]]]
    if not edges.size:
        return np.zeros_like(pieces)
    pairs, is_joined = _joints(points, facets, pieces, edges)
    return components(pieces.max() + 1, *pairs[:, is_joined])[pieces] * ~is_joined.all()


def _links(points: Floats, nodes: Indices, reach: float) -> Indices:
    """Segments to close neighbours, since a bridge may have taken a nose from one of its faces."""
    distances, near = KDTree(points, balanced_tree=False).query(points[nodes], _NEIGHBOURS + 1)
    which, ranks = np.nonzero(distances < reach)
    return np.column_stack([nodes[which], near[which, ranks], near[which, ranks]])


def _joints(
    points: Floats, facets: Indices, pieces: Indices, edges: Indices
) -> tuple[Indices, Flags]:
    """The pairs (2, p) of pieces that `edges` join, and where those are just a row of long cells.

    Such a row continues at least one of its pieces; the other may be a cap.
    """
    own = facets[np.ptp(pieces[facets], axis=1) == 0]
    normals, sizes = np.zeros_like(points), np.zeros(len(points))
    normals[own] = directions(spans(points, own))[:, None]
    np.maximum.at(sizes, own, longest_edges(points, own)[:, None])
    edges = np.take_along_axis(edges, np.argsort(pieces[edges], axis=0), axis=0)
    pairs, pair_of_edge = np.unique(pieces[edges], axis=1, return_inverse=True)
    steps = points[edges[1]] - points[edges[0]]
    sines = np.abs(products(normals[edges], directions(steps)))
    sines[lengths(steps) > MOST_GROWTH * sizes[edges]] = 1
    excesses = [np.bincount(pair_of_edge.ravel(), end - _STEEP) for end in sines]
    return pairs, np.minimum(*excesses) < 0
