"""Nodes that the front left out, in dents or on crowded lines, join the closest facet."""

import numpy as np

from ..arrays import Floats, Indices
from ..compiled import kernel, routine, wide
from ..vectors import dot, minus, normal_of, row
from .cells import longest_edges
from .flips import cosine_at, flip, pair, settle
from .ordering import in_tree_order
from .search import closest, on_triangle, tree_of
from .topology import following, twins_of

_ON_SURFACE, _IN_DENT = 0.02, 0.35  # depths, over the facet's longest edge
_SOUND = 0.25  # a new facet that is more obtuse or more tilted is a sliver
_MOST_DENTS = 0.12  # of all nodes; more are the inside of a volume mesh


def with_left_out_nodes(points: Floats, facets: Indices) -> Indices:
    left_out = np.flatnonzero(np.bincount(facets.ravel(), minlength=len(points)) == 0)
    if not len(left_out):
        return facets
    facets = facets[in_tree_order(points, facets)]
    found = closest(tree_of(points, facets, np.zeros((len(facets), 3))), points[left_out])
    depths = found.gap / longest_edges(points, facets[found.facet])
    is_volume = np.count_nonzero(depths > _ON_SURFACE) > _MOST_DENTS * len(points)
    chosen = np.flatnonzero(depths < (_ON_SURFACE if is_volume else _IN_DENT))
    chosen = np.random.default_rng(0).permutation(chosen)  # in order, flips would cascade
    spare = np.full(6 * len(chosen), -1, np.int32)
    nodes, twins = np.append(facets, spare), np.append(twins_of(points, facets), spare)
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


@kernel
def _insert(points: Floats, nodes: Indices, twins: Indices, new: Indices, near: Indices) -> None:
    """Split a facet in three round each new node, then flip the edges that face the node."""
    stack, parts = np.empty(1024, np.int64), np.empty(3, np.int64)
    for index in range(len(new)):
        node, spare = new[index], len(nodes) - 6 * index - 6
        first = 3 * _walk(points, nodes, twins, wide(near[index]), node)
        if nodes[first] < 0:
            continue
        a, b, c = wide(nodes[first]), wide(nodes[first + 1]), wide(nodes[first + 2])
        normal, sliver, worst = normal_of(points, a, b, c), -1, _SOUND
        parts[0], parts[1], parts[2] = first, spare, spare + 3
        for turn in (1, 2):
            pair(twins, parts[turn], wide(twins[first + turn]))
        for turn in range(3):
            part = parts[turn]
            nodes[part], nodes[part + 1], nodes[part + 2] = a, b, node
            pair(twins, part + 1, parts[(turn + 1) % 3] + 2)
            openness = 1 + cosine_at(points, node, a, b)
            soundness = min(openness, dot(normal, normal_of(points, a, b, node)) + 1e-3 * openness)
            if soundness < worst:
                sliver, worst = part, soundness
            a, b, c = b, c, a
        if sliver >= 0:  # the node is on that edge or beyond it, so the edge must go
            if twins[sliver] >= 0 and nodes[twins[sliver]] >= 0:
                beyond = wide(twins[sliver])
                flip(nodes, twins, sliver)
                settle(points, nodes, twins, following(following(beyond)), stack, wide(256))
            else:
                nodes[sliver] = nodes[sliver + 1] = nodes[sliver + 2] = -1
        for turn in range(3):
            settle(points, nodes, twins, parts[turn], stack, wide(256))
