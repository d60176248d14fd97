"""Triangles for bare points, chosen among the Delaunay faces by an advancing front.

A face is as good as an empty ball, lowered onto it from the front's side, sinks little through
it. The ball rests on one face of a thin body and cannot reach the other, so the faces stay apart
even where the body is thinner than its nodes are spaced. A front stops at creases; each smooth
region grows from a seed of its own, turned towards its roomier side.
"""

from math import sqrt

import numpy as np

from ..arrays import Floats, Indices
from ..compiled import kernel, routine, wide
from ..vectors import row
from .bridges import reaches_without_struts
from .delaunay import tetrahedralise
from .laid import (
    Front,
    add_facet,
    fits,
    has_edge,
    undo_if_lid,
)
from .pivoting import ball, best_apex
from .topology import following

_LEAST_SEED_ROOM = 0.8  # ball height over face radius; the inside of a volume mesh has less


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
    cells = everything, tetrahedra, across
    facets = _grown(cells, seeds[roomy], np.full(count, np.inf))
    reaches = reaches_without_struts(everything[:count], facets)
    return facets if reaches is None else _grown(cells, seeds[roomy], reaches)


def _grown(cells: tuple[Floats, Indices, Indices], seeds: Indices, reaches: Floats) -> Indices:
    count = len(reaches)
    most = 4 * count + 8
    front = Front(
        *cells,
        nodes=np.empty(3 * most, np.int32),
        next_at_node=np.empty(3 * most, np.int32),
        first_at_node=np.full(count, -1, np.int32),
        open_edges=np.zeros(count, np.int32),
        closed=np.zeros(count, np.int32),
        region_of_node=np.zeros(count, np.int32),
        spacing=np.zeros(count),
        reach=reaches,
        normals=np.empty((most, 3)),
        tetrahedron=np.empty(most, np.int32),
        queue=np.empty((3 * most, 4)),
    )
    facet_count = _grow_regions(front, seeds)
    return front.nodes[: 3 * facet_count].reshape(-1, 3).copy()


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
            radius, height = ball(row(points, a), row(points, b), row(points, c), above)
            if height < min(_LEAST_SEED_ROOM * radius, 1.0):
                continue
            room = min(height, 3.0) / sqrt(sqrt(radius))
            for node in (a, b, c):
                if room > rooms[node]:
                    rooms[node] = room
                    seeds[node, 0], seeds[node, 1], seeds[node, 2], seeds[node, 3] = a, b, c, cell


@routine
def _offer(front: Front, size: int, corner: int, least: float, first_corner: int) -> int:
    """Queue the best face beyond an edge, if it is open. Return the queue's new size."""
    if has_edge(front, front.nodes[following(corner)], front.nodes[corner], first_corner):
        return size
    cost, apex, cell = best_apex(front, corner, least, first_corner)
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


@kernel
def _grow_regions(front: Front, seeds: Indices) -> int:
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
                if fits(front, a, b, c, first_corner):
                    add_facet(front, count, a, b, c, cell, first_corner)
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
            if least_free == 3 and undo_if_lid(front, first_corner, 3 * count):
                count = first_corner // 3
    return count
