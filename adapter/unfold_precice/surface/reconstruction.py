"""Facets for a mesh that came without cells."""

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..compiled import kernel, wide
from ..vectors import directions, distance, lengths, minus, products, row
from .cells import are_segments, equal_shares, spans
from .curves import extrusions, trace_curve
from .flips import cosine_at, peel_slivers, settle_all
from .front import advance_front
from .insertion import with_left_out_nodes
from .stacks import loft_sections
from .topology import components, edge_nodes, following, incidence, twins_of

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
    lofted = loft_sections(points)
    if lofted is not None:
        return _without_webs(points, lofted), False
    facets = _without_webs(points, advance_front(points))
    twins = twins_of(points, facets)
    settle_all(points, facets.ravel(), twins)
    if len(facets) > 1:
        peel_slivers(points, facets.ravel(), twins)
    return with_left_out_nodes(points, facets[facets[:, 0] >= 0]), True


def _without_webs(points: Floats, facets: Indices) -> Indices:
    """Drop lids over open ends, which would join the faces of a blade.

    A web has no node of its own, and stands at an angle to all the proper facets it touches.
    """
    twins = twins_of(points, facets)
    vectors = spans(points, facets)
    facing = directions(vectors)

    def are_parallel(first: Indices, second: Indices) -> Flags:
        cosines = products(facing[first], facing[second])
        return (np.abs(cosines) if are_segments(facets) else cosines) > _SMOOTH

    edges = np.flatnonzero(twins > np.arange(len(twins)))
    edges = edges[are_parallel(edges // 3, twins[edges] // 3)]
    regions = components(len(facets), edges // 3, twins[edges] // 3)
    sizes = np.bincount(regions, lengths(vectors))[regions]
    is_rim = np.ones(len(twins), bool)
    is_rim[edges] = is_rim[twins[edges]] = False
    is_rim[2::3] &= not are_segments(facets)
    # A rib that ends on a skin does not make a rim of it: only a region as large does.
    rims, largest = np.flatnonzero(is_rim), np.zeros(len(points))
    ends = edge_nodes(facets, rims)
    np.maximum.at(largest, ends, np.resize(sizes[rims // 3], len(ends)))
    rim_corners = (largest[facets] >= sizes[:, None]).sum(axis=1)
    suspects = np.flatnonzero(rim_corners == 3)
    proper = np.flatnonzero((rim_corners > 0) & (rim_corners < 3))
    touching = incidence(facets[suspects], len(points)) @ incidence(facets[proper], len(points)).T
    suspect, neighbour = touching.nonzero()
    is_web = np.zeros(len(facets), bool)
    is_web[suspects[suspect]] = True
    is_web[suspects[suspect[are_parallel(suspects[suspect], proper[neighbour])]]] = False
    # A curtain hangs mostly from the middle of larger regions.
    widest = np.zeros(len(points))
    np.maximum.at(widest, facets.ravel(), np.repeat(sizes, 3))
    hung = ((widest > largest)[facets] & (widest[facets] > sizes[:, None])).mean(axis=1)
    is_web |= (np.bincount(regions, hung) > 0.5 * np.bincount(regions))[regions]
    if are_segments(facets):  # on a surface, a node that loses all its facets is inserted again
        kept = np.bincount(facets[~is_web].ravel(), minlength=len(points)) > 0
        is_web &= kept[facets].all(axis=1)
    return facets[~is_web]


def corner_areas(points: Floats, facets: Indices, twins: Indices) -> Floats:
    """The area that each facet lumps on its corners, whichever way a rectangle was cut."""
    shares = equal_shares(points, facets)
    if not are_segments(facets):
        _share_as_quads(points, facets.ravel(), twins, shares.ravel())
    return shares


@kernel
def _share_as_quads(points: Floats, nodes: Indices, twins: Indices, shares: Floats) -> None:
    """A rectangle's nodes lie on a circle, and its diagonals halve each other."""
    for edge in range(len(nodes)):
        if twins[edge] < 0:
            continue
        apex, beyond = following(following(edge)), following(following(wide(twins[edge])))
        a, b = wide(nodes[edge]), wide(nodes[following(edge)])
        c, d = wide(nodes[apex]), wide(nodes[beyond])
        diagonal = distance(row(points, a), row(points, b))
        skew = distance(
            minus(row(points, c), row(points, a)), minus(row(points, b), row(points, d))
        )
        if (
            skew < 0.2 * diagonal
            and abs(cosine_at(points, c, a, b) + cosine_at(points, d, a, b)) < 0.002
        ):
            first = edge - edge % 3
            third = (shares[first] + shares[first + 1] + shares[first + 2]) / 3
            shares[edge] = shares[following(edge)] = 0.75 * third
            shares[apex] = 1.5 * third
