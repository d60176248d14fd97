"""Nodes that the front left out, in dents or on crowded lines, join the closest facet."""

import numpy as np

from ..arrays import Floats, Indices
from ..compiled import kernel, routine, wide
from ..vectors import directions, dot, minus, normal_of, products, row
from .cells import longest_edges, spans
from .flips import cosine_at, flip, pair, settle
from .ordering import in_tree_order
from .search import Location, Tree, closest, on_triangle, tree_of
from .topology import following, twins_of

_ON_SURFACE, _IN_DENT = 0.02, 0.35  # depths, over the facet's longest edge
_MOST_STEPS = 10
_SOUND = 0.25  # a new facet that is more obtuse or more tilted is a sliver
_MOST_DENTS = 0.12  # of all nodes; more are the inside of a volume mesh


def with_left_out_nodes(points: Floats, facets: Indices) -> Indices:
    for step in range(_MOST_STEPS + 1):
        left_out = np.flatnonzero(np.bincount(facets.ravel(), minlength=len(points)) == 0)
        if not len(left_out):
            return facets
        facets = facets[in_tree_order(points, facets)]
        tree = tree_of(points, facets, directions(spans(points, facets)))
        found, twins = closest(tree, points[left_out]), twins_of(points, facets)
        beyond = _beyond_a_border(tree, twins, points[left_out], found)
        if step == _MOST_STEPS or (beyond < 0).all():
            break
        facets = _inserted(points, facets, twins, left_out[beyond >= 0], beyond[beyond >= 0])
    depths = found.gap / longest_edges(points, facets[found.facet])
    is_volume = np.count_nonzero(depths > _ON_SURFACE) > _MOST_DENTS * len(points)
    chosen = np.flatnonzero(depths < (_ON_SURFACE if is_volume else _IN_DENT))
    chosen = np.random.default_rng(0).permutation(chosen)  # in order, flips would cascade
    return _inserted(points, facets, twins, left_out[chosen], found.facet[chosen])


def _beyond_a_border(tree: Tree, twins: Indices, points: Floats, nearest: Location) -> Indices:
    """For a point under one face, the other face's border facet that it continues, or -1.

    Between two close blades, the inner faces stop short of the thin trailing edges.
    """
    beyond = np.full(len(points), -1, np.int32)
    border = np.unique(np.flatnonzero(twins < 0) // 3)
    if not len(border):
        return beyond
    rim = tree_of(tree.points, tree.facets[border], tree.normals[border])
    reach = longest_edges(tree.points, tree.facets[nearest.facet])
    found = closest(rim, points, -tree.normals[nearest.facet], 0.8, reach)
    offsets = points - rim.points[rim.facets[found.facet, 0]]
    heights = np.abs(products(offsets, rim.normals[found.facet]))
    fitting = np.flatnonzero((found.facet >= 0) & (heights < 0.9 * nearest.gap))
    fitting = fitting[np.argsort(found.gap[fitting])]
    first = fitting[np.unique(found.facet[fitting], return_index=True)[1]]
    beyond[first] = border[found.facet[first]]
    return beyond


def _inserted(
    points: Floats, facets: Indices, twins: Indices, new: Indices, near: Indices
) -> Indices:
    spare = np.full(6 * len(new), -1, np.int32)
    nodes = np.append(facets, spare)
    _insert(points, nodes, np.append(twins, spare), new, near)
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
