"""Triangles for bare points, chosen among the Delaunay faces by an advancing front.

A face is as good as an empty ball, lowered onto it from the front's side, sinks little through
it. The ball rests on one face of a thin body and cannot reach the other, so the faces stay apart
even where the body is thinner than its nodes are spaced. A front stops at creases; each smooth
region grows from a seed of its own, turned towards its roomier side.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from ..compiled import kernel, routine, wide
from ..vectors import Vector, along, cross, distance, dot, minus, normal_of, row
from .delaunay import tetrahedralise
from .topology import following

_LEAST_SEED_ROOM = 0.8  # ball height over face radius; the inside of a volume mesh has less
_LEAST_COSINE = 0.4
_MOST_GROWTH = 3.0  # of edge length, beyond which a span is a hole or the way to another body
# A face costs how far the ball sinks through it, plus these shares of its radius and of its step
# off the last facet's plane, times a factor that grows with the bend.
_SIZE_COST, _STEP_COST, _BEND_COST = 0.002, 0.4, 4.0
_MOST_ROOM_BEHIND = 1.5  # over the room in front, where that is little


class _Front(NamedTuple):
    """Corner 3f + k of facet f also stands for the edge from it to the next corner."""

    points: Floats
    tetrahedra: Indices
    across: Indices
    nodes: Indices  # at each corner
    next_at_node: Indices  # links the corners of one node
    first_at_node: Indices
    open_edges: Indices  # at each node, within its latest region
    closed: Indices  # whether a region surrounds the node
    region_of_node: Indices
    spacing: Floats  # at each node: the longest edge of its first facet in that region
    normals: Floats
    tetrahedron: Indices  # one that holds the facet
    queue: Floats  # a binary heap of (cost, corner, apex, tetrahedron)


def advance_front(points: Floats) -> Indices:
    """Oriented triangles (m, 3) on points in spatial order. Some points may be left out."""
    count = len(points)
    everything, tetrahedra, across = tetrahedralise(points)
    rooms, seeds = np.zeros(count), np.zeros((count, 4), np.int64)
    _find_seeds(everything, tetrahedra, rooms, seeds)
    # The very roomiest seeds are lids over open ends; in a shuffled order a wall comes first.
    roomy = np.random.default_rng(0).permutation(np.flatnonzero(rooms > 0))
    roomy = roomy[
        np.argsort(-np.minimum(rooms[roomy], 0.4 * np.quantile(rooms, 0.95)), kind="stable")
    ]
    most = 4 * count + 8
    front = _Front(
        everything,
        tetrahedra,
        across,
        nodes=np.empty(3 * most, np.int32),
        next_at_node=np.empty(3 * most, np.int32),
        first_at_node=np.full(count, -1, np.int32),
        open_edges=np.zeros(count, np.int32),
        closed=np.zeros(count, np.int32),
        region_of_node=np.zeros(count, np.int32),
        spacing=np.zeros(count),
        normals=np.empty((most, 3)),
        tetrahedron=np.empty(most, np.int32),
        queue=np.empty((3 * most, 4)),
    )
    facet_count = _grow_regions(front, seeds[roomy])
    return front.nodes[: 3 * facet_count].reshape(-1, 3).copy()


@routine
def _ball(a: Vector, b: Vector, c: Vector, above: Vector) -> tuple[float, float]:
    """The radius of the circle through a, b, c, and the height over it of the centre of the
    sphere that also passes through `above`, counted towards that point."""
    ab, ac, apex = minus(b, a), minus(c, a), minus(above, a)
    normal = cross(ab, ac)
    square = dot(normal, normal)
    centre = cross(along(along((0.0, 0.0, 0.0), dot(ab, ab), ac), -dot(ac, ac), ab), normal)
    power = dot(apex, apex) - dot(apex, centre) / square
    height = power * sqrt(square) / (2 * abs(dot(apex, normal)) + 1e-300)
    return sqrt(dot(centre, centre)) / (2 * square), height


@kernel
def _find_seeds(points: Floats, tetrahedra: Indices, rooms: Floats, seeds: Indices) -> None:
    """For each node, a small face with much room above: three nodes and a tetrahedron."""
    for cell in range(len(tetrahedra)):
        if tetrahedra[cell, 0] < 0:
            continue
        for face in range(4):
            a = tetrahedra[cell, (face + 1) & 3]
            b = tetrahedra[cell, (face + 3 - (face & 1)) & 3]
            c = tetrahedra[cell, (face + 2 + (face & 1)) & 3]
            if max(a, b, c) >= len(rooms):
                continue
            above = row(points, tetrahedra[cell, face])
            radius, height = _ball(row(points, a), row(points, b), row(points, c), above)
            if height < min(_LEAST_SEED_ROOM * radius, 1.0):
                continue
            room = min(height, 3.0) / sqrt(sqrt(radius))
            for node in (a, b, c):
                if room > rooms[node]:
                    rooms[node] = room
                    seeds[node, 0], seeds[node, 1], seeds[node, 2], seeds[node, 3] = a, b, c, cell


@routine
def _has_edge(front: _Front, start: int, end: int, first_corner: int) -> bool:
    """Whether the region that begins at `first_corner` has this directed edge."""
    corner = front.first_at_node[start]
    while corner >= first_corner:
        if front.nodes[following(corner)] == end:
            return True
        corner = front.next_at_node[corner]
    return False


@routine
def _overlaps(front: _Front, node: int, start: int, end: int, normal: Vector) -> bool:
    """Whether the sector from `start` to `end` round `node` covers a facet that faces alike."""
    centre = row(front.points, node)
    first, last = minus(row(front.points, start), centre), minus(row(front.points, end), centre)
    corner = front.first_at_node[node]
    while corner >= 0:
        other_start = front.nodes[following(corner)]
        other_end = front.nodes[following(following(corner))]
        if other_start == end and other_end == start:
            return True
        if dot(row(front.normals, corner // 3), normal) > 0.3:
            if other_start == start or other_end == end:
                return True
            other_first = minus(row(front.points, other_start), centre)
            other_last = minus(row(front.points, other_end), centre)
            if dot(cross(first, other_first), normal) > 0:
                if other_start != end and dot(cross(other_first, last), normal) > 0:
                    return True
            elif other_end != start and dot(cross(first, other_last), normal) > 0:
                return True
        corner = front.next_at_node[corner]
    return False


@routine
def _is_taken(front: _Front, node: int, normal: Vector, first_corner: int) -> bool:
    """A surrounded node is taken, except by a wall that meets another region at right angles."""
    corner = front.first_at_node[node]
    if not front.closed[node] or corner >= first_corner:
        return front.closed[node] != 0
    while corner >= 0 and abs(dot(row(front.normals, corner // 3), normal)) < _LEAST_COSINE:
        corner = front.next_at_node[corner]
    return corner >= 0


@routine
def _fits(front: _Front, a: int, b: int, c: int, first_corner: int) -> bool:
    normal = normal_of(front.points, a, b, c)
    for _ in range(3):
        if _is_taken(front, a, normal, first_corner) or _has_edge(front, a, b, first_corner):
            return False
        if _overlaps(front, a, b, c, normal):
            return False
        a, b, c = b, c, a
    return True


@routine
def _longest_edge(points: Floats, a: int, b: int, c: int) -> float:
    x, y, z = row(points, a), row(points, b), row(points, c)
    return max(distance(x, y), distance(y, z), distance(z, x))


@routine
def _add_facet(
    front: _Front, facet: int, a: int, b: int, c: int, cell: int, first_corner: int
) -> None:
    front.tetrahedron[facet] = cell
    normal, longest = normal_of(front.points, a, b, c), _longest_edge(front.points, a, b, c)
    front.normals[facet, 0], front.normals[facet, 1], front.normals[facet, 2] = normal
    for node in (a, b, c):
        if front.region_of_node[node] != first_corner + 1:
            front.region_of_node[node] = first_corner + 1
            front.open_edges[node], front.spacing[node] = 0, longest
    for start, end in ((a, b), (b, c), (c, a)):
        change = -1 if _has_edge(front, end, start, first_corner) else 1
        front.open_edges[start] += change
        front.open_edges[end] += change
    for corner, node in ((3 * facet, a), (3 * facet + 1, b), (3 * facet + 2, c)):
        front.nodes[corner], front.next_at_node[corner] = node, front.first_at_node[node]
        front.first_at_node[node] = corner
        front.closed[node] = front.open_edges[node] == 0


@routine
def _third(front: _Front, cell: int, a: int, b: int, known: int) -> tuple[int, int]:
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
def _cost(front: _Front, corner: int, apex: int, one: int, other: int, first_corner: int) -> float:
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
    longest = _longest_edge(points, a, b, apex)
    if longest > _MOST_GROWTH * spacing or _is_taken(front, apex, normal, first_corner):
        return np.inf
    x, y, z = row(points, a), row(points, b), row(points, apex)
    sag = 0.3 * longest
    if one >= 0:
        if dot(minus(row(points, one), x), normal) < 0:
            one, other = other, one
        radius, height = _ball(x, y, z, row(points, one))
        if height < radius and _ball(x, y, z, row(points, other))[1] > _MOST_ROOM_BEHIND * max(
            height, 0.3 * radius
        ):
            return np.inf  # the room is behind: this is the other face, seen from inside
        sag = sqrt(height * height + radius * radius) - height + _SIZE_COST * radius
    return (sag + _STEP_COST * abs(dot(minus(z, x), behind))) * (1 + _BEND_COST * (1 - cosine))


@routine
def _best_apex(
    front: _Front, corner: int, least: float, first_corner: int
) -> tuple[float, int, int]:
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
            if not _has_edge(front, start, finish, first_corner):
                cost = _cost(front, corner, apex, none, none, first_corner)
                if least < cost < np.inf:
                    best = (cost, apex, none)
            other = front.next_at_node[other]
    return best


@routine
def _offer(front: _Front, size: int, corner: int, least: float, first_corner: int) -> int:
    """Queue the best face beyond an edge, if it is open. Return the queue's new size."""
    if _has_edge(front, front.nodes[following(corner)], front.nodes[corner], first_corner):
        return size
    cost, apex, cell = _best_apex(front, corner, least, first_corner)
    if apex < 0:
        return size
    queue, slot = front.queue, size
    while slot > 0 and queue[(slot - 1) // 2, 0] > cost:
        for column in range(4):
            queue[slot, column] = queue[(slot - 1) // 2, column]
        slot = (slot - 1) // 2
    queue[slot, 0], queue[slot, 1], queue[slot, 2], queue[slot, 3] = cost, corner, apex, cell
    return size + 1


@routine
def _drop_cheapest(queue: Floats, size: int) -> int:
    size -= 1
    slot = 0
    while True:
        child = 2 * slot + 1
        if child + 1 < size and queue[child + 1, 0] < queue[child, 0]:
            child += 1
        if child >= size or queue[child, 0] >= queue[size, 0]:
            child = size
        for column in range(4):
            queue[slot, column] = queue[child, column]
        if child == size:
            return size
        slot = child


@routine
def _undo_if_lid(front: _Front, first_corner: int, end: int) -> bool:
    """Take back a region that surrounds no node: it may span an open end, and block the wall."""
    for corner in range(first_corner, end):
        if front.closed[front.nodes[corner]]:
            return False
    for corner in range(end - 1, first_corner - 1, -1):
        node = front.nodes[corner]
        front.first_at_node[node], front.region_of_node[node] = front.next_at_node[corner], -1
    return True


@kernel
def _grow_regions(front: _Front, seeds: Indices) -> int:
    """Grow from seeds on three free nodes, then from those on any. Return the facet count."""
    count, size, queue = wide(0), wide(0), front.queue
    for least_free in (3, 1):
        for seed in range(len(seeds)):
            a, b, c, cell = seeds[seed, 0], seeds[seed, 1], seeds[seed, 2], seeds[seed, 3]
            free = 0
            for node in (a, b, c):
                is_retry = least_free == 3 and front.region_of_node[node] < 0
                free += front.first_at_node[node] < 0 and not is_retry
            if free < least_free:
                continue
            first_corner, corner, cost = 3 * count, wide(-1), 0.0
            while count < len(front.normals):
                if _fits(front, a, b, c, first_corner):
                    _add_facet(front, count, a, b, c, cell, first_corner)
                    for edge in range(3 * count, 3 * count + 3):
                        size = _offer(front, size, edge, 0.0, first_corner)
                    count += 1
                elif corner >= 0:
                    size = _offer(front, size, corner, cost, first_corner)
                if size == 0:
                    break
                cost, corner = queue[0, 0], int(queue[0, 1])
                a, b = wide(front.nodes[following(corner)]), wide(front.nodes[corner])
                c, cell = int(queue[0, 2]), int(queue[0, 3])
                size = _drop_cheapest(queue, size)
            if least_free == 3 and _undo_if_lid(front, first_corner, 3 * count):
                count = first_corner // 3
    return count
