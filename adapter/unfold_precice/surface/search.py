"""Closest points and rays on facets, through a tree of boxes."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from ..compiled import kernel, routine
from ..threads import in_parallel
from ..vectors import Vector, along, cross, dot, minus, row

_LEAF = 4
_TIE = 1 - 1e-7


class Tree(NamedTuple):
    """Box i holds boxes 2i and 2i + 1; the last half hold runs of facets, in spatial order."""

    points: Floats
    facets: Indices
    normals: Floats
    boxes: Floats


class Location(NamedTuple):
    """Closest points: facet (t,), or -1 for none; barycentric (t, 3); gap (t,)."""

    facet: Indices
    barycentric: Floats
    gap: Floats


def tree_of(points: Floats, facets: Indices, normals: Floats) -> Tree:
    leaves = 1 << ((len(facets) - 1) // _LEAF).bit_length()
    boxes = np.tile([np.inf] * 3 + [-np.inf] * 3, (2 * leaves, 1))
    _fit_boxes(points, facets, boxes)
    return Tree(points, facets, normals, boxes)


def closest(
    tree: Tree,
    points: Floats,
    facing: Floats | None = None,
    least_product: float = -1.0,
    reach: Floats | None = None,
) -> Location:
    """Within `reach`, among facets whose normal times `facing` is at least `least_product`."""
    count = len(points)
    gaps = np.full(count, np.inf) if reach is None else reach.copy()
    found = Location(np.full(count, -1, np.int32), np.zeros((count, 3)), gaps)
    facing = np.zeros((count, 3)) if facing is None else facing
    in_parallel(_find_closest, count, *tree, points, facing, least_product, *found)
    return found


def first_hits(
    tree: Tree, facets: Indices, rays: Floats, are_segments: bool
) -> tuple[Indices, Floats]:
    """Where unit rays from the centres of `facets` first meet another: facet or -1, distance."""
    hits, distances = np.full(len(facets), -1, np.int32), np.full(len(facets), np.inf)
    in_parallel(
        _cast_rays, len(facets), *tree, facets.astype(np.int64), rays, are_segments, hits, distances
    )
    return hits, distances


@kernel
def _fit_boxes(points: Floats, facets: Indices, boxes: Floats) -> None:
    leaves = len(boxes) // 2
    for facet in range(len(facets)):
        box = leaves + facet // _LEAF
        for corner in range(3):
            for axis in range(3):
                value = points[facets[facet, corner], axis]
                boxes[box, axis] = min(boxes[box, axis], value)
                boxes[box, axis + 3] = max(boxes[box, axis + 3], value)
    for box in range(leaves - 1, 0, -1):
        for axis in range(3):
            boxes[box, axis] = min(boxes[2 * box, axis], boxes[2 * box + 1, axis])
            boxes[box, axis + 3] = max(boxes[2 * box, axis + 3], boxes[2 * box + 1, axis + 3])


@routine
def _on_segment(start: Vector, end: Vector) -> tuple[float, float]:
    """The squared distance of a segment from the origin, and how far along it that is."""
    way = minus(end, start)
    square = dot(way, way)
    share = min(max(-dot(start, way) / square, 0.0), 1.0) if square > 0 else 0.0
    foot = along(start, share, way)
    return dot(foot, foot), share


@routine
def on_triangle(a: Vector, b: Vector, c: Vector) -> tuple[float, float, float]:
    """The squared distance of a triangle from the origin, and the weights of b and c there."""
    ab, ac = minus(b, a), minus(c, a)
    normal = cross(ab, ac)
    square = dot(normal, normal)
    if square > 1e-24 * dot(ab, ab) * dot(ac, ac):
        of_b, of_c = dot(cross(ac, a), normal) / square, dot(cross(a, ab), normal) / square
        if of_b >= 0 and of_c >= 0 and of_b + of_c <= 1:
            return dot(a, normal) ** 2 / square, of_b, of_c
    first, on_ab = _on_segment(a, b)
    second, on_ac = _on_segment(a, c)
    third, on_bc = _on_segment(b, c)
    if first <= second and first <= third:
        return first, on_ab, 0.0
    return (second, 0.0, on_ac) if second <= third else (third, 1 - on_bc, on_bc)


@routine
def _box_distance(boxes: Floats, box: int, point: Vector) -> float:
    """Squared."""
    x = max(boxes[box, 0] - point[0], point[0] - boxes[box, 3], 0.0)
    y = max(boxes[box, 1] - point[1], point[1] - boxes[box, 4], 0.0)
    z = max(boxes[box, 2] - point[2], point[2] - boxes[box, 5], 0.0)
    return x * x + y * y + z * z


@kernel
def _find_closest(
    start: int,
    stop: int,
    nodes: Floats,
    facets: Indices,
    normals: Floats,
    boxes: Floats,
    points: Floats,
    facing: Floats,
    least_product: float,
    found: Indices,
    barycentric: Floats,
    gaps: Floats,
) -> None:
    leaves, stack = len(boxes) // 2, np.empty(64, np.int64)
    # What rounding alone makes closer does not win, so that moving a mesh changes nothing.
    tie = (
        1e-10 * max(boxes[1, 3] - boxes[1, 0], boxes[1, 4] - boxes[1, 1], boxes[1, 5] - boxes[1, 2])
    ) ** 2
    for query in range(start, stop):
        point, best = row(points, query), gaps[query] ** 2
        stack[0], depth = 1, 1
        while depth:
            depth -= 1
            box = stack[depth]
            if _box_distance(boxes, box, point) + tie >= best:
                continue
            if box < leaves:
                left, right = 2 * box, 2 * box + 1
                swap = _box_distance(boxes, right, point) + tie < _TIE * _box_distance(
                    boxes, left, point
                )
                stack[depth], stack[depth + 1] = right - swap, left + swap
                depth += 2
                continue
            first = (box - leaves) * _LEAF
            for facet in range(first, min(first + _LEAF, len(facets))):
                a = minus(row(nodes, facets[facet, 0]), point)
                normal = row(normals, facet)
                if dot(a, normal) ** 2 > best or dot(normal, row(facing, query)) < least_product:
                    continue
                b = minus(row(nodes, facets[facet, 1]), point)
                square, of_b, of_c = on_triangle(a, b, minus(row(nodes, facets[facet, 2]), point))
                if square + tie < _TIE * best:
                    best, found[query] = square, facet
                    barycentric[query, 0] = 1 - of_b - of_c
                    barycentric[query, 1], barycentric[query, 2] = of_b, of_c
        gaps[query] = sqrt(best)


@routine
def _meets_box(boxes: Floats, box: int, origin: Vector, ray: Vector, reach: float) -> bool:
    enter, leave = -reach, reach
    for axis in range(3):
        low, high = boxes[box, axis] - origin[axis], boxes[box, axis + 3] - origin[axis]
        slack = 1e-3 * (boxes[box, 3] - boxes[box, 0] + boxes[box, 4] - boxes[box, 1])
        speed = ray[axis] if abs(ray[axis]) > 1e-30 else 1e-30
        if not low <= high:
            return False
        low, high = (low - slack) / speed, (high + slack) / speed
        enter, leave = max(enter, min(low, high)), min(leave, max(low, high))
    return max(enter, 0.0) <= leave


@routine
def _ray_length(a: Vector, b: Vector, c: Vector, normal: Vector, ray: Vector, flat: bool) -> float:
    """How far a ray from the origin runs to a facet, or infinity. `flat` ones are segments."""
    length = dot(a, normal) / dot(ray, normal)
    hit, size = along((0.0, 0.0, 0.0), length, ray), dot(minus(b, a), minus(b, a))
    if not (length >= 0 or length * length < 1e-12 * size) or not length < np.inf:
        return np.inf
    miss = on_triangle(minus(a, hit), minus(b, hit), minus(c, hit))[0]
    return length if miss <= (1e-6 if flat else 1e-16) * size else np.inf


@kernel
def _cast_rays(
    start: int,
    stop: int,
    nodes: Floats,
    facets: Indices,
    normals: Floats,
    boxes: Floats,
    sources: Indices,
    rays: Floats,
    are_segments: bool,
    hits: Indices,
    distances: Floats,
) -> None:
    leaves, stack = len(boxes) // 2, np.empty(64, np.int64)
    for query in range(start, stop):
        source, ray = sources[query], row(rays, query)
        origin = row(nodes, facets[source, 0])
        for corner, share in ((1, 0.5), (2, 0.0 if are_segments else 1 / 3)):
            origin = along(origin, share, minus(row(nodes, facets[source, corner]), origin))
        stack[0], depth = 1, 1
        while depth:
            depth -= 1
            box = stack[depth]
            if not _meets_box(boxes, box, origin, ray, distances[query]):
                continue
            if box < leaves:
                stack[depth], stack[depth + 1] = 2 * box, 2 * box + 1
                depth += 2
                continue
            first = (box - leaves) * _LEAF
            for facet in range(first, min(first + _LEAF, len(facets))):
                a = minus(row(nodes, facets[facet, 0]), origin)
                b = minus(row(nodes, facets[facet, 1]), origin)
                c = minus(row(nodes, facets[facet, 2]), origin)
                length = _ray_length(a, b, c, row(normals, facet), ray, are_segments)
                if facet != source and length < distances[query]:
                    hits[query], distances[query] = facet, length
