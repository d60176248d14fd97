"""Segments for bare points in a plane, and the extrusions of such curves."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import Delaunay

from ..arrays import Flags, Floats, Indices
from ..compiled import kernel
from ..vectors import extent, lengths, principal_axes
from .delaunay import with_ghosts
from .ordering import coincident
from .topology import components

FLAT = 1e-6  # of the body's size: ten times what float32 coordinates are off
_MOST_GROWTH = 5.0  # of segment length, beyond which a span is not part of the curve
_SAMPLE = 4000


class Extrusion(NamedTuple):
    """Nodes in two parallel planes: `pairs` (n, 2) of them are `depth` (3,) apart."""

    pairs: Indices
    depth: Floats


def extrusions(points: Floats) -> list[Extrusion]:
    """The ways in which the points are one section twice over."""
    found: list[Extrusion] = []
    if len(points) < 4 or len(points) % 2:
        return found
    tolerance = FLAT * extent(points)
    for axis in [*np.eye(3)[::-1], *principal_axes(points)]:
        heights = np.einsum("ni,i->n", points - points[0], axis)
        low, high = heights < heights.min() + tolerance, heights > heights.max() - tolerance
        if not (low ^ high).all() or 2 * low.sum() != len(points):
            continue
        leaders = coincident(points - np.outer(heights, axis), tolerance)
        pairs = np.lexsort((high, leaders)).reshape(-1, 2)
        if (leaders[pairs[:, 0]] == leaders[pairs[:, 1]]).all() and high[pairs[:, 1]].all():
            found.append(Extrusion(pairs, np.ptp(heights) * axis))
    return found


def trace_curve(points: Floats, certain: bool) -> Indices | None:
    """Unoriented segments; None unless the points are `certain` to be, or look like, a curve."""
    count = len(points)
    local = np.einsum("ni,ji->nj", points - points[0], principal_axes(points))
    _, width, thickness = np.ptp(local, axis=0) / (extent(points) or 1.0)
    if width <= FLAT:
        order = np.argsort(local[:, 0])
        edges = np.column_stack([order[:-1], order[1:]]) if count > 1 else np.zeros((1, 2), int)
        return _chain(points, edges, np.ones(len(edges), bool))
    if not certain and (thickness > FLAT or not _looks_like_a_curve(local[:, :2])):
        return None
    return _chain(points, *_candidate_edges(local[:, :2])[:2])


def _candidate_edges(plane: Floats) -> tuple[Indices, Flags, Floats]:
    """Delaunay edges, whether a large empty circle touches each, and each node's largest one."""
    scaled = with_ghosts(plane)
    triangles = Delaunay(scaled).simplices
    sides = scaled[np.roll(triangles, 1, axis=1)] - scaled[triangles]
    doubled_areas = np.abs(np.linalg.det(sides[:, :2]))
    radii = np.repeat(lengths(sides).prod(axis=1) / (2 * doubled_areas + 1e-300), 3)
    room = np.zeros(len(scaled))
    np.maximum.at(room, triangles.ravel(), radii)
    edges = np.sort(np.column_stack([triangles.ravel(), np.roll(triangles, 1, 1).ravel()]), axis=1)
    edges, copies = np.unique(edges, axis=0, return_inverse=True)
    circles = np.zeros(len(edges))
    np.maximum.at(circles, copies.ravel(), radii)
    real = edges[:, 1] < len(plane)
    roomy = circles > 0.25 * np.minimum(room[edges].min(axis=1), 1.0)
    return edges[real], roomy[real], room[: len(plane)]


def _looks_like_a_curve(plane: Floats) -> bool:
    """Tell an outline from a flat plate, whose stretched rows of nodes also form lines."""
    sample = plane[np.random.default_rng(0).permutation(len(plane))[:_SAMPLE]]
    edges, roomy, room = _candidate_edges(sample)
    if np.mean(room > 0.3) > 0.9:
        return True
    segments = _chain(sample, edges, roomy)
    steps = sample[segments[:, 1]] - sample[segments[:, 0]]
    has_space = np.mean(room[segments[:, 0]] * extent(sample) > 3 * lengths(steps)) > 0.8
    angles = np.arctan2(steps[:, 1], steps[:, 0])
    is_straight = np.median(np.abs(np.sin(angles - np.median(angles % np.pi)))) < 1e-3
    pieces = components(len(sample), segments[:, 0], segments[:, 1]).max() + 1
    return bool(has_space and pieces <= 16 and not (is_straight and pieces > 2))


def _chain(points: Floats, edges: Indices, roomy: Flags) -> Indices:
    """Take roomy edges before the others, which may cross a thin body, and short ones first."""
    sizes = lengths(points[edges[:, 0]] - points[edges[:, 1]])
    order = np.lexsort((sizes, ~roomy))
    taken = _take_edges(edges[order].astype(np.int64), sizes[order], len(points))
    return edges[order[taken]][:, [0, 1, 1]].astype(np.int32)


@kernel
def _take_edges(edges: Indices, sizes: Floats, node_count: int) -> Flags:
    taken = np.zeros(len(edges), np.bool_)
    degrees, spacing = np.zeros(node_count, np.int64), np.zeros(node_count)
    for edge in range(len(edges)):
        a, b = edges[edge, 0], edges[edge, 1]
        too_long = min(degrees[a], degrees[b]) > 0 and (
            sizes[edge] > _MOST_GROWTH * max(spacing[a], spacing[b])
        )
        if max(degrees[a], degrees[b]) < 2 and not too_long:
            taken[edge] = True
            for node in (a, b):
                degrees[node] += 1
                spacing[node] = sizes[edge]
    return taken
