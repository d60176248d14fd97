"""Delaunay tetrahedra by Bowyer-Watson insertion, at a bounded cost for each point.

Qhull takes ten times as long, and far more on grids whose rings are cospherical. Here a point
whose cavity is too large, or is not star-shaped after rounding, is left out instead.
"""

import numpy as np

from ..arrays import Floats, Indices
from ..compiled import kernel, routine, wide
from ..vectors import cross, dot, extent, lengths, minus, row

_CAVITY_LIMIT = 128
_RARE_CAVITY_LIMIT = 1500  # as for a sharp corner, while such work stays within a budget
_RARE_WORK_PER_POINT = 4
_TETRAHEDRA_PER_POINT = 14
_SLOTS = 16384
_JITTER = 1e-8


def with_ghosts(points: Floats) -> Floats:
    """Scale to unit size, break ties, and append a ring or sphere of far points."""
    count, dimension = points.shape
    random = np.random.default_rng(0)
    scaled = (points - points.mean(axis=0)) / extent(points)
    # A shift must not dent a row of close points so deeply that a large ball skips one.
    steps = lengths(np.diff(scaled, axis=0))
    jitter = np.clip(
        1e-3 * np.minimum(np.append(steps, 1), np.append(1, steps)) ** 2, 1e-12, _JITTER
    )
    scaled += random.uniform(-1, 1, (count, dimension)) * jitter[:, None]
    turns = np.arange(32) * np.pi * (3 - 5**0.5)
    heights = np.linspace(-31, 31, 32) / 32 * (dimension == 3)
    rings = np.sqrt(1 - heights**2)
    ghosts = np.column_stack([rings * np.cos(turns), rings * np.sin(turns), heights])
    return np.vstack([scaled, random.uniform(7.9, 8.1, (32, 1)) * ghosts[:, :dimension]])


def tetrahedralise(points: Floats) -> tuple[Floats, Indices, Indices]:
    """Return the points with ghosts, tetrahedra (m, 4), and the neighbour opposite each corner.

    `points` must be in spatial order. Slots of tetrahedra that are not in use hold -1.
    """
    count = len(points)
    outer = 50.0 * np.array([[1, 1, 1], [1, -1, -1], [-1, -1, 1], [-1, 1, -1]])
    everything = np.vstack([with_ghosts(points), outer])
    # Rounds of growing density keep cavities small; spatial order within them keeps walks short.
    rounds = np.random.default_rng(0).geometric(0.75, count).astype(np.int8)
    order = np.concatenate([np.arange(count, count + 32), np.argsort(-rounds, kind="stable")])
    capacity = _TETRAHEDRA_PER_POINT * count + 12_000
    corners, across = np.empty((2, capacity, 4), np.int32)
    corners[0], across[0] = np.arange(count + 32, count + 36), -1
    used = _insert_all(everything, order, corners, across, np.zeros(capacity, np.int32))
    return everything, corners[:used], across[:used]


@routine
def _volume(points: Floats, corners: Indices, cell: int, replaced: int, point: int) -> float:
    """Six times the signed volume of a tetrahedron with one corner replaced by `point`."""
    apex = row(points, point)
    a = minus(row(points, corners[cell, (replaced + 1) & 3]), apex)
    b = minus(row(points, corners[cell, (replaced + 2) & 3]), apex)
    c = minus(row(points, corners[cell, (replaced + 3) & 3]), apex)
    return dot(a, cross(b, c)) * (1 - 2 * (replaced & 1))


@routine
def _in_sphere(points: Floats, corners: Indices, cell: int, point: int) -> bool:
    centre = row(points, point)
    a = minus(row(points, corners[cell, 0]), centre)
    b = minus(row(points, corners[cell, 1]), centre)
    c = minus(row(points, corners[cell, 2]), centre)
    d = minus(row(points, corners[cell, 3]), centre)
    ab, cd = cross(a, b), cross(c, d)
    first = dot(a, a) * dot(b, cd) - dot(b, b) * dot(a, cd)
    return first + dot(c, c) * dot(d, ab) - dot(d, d) * dot(c, ab) > 0


@routine
def _walk(points: Floats, corners: Indices, across: Indices, cell: int, point: int) -> int:
    """A tetrahedron whose sphere holds `point`, or -1."""
    previous = -1
    for step in range(100_000):
        if _in_sphere(points, corners, cell, point):
            return cell
        for turn in range(4):
            face = (turn + step) & 3
            if across[cell, face] != previous and _volume(points, corners, cell, face, point) < 0:
                previous, cell = cell, across[cell, face]
                break
        else:
            break
    return -1


@routine
def _dig_cavity(
    points: Floats,
    corners: Indices,
    across: Indices,
    point: int,
    stamp: int,
    marks: Indices,
    seen: Indices,
    cavity: Indices,
    walls: Indices,
) -> tuple[int, int]:
    """Grow `cavity` from its first entry; return its size and wall count, the latter 0 if unfit.

    A wall is the four corners of the new tetrahedron, the slot of `point`, and the outer
    neighbour with the slot that points back.
    """
    size, wall_count, vertex_count, done = 1, 0, 0, 0
    marks[cavity[0]] = stamp
    while done < size:
        cell = cavity[done]
        done += 1
        for face in range(4):
            vertex_count += seen[corners[cell, face]] != stamp
            seen[corners[cell, face]] = stamp
            other = across[cell, face]
            if other >= 0 and marks[other] == stamp:
                continue
            if other >= 0 and marks[other] != -stamp and _in_sphere(points, corners, other, point):
                if size == len(cavity):
                    return size, 0
                marks[other], cavity[size] = stamp, other
                size += 1
                continue
            if _volume(points, corners, cell, face, point) <= 0:
                return size, 0
            for slot in range(4):
                walls[wall_count, slot] = corners[cell, slot]
            walls[wall_count, face] = point
            walls[wall_count, 4], walls[wall_count, 5] = face, other
            if other >= 0:
                marks[other] = -stamp
                walls[wall_count, 6] = (
                    (across[other, 1] == cell)
                    + 2 * (across[other, 2] == cell)
                    + 3 * (across[other, 3] == cell)
                )
            wall_count += 1
    is_ball = wall_count == 2 * vertex_count - 4
    return size, wall_count if is_ball else 0


@routine
def _fill_wall(
    corners: Indices,
    across: Indices,
    cell: int,
    walls: Indices,
    wall: int,
    stamp: int,
    table: Indices,
) -> None:
    """Make `cell` the tetrahedron on a wall. `table` pairs it with the others by their edges."""
    apex, outer = walls[wall, 4], walls[wall, 5]
    for slot in range(4):
        corners[cell, slot] = walls[wall, slot]
    across[cell, apex] = outer
    if outer >= 0:
        across[outer, walls[wall, 6]] = cell
    for turn in range(3):
        face = (apex + 1 + turn) & 3
        a = walls[wall, (apex + 1 + (turn + 1) % 3) & 3]
        b = walls[wall, (apex + 1 + (turn + 2) % 3) & 3]
        edge = min(a, b) << 32 | max(a, b)
        slot = (edge * 0x2545F4914F6CDD1D >> 44) & (_SLOTS - 1)
        while table[slot, 0] == stamp and table[slot, 1] != edge:
            slot = (slot + 1) & (_SLOTS - 1)
        if table[slot, 0] == stamp:
            across[cell, face] = table[slot, 2] >> 2
            across[table[slot, 2] >> 2, table[slot, 2] & 3] = cell
        else:
            table[slot, 0], table[slot, 1], table[slot, 2] = stamp, edge, 4 * cell + face


@kernel
def _insert_all(
    points: Floats, order: Indices, corners: Indices, across: Indices, marks: Indices
) -> int:
    """Insert the points of `order`, then once more those left out. Return the slots used."""
    seen = np.zeros(len(points), np.int32)
    cavity = np.zeros(_RARE_CAVITY_LIMIT, np.int32)
    walls = np.zeros((4 * _RARE_CAVITY_LIMIT, 7), np.int32)
    table = np.zeros((_SLOTS, 3), np.int64)
    used, free, stamp, last, waiting = 1, -1, wide(0), wide(0), len(order)
    work = 20 * _RARE_CAVITY_LIMIT
    for _ in range(2):
        count, waiting = waiting, 0
        for position in range(count):
            point = order[position]
            stamp += 1
            size = wall_count = 0
            # Stretched grids have quadratically many tetrahedra; a rising budget thins them evenly.
            budget = len(corners) - _TETRAHEDRA_PER_POINT * max(len(order) - stamp, 0)
            cavity[0] = _walk(points, corners, across, last, point)
            limit = _RARE_CAVITY_LIMIT if work > 0 else _CAVITY_LIMIT
            if cavity[0] >= 0 and used + 4 * limit < budget:
                last = cavity[0]
                size, wall_count = _dig_cavity(
                    points, corners, across, point, stamp, marks, seen, cavity[:limit], walls
                )
                work += _RARE_WORK_PER_POINT - max(size - _CAVITY_LIMIT, 0)
            if wall_count == 0:
                order[waiting] = point
                waiting += 1
                continue
            for index in range(size):
                cell = cavity[index]
                corners[cell, 0], across[cell, 0], free = -1, free, cell
            for wall in range(wall_count):
                if free >= 0:
                    last, free = free, across[free, 0]
                else:
                    last, used = used, used + 1
                _fill_wall(corners, across, last, walls, wall, stamp, table)
    return used
