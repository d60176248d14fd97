"""Facets that a reconstruction spans where there is no surface."""

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..vectors import directions, lengths, products
from .cells import are_segments, spans
from .topology import components, edge_nodes, incidence, twins_of

_SMOOTH = np.cos(np.radians(45))


def smooth_regions(facets: Indices, twins: Indices, facing: Floats) -> tuple[Indices, Indices]:
    """The region of each facet, and one edge of each pair within a region."""
    edges = np.flatnonzero(twins > np.arange(len(twins)))
    edges = edges[_are_parallel(facets, facing, edges // 3, twins[edges] // 3)]
    return components(len(facets), edges // 3, twins[edges] // 3), edges


def without_webs(points: Floats, facets: Indices) -> Indices:
    """Drop lids over open ends, and curtains through a body, which would join a blade's faces."""
    twins, vectors = twins_of(points, facets), spans(points, facets)
    facing = directions(vectors)
    regions, edges = smooth_regions(facets, twins, facing)
    sizes = np.bincount(regions, lengths(vectors))[regions]
    is_rim = np.ones(len(twins), bool)
    is_rim[edges] = is_rim[twins[edges]] = False
    is_rim[2::3] &= not are_segments(facets)
    # For each node, the size of the largest smooth region that ends there, and that has it at all.
    rims, (ending, widest) = np.flatnonzero(is_rim), np.zeros((2, len(points)))
    ends = edge_nodes(facets, rims)
    np.maximum.at(ending, ends, np.resize(sizes[rims // 3], len(ends)))
    np.maximum.at(widest, facets.ravel(), np.repeat(sizes, 3))

    def share_of_region(at_corners: Flags) -> Floats:
        return (np.bincount(regions, at_corners.sum(axis=1)) / (3 * np.bincount(regions)))[regions]

    is_web = _span_rims(facets, facing, ending[facets] >= sizes[:, None], len(points))
    is_web |= share_of_region(widest[facets] > 4 * sizes[:, None]) > 0.78
    is_web |= share_of_region((widest > ending)[facets] & (widest[facets] > sizes[:, None])) > 0.5
    if are_segments(facets):  # on a surface, a node that loses all its facets is inserted again
        kept = np.bincount(facets[~is_web].ravel(), minlength=len(points)) > 0
        is_web &= kept[facets].all(axis=1)
    return facets[~is_web]


def _are_parallel(facets: Indices, facing: Floats, first: Indices, second: Indices) -> Flags:
    cosines = products(facing[first], facing[second])
    return (np.abs(cosines) if are_segments(facets) else cosines) > _SMOOTH


def _span_rims(facets: Indices, facing: Floats, on_rim: Flags, node_count: int) -> Flags:
    """Facets with every corner on a rim, at an angle to all the proper facets that they touch."""
    rim_corners = on_rim.sum(axis=1)
    suspects = np.flatnonzero(rim_corners == 3)
    proper = np.flatnonzero((rim_corners > 0) & (rim_corners < 3))
    touching = incidence(facets[suspects], node_count) @ incidence(facets[proper], node_count).T
    suspect, neighbour = touching.nonzero()
    suspect = suspects[suspect]
    is_web = np.zeros(len(facets), bool)
    is_web[suspect] = True
    is_web[suspect[_are_parallel(facets, facing, suspect, proper[neighbour])]] = False
    return is_web
