"""Facets that a front has spanned from one body to another, as between the blades of a rotor."""

import numpy as np
from scipy.spatial import KDTree

from ..arrays import Flags, Floats, Indices
from ..vectors import directions, extent, lengths, products
from .bodies import large_bodies
from .cells import longest_edges, spans
from .pivoting import MOST_GROWTH
from .topology import components, incidence, twins_of
from .webs import smooth_regions

_LONG, _MOST = 1.4, 0.9  # times the spacing that this share of the nodes stay under
_VERY_LONG = 2.0  # times that
_NEIGHBOURS = 6
_FEW = 16  # edges, which may lie flat by chance
_MOST_STRETCH = 10.0  # of a whole row of cells, over the next
_STEEP = 0.4  # the mean sine at which edges leave a body


def reaches_without_struts(points: Floats, facets: Indices) -> Floats | None:
    """The longest edge that each node allows; None if there are no struts.

    Very long facets may continue a wall or cover a coarse region. Struts do neither: their nodes
    all lie by short facets, and they make up most of a smooth region.
    """
    sizes, spacings, limit = _measures(points, facets)
    is_long = sizes > _VERY_LONG * limit
    if not is_long.any():
        return None
    coarse, reaches = np.flatnonzero(spacings > limit), np.full(len(points), _VERY_LONG * limit)
    reaches[coarse[_nearest(points, coarse, facets[sizes <= limit], 1)[0] > limit]] = np.inf
    is_strut, vectors = is_long & np.isfinite(reaches[facets]).all(axis=1), spans(points, facets)
    regions = smooth_regions(facets, twins_of(points, facets), directions(vectors))[0]
    areas = lengths(vectors)
    is_wall = np.bincount(regions, areas * (is_strut - 0.5))[regions] < 0
    is_wall &= sizes < MOST_GROWTH * _VERY_LONG * limit
    # Among many struts, those that happen to run on from a wall are struts too.
    is_wall &= areas[is_strut & is_wall].sum() > areas[is_strut & ~is_wall].sum()
    np.maximum.at(reaches, facets[is_long & is_wall], 1.01 * sizes[is_long & is_wall, None])
    return reaches if (is_strut & ~is_wall).any() else None


def bridged_bodies(points: Floats, facets: Indices) -> Indices:
    """For each node, its body without the long facets that stick out; all 0 if none joins two."""
    sizes, spacings, limit = _measures(points, facets)
    short, long = facets[sizes <= limit], facets[sizes > limit]
    if not len(long):
        return np.zeros(len(points), int)
    pieces = large_bodies(points, np.vstack([short, _links(points, long, short, limit / 2)]))
    edges = np.array([long.ravel(), np.roll(long, 1, axis=1).ravel()])
    edges = edges[:, pieces[edges[0]] != pieces[edges[1]]]
    if not edges.size:
        return np.zeros_like(pieces)
    edges = np.take_along_axis(edges, np.argsort(pieces[edges], axis=0), axis=0)
    own = facets[np.ptp(pieces[facets], axis=1) == 0]
    rows = edges[:, _are_rows(points, own, spacings, edges, pieces[edges])]
    bodies = components(pieces.max() + 1, *pieces[rows])[pieces]
    return bodies * (rows.size < edges.size)


def _measures(points: Floats, facets: Indices) -> tuple[Floats, Floats, float]:
    """Each facet's longest edge, the least of those at each node, and what counts as long."""
    sizes, spacings = longest_edges(points, facets), np.full(len(points), extent(points))
    np.minimum.at(spacings, facets.ravel(), np.repeat(sizes, 3))  # few nodes have bridges alone
    return sizes, spacings, _LONG * float(np.quantile(spacings, _MOST))


def _nearest(points: Floats, nodes: Indices, facets: Indices, count: int) -> tuple[Floats, Indices]:
    """Distances from `nodes` to those of `facets`, and which they are."""
    used = np.flatnonzero(np.bincount(facets.ravel()))
    distances, near = KDTree(points[used], balanced_tree=False).query(points[nodes], count)
    return distances, used.take(near, mode="clip")


def _links(points: Floats, long: Indices, short: Indices, reach: float) -> Indices:
    """Segments from `long` facets to `short` ones, as a bridge may take a nose from its faces."""
    starts = np.unique(long)
    distances, near = _nearest(points, starts, short, _NEIGHBOURS)
    which, ranks = np.nonzero(distances < reach)
    return np.column_stack([starts[which], near[which, ranks], near[which, ranks]])


def _are_rows(
    points: Floats, own: Indices, spacings: Floats, edges: Indices, pairs: Indices
) -> Flags:
    """Which `edges` (2, e) between `pairs` of pieces are just a row of long cells.

    Such a row continues the `own` facets of at least one piece; the other may be a cap.
    """
    keys = np.ravel_multi_index(tuple(pairs), (pairs.max() + 1,) * 2)
    _, pair_of_edge, counts = np.unique(keys, return_inverse=True, return_counts=True)
    growth = np.where(counts < _FEW, MOST_GROWTH, _MOST_STRETCH)[pair_of_edge]
    steps, normals = points[edges[1]] - points[edges[0]], directions(spans(points, own))
    facets_at, are_rows = incidence(own, len(points)).T.tocsr(), np.zeros(len(counts), bool)
    ways, shortest_spacings = directions(steps), lengths(steps) / growth
    for ends in edges:
        edge, facet = facets_at[ends].nonzero()
        sines = (np.bincount(edge, minlength=len(ends)) == 0).astype(float)
        np.maximum.at(sines, edge, np.abs(products(normals[facet], ways[edge])))
        sines[spacings[ends] < shortest_spacings] = 1
        are_rows |= np.bincount(pair_of_edge, sines) < _STEEP * counts
    return are_rows[pair_of_edge]
