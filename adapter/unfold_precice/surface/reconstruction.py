"""Facets for a mesh that came without cells."""

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..vectors import directions, lengths, products
from .cells import are_segments, equal_shares, spans
from .curves import extrusions, trace_curve
from .flips import settle_all
from .front import advance_front
from .insertion import with_left_out_nodes
from .topology import edge_nodes, incidence, twins_of

_SMOOTH = np.cos(np.radians(45))


def reconstruct(points: Floats, dimension: int) -> tuple[Indices, bool]:
    """Facets on points in spatial order, and whether they are oriented already."""
    for pairs, _ in extrusions(points) if dimension == 3 else []:
        section = trace_curve(points[pairs[:, 0]], certain=False)
        if section is not None:
            section = _without_webs(points[pairs[:, 0]], section)
            (a, d), (b, c) = pairs[section[:, 0]].T, pairs[section[:, 1]].T
            return np.vstack([np.column_stack([a, b, c]), np.column_stack([c, d, a])]), False
    curve = trace_curve(points, certain=dimension == 2)
    if curve is not None:
        return _without_webs(points, curve), False
    facets = _without_webs(points, advance_front(points))
    settle_all(points, facets.ravel(), twins_of(facets))
    return with_left_out_nodes(points, facets), True


def _without_webs(points: Floats, facets: Indices) -> Indices:
    """Drop lids over open ends, which would join the faces of a blade.

    A web has no node of its own, and stands at an angle to all the proper facets it touches.
    """
    twins = twins_of(facets)
    facing = directions(spans(points, facets))

    def are_parallel(first: Indices, second: Indices) -> Flags:
        cosines = products(facing[first], facing[second])
        return (np.abs(cosines) if are_segments(facets) else cosines) > _SMOOTH

    edges = np.flatnonzero(twins > np.arange(len(twins)))
    creases = edges[~are_parallel(edges // 3, twins[edges] // 3)]
    on_rim = np.zeros(len(points), bool)
    on_rim[edge_nodes(facets, np.append(creases, np.flatnonzero(twins < 0)))] = True
    rim_corners = on_rim[facets].sum(axis=1)
    suspects = np.flatnonzero(rim_corners == 3)
    proper = np.flatnonzero((rim_corners > 0) & (rim_corners < 3))
    touching = incidence(facets[suspects], len(points)) @ incidence(facets[proper], len(points)).T
    suspect, neighbour = touching.nonzero()
    is_web = np.zeros(len(facets), bool)
    is_web[suspects[suspect]] = True
    is_web[suspects[suspect[are_parallel(suspects[suspect], proper[neighbour])]]] = False
    if are_segments(facets):  # on a surface, a node that loses all its facets is inserted again
        kept = np.bincount(facets[~is_web].ravel(), minlength=len(points)) > 0
        is_web &= kept[facets].all(axis=1)
    return facets[~is_web]


def corner_areas(points: Floats, facets: Indices) -> Floats:
    """The area that each facet lumps on its corners, whichever way a rectangle was cut."""
    shares = equal_shares(points, facets)
    if are_segments(facets):
        return shares
    a, b, c = (points[corner] for corner in facets.T)
    squares = np.column_stack([lengths(b - c), lengths(c - a), lengths(a - b)]) ** 2
    excess = squares.sum(axis=1, keepdims=True) - 2 * squares  # 0 at a right angle
    is_right = np.abs(excess) < 0.2 * np.sqrt(squares.prod(axis=1, keepdims=True) / squares)
    is_right &= squares == squares.max(axis=1, keepdims=True)
    halves = is_right.sum(axis=1) == 1
    shares[halves] *= np.where(is_right[halves], 1.5, 0.75)
    return shares
