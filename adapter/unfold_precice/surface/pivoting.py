"""The best Delaunay face beyond an edge of the front."""

from math import sqrt

import numpy as np

from ..compiled import routine, wide
from ..vectors import Vector, along, cross, dot, minus, normal_of, row
from .laid import (
    Front,
    has_edge,
    is_taken,
    longest_edge,
)
from .topology import following

MOST_GROWTH = 3.0  # of edge length, beyond which a span is a hole or the way to another body
# A face costs how far the ball sinks through it, plus these shares of its radius and of its step
# off the last facet's plane, times a factor that grows with the bend.
_SIZE_COST, _STEP_COST, _BEND_COST = 0.002, 0.4, 4.0
_LEAST_COSINE = 0.6  # or a lid over a leaning end would take the last row of the other face
_MOST_ROOM_BEHIND = 1.5  # over the room in front, where that is little


@routine
def ball(a: Vector, b: Vector, c: Vector, above: Vector) -> tuple[float, float]:
    """The radius of the circle through a, b, c, and the height over it of the centre of the
    sphere that also passes through `above`, counted towards that point."""
    ab, ac, apex = minus(b, a), minus(c, a), minus(above, a)
    normal = cross(ab, ac)
    square = dot(normal, normal)
    centre = cross(along(along((0.0, 0.0, 0.0), dot(ab, ab), ac), -dot(ac, ac), ab), normal)
    power = dot(apex, apex) - dot(apex, centre) / square
    height = power * sqrt(square) / (2 * abs(dot(apex, normal)) + 1e-300)
    return sqrt(dot(centre, centre)) / (2 * square), height


@routine
def _third(front: Front, cell: int, a: int, b: int, known: int) -> tuple[int, int]:
    """The last corner of a tetrahedron, and the next one round the edge, away from `known`."""
    corner = beyond = 0
    for slot in range(4):
        node = front.tetrahedra[cell, slot]
        if node == known:
            beyond = front.across[cell, slot]
        elif node != a and node != b:
            corner = node
    return corner, beyond


@routine
def _cost(front: Front, corner: int, apex: int, one: int, other: int, first_corner: int) -> float:
    """Of the face on an open edge and `apex`, between the tetrahedra that reach `one` and `other`.

    Those are -1 for a face that is not Delaunay's, which only serves to close a hole.
    """
    if apex >= len(front.closed) or (
        front.closed[apex] and front.first_at_node[apex] >= first_corner
    ):
        return np.inf
    points = front.points
    b, a = wide(front.nodes[corner]), wide(front.nodes[following(corner)])
    normal, behind = normal_of(points, a, b, apex), row(front.normals, corner // 3)
    cosine, spacing = dot(normal, behind), max(front.spacing[a], front.spacing[b])
    if front.region_of_node[apex] == first_corner + 1:
        spacing = max(spacing, front.spacing[apex])
    if cosine <= _LEAST_COSINE:
        return np.inf
    longest = longest_edge(points, a, b, apex)
    if longest > MOST_GROWTH * spacing or is_taken(front, apex, normal, first_corner):
        return np.inf
    x, y, z = row(points, a), row(points, b), row(points, apex)
    sag = 0.3 * longest
    if one >= 0:
        if dot(minus(row(points, one), x), normal) < 0:
            one, other = other, one
        radius, height = ball(x, y, z, row(points, one))
        if height < radius and ball(x, y, z, row(points, other))[1] > _MOST_ROOM_BEHIND * max(
            height, 0.3 * radius
        ):
            return np.inf  # the room is behind: this is the other face, seen from inside
        sag = sqrt(height * height + radius * radius) - height + _SIZE_COST * radius
    return (sag + _STEP_COST * abs(dot(minus(z, x), behind))) * (1 + _BEND_COST * (1 - cosine))


@routine
def best_apex(front: Front, corner: int, least: float, first_corner: int) -> tuple[float, int, int]:
    """The cheapest face beyond an open edge that costs over `least`: cost, apex, tetrahedron."""
    nodes, none = front.nodes, wide(-1)
    b, a = wide(nodes[corner]), wide(nodes[following(corner)])
    best = (np.inf, none, none)
    previous = behind = wide(nodes[following(following(corner))])
    cell = wide(front.tetrahedron[corner // 3])
    apex, cell = _third(front, cell, a, b, previous) if cell >= 0 else (behind, cell)
    while apex != behind:
        coming, next_cell = _third(front, cell, a, b, apex)
        cost = _cost(front, corner, apex, coming, previous, first_corner)
        if least < cost < best[0]:
            best = (cost, apex, cell)
        previous, apex, cell = apex, coming, next_cell
    for end in (a, b):  # failing that, the next node along the front
        other = wide(front.first_at_node[end])
        while other >= first_corner and best[1] < 0:
            apex = wide(nodes[following(other) if end == a else following(following(other))])
            start, finish = (apex, a) if end == a else (b, apex)
            if not has_edge(front, start, finish, first_corner):
                cost = _cost(front, corner, apex, none, none, first_corner)
                if least < cost < np.inf:
                    best = (cost, apex, none)
            other = front.next_at_node[other]
    return best
