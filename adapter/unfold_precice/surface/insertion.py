"""Nodes that the front left out, in dents or on crowded lines, join the closest facet."""

import numpy as np

from ..arrays import Floats, Indices
from ..compiled import kernel, routine
from ..vectors import dot, minus, normal_of, row, unit
from .cells import longest_edges
from .ordering import in_spatial_order
from .search import closest, on_triangle, tree_of
from .topology import following, twins_of

_ON_SURFACE, _IN_DENT = 0.02, 0.35  # depths, over the facet's longest edge
_MOST_DENTS = 0.12  # of all nodes; more are the inside of a volume mesh


def with_left_out_nodes(points: Floats, facets: Indices) -> Indices:
    left_out = np.flatnonzero(np.bincount(facets.ravel(), minlength=len(points)) == 0)
    if not len(left_out):
        return facets
    facets = facets[in_spatial_order(points, facets)]
    found = closest(tree_of(points, facets, np.zeros((len(facets), 3))), points[left_out])
    depths = found.gap / longest_edges(points, facets[found.facet])
    is_volume = np.count_nonzero(depths > _ON_SURFACE) > _MOST_DENTS * len(points)
    chosen = np.flatnonzero(depths < (_ON_SURFACE if is_volume else _IN_DENT))
    chosen = np.random.default_rng(0).permutation(chosen)  # in order, flips would cascade
    spare = np.full(6 * len(chosen), -1, np.int32)
    nodes, twins = np.append(facets, spare), np.append(twins_of(facets), spare)
    _insert(points, nodes, twins, left_out[chosen], found.facet[chosen])
    facets = nodes.reshape(-1, 3)
    return facets[facets[:, 0] >= 0]


@routine
def _walk(points: Floats, nodes: Indices, twins: Indices, facet: int, node: int) -> int:
    """Step from facet to facet while that comes closer to `node`."""
    centre, best, previous = row(points, node), np.inf, -1
    while facet != previous:
        previous = facet
        for side in range(4):
            other = previous if side == 0 else twins[3 * previous + side - 1] // 3
            if other >= 0 and nodes[3 * other] >= 0:
                a = minus(row(points, nodes[3 * other]), centre)
                b = minus(row(points, nodes[3 * other + 1]), centre)
                square = on_triangle(a, b, minus(row(points, nodes[3 * other + 2]), centre))[0]
                if square < best:
                    best, facet = square, other
    return facet


@routine
def _cosine(points: Floats, apex: int, a: int, b: int) -> float:
    centre = row(points, apex)
    return dot(unit(minus(row(points, a), centre)), unit(minus(row(points, b), centre)))


@routine
def _write(
    nodes: Indices, twins: Indices, facet: int, a: int, b: int, node: int, twin: int
) -> None:
    """Make a facet (a, b, node) whose edge from a to b has the given twin."""
    nodes[3 * facet], nodes[3 * facet + 1], nodes[3 * facet + 2] = a, b, node
    _pair(twins, 3 * facet, twin)


@routine
def _pair(twins: Indices, edge: int, twin: int) -> None:
    twins[edge] = twin
    if twin >= 0:
        twins[twin] = edge


@routine
def _should_flip(points: Floats, a: int, b: int, node: int, beyond: int) -> bool:
    """Delaunay's rule, but only where the flip leaves the shape of the surface as it is."""
    normal = normal_of(points, a, b, node)
    return (
        _cosine(points, node, a, b) + _cosine(points, beyond, a, b) < -1e-3
        and dot(normal, normal_of(points, b, a, beyond)) > 0.97
        and dot(normal, normal_of(points, a, beyond, node)) > 0.97
        and dot(normal, normal_of(points, beyond, b, node)) > 0.97
    )


@kernel
def _insert(points: Floats, nodes: Indices, twins: Indices, new: Indices, near: Indices) -> None:
    """Split a facet in three round each new node, then flip the edges that face the node."""
    stack = np.empty(256, np.int64)
    for index in range(len(new)):
        node, spare = new[index], len(nodes) // 3 - 2 * index - 2
        facet = _walk(points, nodes, twins, np.int64(near[index]), node)
        if nodes[3 * facet] < 0:
            continue
        a, b, c = (
            np.int64(nodes[3 * facet]),
            np.int64(nodes[3 * facet + 1]),
            np.int64(nodes[3 * facet + 2]),
        )
        normal = normal_of(points, a, b, c)
        _write(nodes, twins, spare, b, c, node, np.int64(twins[3 * facet + 1]))
        _write(nodes, twins, spare + 1, c, a, node, np.int64(twins[3 * facet + 2]))
        nodes[3 * facet + 2] = node
        stack[0], stack[1], stack[2] = facet, spare, spare + 1
        sliver, worst = -1, 0.25
        for turn in range(3):
            _pair(twins, 3 * stack[turn] + 1, 3 * stack[(turn + 1) % 3] + 2)
            a, b = np.int64(nodes[3 * stack[turn]]), np.int64(nodes[3 * stack[turn] + 1])
            soundness = 1 + _cosine(points, node, a, b)
            soundness = min(
                soundness, dot(normal, normal_of(points, a, b, node)) + 1e-3 * soundness
            )
            if soundness < worst:
                sliver, worst = stack[turn], soundness
        depth = 3
        if sliver >= 0:
            stack[3], depth = sliver, 4
        while 0 < depth < len(stack):
            depth -= 1
            facet = stack[depth]
            twin, is_sliver, sliver = np.int64(twins[3 * facet]), facet == sliver, -1
            if twin < 0 or nodes[twin - twin % 3] < 0:
                if is_sliver:
                    nodes[3 * facet] = -1
                continue
            a, b = np.int64(nodes[3 * facet]), np.int64(nodes[3 * facet + 1])
            first, second = following(twin), following(following(twin))
            beyond, other = np.int64(nodes[second]), twin // 3
            if beyond != node and (is_sliver or _should_flip(points, a, b, node, beyond)):
                outer, inner = np.int64(twins[second]), np.int64(twins[3 * facet + 1])
                _write(nodes, twins, facet, a, beyond, node, np.int64(twins[first]))
                _write(nodes, twins, other, beyond, b, node, outer)
                _pair(twins, 3 * other + 1, inner)
                _pair(twins, 3 * facet + 1, 3 * other + 2)
                stack[depth], stack[depth + 1] = facet, other
                depth += 2
