"""Edge flips that undo the fans and long triangles which a large ball prefers."""

import numpy as np

from ..arrays import Floats, Indices
from ..compiled import kernel, routine, wide
from ..vectors import dot, minus, normal_of, row, unit
from .topology import following

_TIE = 1e-6
_STRAIGHT = -0.999
_FLAT = 0.97  # cosine between the triangles before and after a flip
_FLIPS_PER_EDGE = 30


@routine
def cosine_at(points: Floats, apex: int, a: int, b: int) -> float:
    centre = row(points, apex)
    return dot(unit(minus(row(points, a), centre)), unit(minus(row(points, b), centre)))


@routine
def pair(twins: Indices, edge: int, twin: int) -> None:
    twins[edge] = twin
    if twin >= 0:
        twins[twin] = edge


@routine
def _quadrilateral(nodes: Indices, twins: Indices, edge: int) -> tuple[int, int, int, int]:
    """The ends of an edge, and the nodes that face it in its own facet and in its twin's."""
    own, beyond = (
        nodes[following(following(edge))],
        nodes[following(following(wide(twins[edge])))],
    )
    return wide(nodes[edge]), wide(nodes[following(edge)]), wide(own), wide(beyond)


@routine
def flip(nodes: Indices, twins: Indices, edge: int) -> None:
    """Join the two nodes that face `edge`. It and its twin become outer edges of the pair."""
    twin = wide(twins[edge])
    _, _, own, beyond = _quadrilateral(nodes, twins, edge)
    after, twin_after = following(edge), following(twin)
    if own == beyond or twins[after] // 3 == twin // 3 or twins[twin_after] // 3 == edge // 3:
        return
    nodes[after], nodes[twin_after] = beyond, own
    outer, twin_outer = wide(twins[after]), wide(twins[twin_after])
    pair(twins, edge, twin_outer)
    pair(twins, twin, outer)
    pair(twins, after, twin_after)


@routine
def _should_flip(points: Floats, nodes: Indices, twins: Indices, edge: int) -> bool:
    """Delaunay's rule, but only where the flip leaves the shape of the surface as it is."""
    if twins[edge] < 0 or min(nodes[edge], nodes[twins[edge]]) < 0:
        return False
    a, b, own, beyond = _quadrilateral(nodes, twins, edge)
    lean = cosine_at(points, own, a, b) + cosine_at(points, beyond, a, b)
    # Both diagonals of a rectangle are Delaunay's; the lowest node decides, not rounding.
    if lean > (_TIE if min(own, beyond) < min(a, b) else -_TIE):
        return False
    first, second = normal_of(points, a, beyond, own), normal_of(points, beyond, b, own)
    old, other = normal_of(points, a, b, own), normal_of(points, b, a, beyond)
    if cosine_at(points, own, a, b) < _STRAIGHT:  # a sliver's normal means nothing
        old = other
    elif cosine_at(points, beyond, a, b) < _STRAIGHT:
        other = old
    flatness = min(dot(first, second), dot(old, other), dot(first, old), dot(second, other))
    return nodes[twins[edge]] == b and flatness > _FLAT


@routine
def settle(
    points: Floats, nodes: Indices, twins: Indices, edge: int, stack: Indices, budget: int
) -> int:
    """Flip `edge` if it should be, and then those about it. Return what is left of `budget`."""
    stack[0], depth = edge, 1
    while 0 < depth < len(stack) - 4 and budget > 0:
        depth -= 1
        edge = stack[depth]
        if _should_flip(points, nodes, twins, edge):
            twin = wide(twins[edge])
            flip(nodes, twins, edge)
            for outer in (edge, twin):
                stack[depth], stack[depth + 1] = outer, following(following(outer))
                depth += 2
            budget -= 1
    return budget


@kernel
def settle_all(points: Floats, nodes: Indices, twins: Indices) -> None:
    stack, budget = np.empty(4096, np.int64), _FLIPS_PER_EDGE * len(nodes)
    for edge in range(len(nodes)):
        if twins[edge] > edge:
            budget = settle(points, nodes, twins, edge, stack, budget)


@kernel
def peel_slivers(points: Floats, nodes: Indices, twins: Indices) -> None:
    """Mark with -1 the facets that only span three nodes in a row along a border."""
    for _ in range(3):
        for edge in range(len(nodes)):
            if twins[edge] >= 0 or nodes[edge] < 0:
                continue
            apex, first = wide(nodes[following(following(edge))]), edge - edge % 3
            if cosine_at(points, apex, wide(nodes[edge]), wide(nodes[following(edge)])) < -0.9999:
                for corner in range(first, first + 3):
                    nodes[corner] = -1
                    if twins[corner] >= 0:
                        twins[twins[corner]] = -1
