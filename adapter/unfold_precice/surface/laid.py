"""The facets that an advancing front has laid, and which further ones fit among them."""

from typing import NamedTuple

from ..arrays import Floats, Indices
from ..compiled import routine
from ..vectors import Vector, cross, distance, dot, minus, normal_of, row
from .topology import following

_SQUARE = 0.4  # cosine, below which walls meet at a right angle


class Front(NamedTuple):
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
    reach: Floats  # at each node; a facet's longest edge must be within that of one corner
    normals: Floats
    tetrahedron: Indices  # one that holds the facet
    queue: Floats  # a binary heap of (cost, corner, apex, tetrahedron)


@routine
def has_edge(front: Front, start: int, end: int, first_corner: int) -> bool:
    """Whether the region that begins at `first_corner` has this directed edge."""
    corner = front.first_at_node[start]
    while corner >= first_corner:
        if front.nodes[following(corner)] == end:
            return True
        corner = front.next_at_node[corner]
    return False


@routine
def _overlaps(front: Front, node: int, start: int, end: int, normal: Vector) -> bool:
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
def is_taken(front: Front, node: int, normal: Vector, first_corner: int) -> bool:
    """A surrounded node is taken, except by a wall that meets another region at right angles."""
    corner = front.first_at_node[node]
    if not front.closed[node] or corner >= first_corner:
        return front.closed[node] != 0
    while corner >= 0 and abs(dot(row(front.normals, corner // 3), normal)) < _SQUARE:
        corner = front.next_at_node[corner]
    return corner >= 0


@routine
def fits(front: Front, a: int, b: int, c: int, first_corner: int) -> bool:
    if longest_edge(front.points, a, b, c) > max(front.reach[a], front.reach[b], front.reach[c]):
        return False
    normal = normal_of(front.points, a, b, c)
    for _ in range(3):
        if is_taken(front, a, normal, first_corner) or has_edge(front, a, b, first_corner):
            return False
        if _overlaps(front, a, b, c, normal):
            return False
        a, b, c = b, c, a
    return True


@routine
def longest_edge(points: Floats, a: int, b: int, c: int) -> float:
    x, y, z = row(points, a), row(points, b), row(points, c)
    return max(distance(x, y), distance(y, z), distance(z, x))


@routine
def add_facet(
    front: Front, facet: int, a: int, b: int, c: int, cell: int, first_corner: int
) -> None:
    front.tetrahedron[facet] = cell
    normal, longest = normal_of(front.points, a, b, c), longest_edge(front.points, a, b, c)
    front.normals[facet, 0], front.normals[facet, 1], front.normals[facet, 2] = normal
    for node in (a, b, c):
        if front.region_of_node[node] != first_corner + 1:
            front.region_of_node[node] = first_corner + 1
            front.open_edges[node], front.spacing[node] = 0, longest
    for start, end in ((a, b), (b, c), (c, a)):
        change = -1 if has_edge(front, end, start, first_corner) else 1
        front.open_edges[start] += change
        front.open_edges[end] += change
    for corner, node in ((3 * facet, a), (3 * facet + 1, b), (3 * facet + 2, c)):
        front.nodes[corner], front.next_at_node[corner] = node, front.first_at_node[node]
        front.first_at_node[node] = corner
        front.closed[node] = front.open_edges[node] == 0


@routine
def undo_if_lid(front: Front, first_corner: int, end: int) -> bool:
    """Take back a region that surrounds no node: it may span an open end, and block the wall."""
    for corner in range(first_corner, end):
        if front.closed[front.nodes[corner]]:
            return False
    for corner in range(end - 1, first_corner - 1, -1):
        node = front.nodes[corner]
        front.first_at_node[node], front.region_of_node[node] = front.next_at_node[corner], -1
    return True
