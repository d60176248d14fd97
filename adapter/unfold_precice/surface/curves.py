"""Segments for bare points in a plane, and the extrusions of such curves."""

from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.spatial import Delaunay

from ..arrays import Floats, Indices
from ..compiled import kernel, routine
from ..vectors import distance, dot, extent, lengths, minus, principal_axes, row, unit
from .delaunay import with_ghosts
from .ordering import coincident
from .topology import components

FLAT = 1e-6  # of the body's size: ten times what float32 coordinates are off
_MOST_GROWTH = 5.0  # of segment length, beyond which a span is not part of the curve
_SIZE_COST = 0.01
_LEAST_SEED_ROOM = 1.0  # circle radius over edge length
_FEWEST_IN_OUTLINE = 12  # fewer points in a plane in space are taken for a plate
_SAMPLE = 4000


class _Graph(NamedTuple):
    """The Delaunay edges at node i lead to `ends[starts[i]:starts[i + 1]]`."""

    points: Floats
    starts: Indices
    ends: Indices
    sags: Floats
    links: Indices  # the two neighbours of each node on its curve, or -1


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


def pair_numbers(pairs: Indices) -> Indices:
    """For each node of an extrusion, the one of its `pairs` that holds it."""
    return np.argsort(pairs.ravel()) // 2


def trace_curve(points: Floats, certain: bool) -> Indices | None:
    """Unoriented segments; None unless the points are `certain` to be, or look like, a curve."""
    count = len(points)
    local = np.einsum("ni,ji->nj", points - points[0], principal_axes(points))
    _, width, thickness = np.ptp(local, axis=0) / (extent(points) or 1.0)
    if width <= FLAT:
        order = np.argsort(local[:, 0])
        if count == 1:
            return np.zeros((1, 3), np.int32)
        edges = np.column_stack([order[:-1], order[1:]])
        return _chain(points, edges, np.full(count - 1, extent(points)))
    if not certain and (thickness > FLAT or not _looks_like_a_curve(local[:, :2])):
        return None
    return _chain(points, *_candidate_edges(local[:, :2])[:2])


def _candidate_edges(plane: Floats) -> tuple[Indices, Floats, Floats]:
    """Delaunay edges, and the radius of the largest empty circle on each edge and each node."""
    scaled = with_ghosts(plane)
    triangles = Delaunay(scaled).simplices
    sides = scaled[np.roll(triangles, 1, axis=1)] - scaled[triangles]
    doubled_areas = np.abs(np.linalg.det(sides[:, :2]))
    radii = np.repeat(lengths(sides).prod(axis=1) / (2 * doubled_areas + 1e-300), 3)
    room = np.zeros(len(scaled))
    np.maximum.at(room, triangles.ravel(), radii)
    edges = np.sort(np.column_stack([triangles.ravel(), np.roll(triangles, 1, 1).ravel()]), axis=1)
    keys, copies = np.unique(
        edges[:, 0].astype(np.int64) * len(scaled) + edges[:, 1], return_inverse=True
    )
    edges = np.column_stack(np.divmod(keys, len(scaled)))
    circles = np.zeros(len(edges))
    np.maximum.at(circles, copies.ravel(), radii)
    real = edges[:, 1] < len(plane)
    return edges[real], circles[real] * extent(plane), room[: len(plane)] * extent(plane)


def _looks_like_a_curve(plane: Floats) -> bool:
    """Tell an outline from a flat plate, whose stretched rows of nodes also form lines."""
    sample = plane[np.random.default_rng(0).permutation(len(plane))[:_SAMPLE]]
    edges, circles, room = _candidate_edges(sample)
    if len(plane) < _FEWEST_IN_OUTLINE:
        return False
    if np.mean(room > 0.3 * extent(sample)) > 0.9:
        return True
    segments = _chain(np.pad(sample, [(0, 0), (0, 1)]), edges, circles)
    steps = sample[segments[:, 1]] - sample[segments[:, 0]]
    has_space = np.mean(room[segments[:, 0]] > 3 * lengths(steps)) > 0.8
    angles = np.arctan2(steps[:, 1], steps[:, 0])
    is_straight = np.median(np.abs(np.sin(angles - np.median(angles % np.pi)))) < 1e-3
    pieces = components(len(sample), segments[:, 0], segments[:, 1]).max() + 1
    return bool(has_space and pieces <= 16 and not (is_straight and pieces > 2))


def _chain(points: Floats, edges: Indices, circles: Floats) -> Indices:
    """Follow smooth runs from their roomiest edges, then join loose ends, the nearest first."""
    count, sizes = len(points), lengths(points[edges[:, 0]] - points[edges[:, 1]])
    both = np.vstack([edges, edges[:, ::-1]]).astype(np.int64)
    order = np.argsort(both[:, 0], kind="stable")
    sags = circles - np.sqrt(np.maximum(circles**2 - sizes**2 / 4, 0))
    graph = _Graph(
        points,
        np.searchsorted(both[order, 0], np.arange(count + 1)),
        both[order, 1],
        np.tile(sags + _SIZE_COST * sizes, 2)[order],
        np.full((count, 2), -1),
    )
    room = np.minimum(circles, extent(points)) / sizes
    seeds = np.argsort(-room)[: np.count_nonzero(room > _LEAST_SEED_ROOM)]
    _link(graph, both[seeds], both[np.argsort(sizes)])
    starts, ends = np.repeat(np.arange(count), 2), graph.links.ravel()
    return np.column_stack([starts, ends, ends])[ends > starts].astype(np.int32)


@routine
def _join(links: Indices, a: int, b: int) -> None:
    links[a, int(links[a, 0] >= 0)], links[b, int(links[b, 0] >= 0)] = b, a


@routine
def _extend(graph: _Graph, previous: int, node: int) -> None:
    """Go on from `node` by the edges that a circle sinks least through and that bend least."""
    while graph.links[node, 1] < 0:
        here, best, least = row(graph.points, node), -1, np.inf
        behind = minus(here, row(graph.points, previous))
        for slot in range(graph.starts[node], graph.starts[node + 1]):
            ahead = minus(row(graph.points, graph.ends[slot]), here)
            cosine, square = dot(unit(ahead), unit(behind)), dot(ahead, ahead)
            is_open = graph.links[graph.ends[slot], 1] < 0
            if is_open and cosine > 0.5 and square < _MOST_GROWTH**2 * dot(behind, behind):
                step = sqrt(square * max(1 - cosine * cosine, 0.0))
                cost = (graph.sags[slot] + 0.3 * step) * (5 - 4 * cosine)
                if cost < least:
                    best, least = graph.ends[slot], cost
        if best < 0:
            return
        _join(graph.links, node, best)
        previous, node = node, best


@routine
def _splice(graph: _Graph, node: int) -> None:
    """Put a node that was passed over into the edge which it lengthens least."""
    links, here = graph.links, row(graph.points, node)
    a, b, least = -1, -1, 1.3
    for slot in range(graph.starts[node], graph.starts[node + 1]):
        start = graph.ends[slot]
        for end in (links[start, 0], links[start, 1]):
            if end >= 0:
                first, last = row(graph.points, start), row(graph.points, end)
                detour = (distance(first, here) + distance(here, last)) / distance(first, last)
                if detour < least:
                    a, b, least = start, end, detour
    if a >= 0:
        links[a, int(links[a, 1] == b)] = links[b, int(links[b, 1] == a)] = node
        links[node, 0], links[node, 1] = a, b


@kernel
def _link(graph: _Graph, seeds: Indices, by_length: Indices) -> None:
    links, points = graph.links, graph.points
    for seed in range(len(seeds)):
        a, b = seeds[seed, 0], seeds[seed, 1]
        if max(links[a, 0], links[b, 0]) < 0:
            _join(links, a, b)
            _extend(graph, a, b)
            _extend(graph, b, a)
    for node in range(len(links)):
        if links[node, 0] < 0:
            _splice(graph, node)
    for edge in range(len(by_length)):
        a, b = by_length[edge, 0], by_length[edge, 1]
        if max(links[a, 1], links[b, 1]) >= 0 or links[a, 0] == b:
            continue
        spacing = 0.0
        for node in (a, b):
            if links[node, 0] < 0:
                spacing = np.inf
            spacing = max(spacing, distance(row(points, node), row(points, links[node, 0])))
        if distance(row(points, a), row(points, b)) < 2 * _MOST_GROWTH * spacing:
            _join(links, a, b)
