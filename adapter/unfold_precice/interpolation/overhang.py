"""Scalar rows for targets that stick out past an edge of the source, where no chart leads.

A fluid mesher often cuts off a sharp trailing edge or chamfers a rim that the structure keeps.
"""

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..compiled import kernel, routine, wide
from ..linear import cholesky, solve
from ..surface.blades import span_directions
from ..surface.placement import Placement
from ..surface.surface import Surface
from ..threads import in_parallel
from ..vectors import Vector, directions, distance, dot, lengths, products, row
from .polyharmonic import MOST_AMPLIFICATION
from .rows import NO_ROWS, OtherRows, Rows

_LEAST_OVERHANG = 0.05  # of a source cell
_FAR = 4.0  # times that
_STUCK = 0.7  # the share of a gap that a chart leaves, from which on it has failed
_LEAST_SLANT = 0.3  # the share of a lever that runs along the target's surface
_NODES, _CURVE_NODES = 40, 10
_AVERTED = -0.5  # product of normals, below which a node belongs to the other face
_EDGE = 0.6  # the length of a mean normal, below which its node is on a sharp edge
_SMOOTH = 0.95  # and above which it is on none at all
_MOST_ASPECT = 2.5
_SLOPE_VARIANCE = 1e3  # finite, since nodes in one plane say nothing of the slope off it
_SMOOTHINGS = tuple(4.0**power for power in range(-5, 1))


def overhang_rows(placement: Placement, rows: Rows, eligible: Flags) -> OtherRows:
    """Among the placement's `eligible` rows. A gap straight off a wall is no overhang."""
    least = _LEAST_OVERHANG * rows.source.facet_sizes[rows.facets]
    chosen = np.flatnonzero(eligible[rows.stencils.targets] & (rows.gaps > least))
    if len(chosen):
        chosen, normals = _overhanging(placement, rows, chosen, least[chosen])
    if not len(chosen):
        return NO_ROWS
    nodes, sizes = _nodes_on_own_face(rows, chosen, normals)
    offsets, weights = rows.source.points[nodes] - rows.points[chosen, None], np.zeros(nodes.shape)
    offsets /= lengths(offsets).mean(axis=1)[:, None, None]
    in_parallel(_weigh, len(chosen), offsets, sizes, weights, grain=32)
    return OtherRows.of(chosen, nodes, weights)


def _overhanging(
    placement: Placement, rows: Rows, chosen: Indices, least: Floats
) -> tuple[Indices, Floats]:
    """Those of the `chosen` rows, and the way that each faces: none, past an edge of both faces."""
    source, own = rows.source, rows.stencils.targets[chosen]
    walls, corners = source.facet_normals[rows.facets[chosen]], source.facets[rows.facets[chosen]]
    normals = _wide_normals(placement.target, placement.nodes[own])
    normals[products(normals, walls) < _AVERTED] *= -1  # on the back of a shell
    levers, barycentric = rows.levers(rows.matrix, chosen), placement.location.barycentric[own]
    arms = rows.points[chosen] - np.einsum("tk,tkd->td", barycentric, source.points[corners])
    is_past_edge = lengths(source.normals[corners]).min(axis=1) < _EDGE
    overhangs = _reach(levers, normals, walls) > least
    # A chart that wraps an edge may reach its target by a bulge that is not there.
    overhangs |= is_past_edge & (_reach(arms, normals, walls) > _FAR * least)
    # One that ends at a border continues the surface better than nodes in space do.
    is_past_border = products(barycentric, source.on_border[corners]) > 0.999
    overhangs &= ~is_past_border | (lengths(levers) > _STUCK * lengths(arms))
    chosen, facing = chosen[overhangs], (normals * ~is_past_edge[:, None])[overhangs]
    is_mild = _is_mild(rows, chosen, arms[overhangs]) if len(chosen) else overhangs[:0]
    return chosen[is_mild], facing[is_mild]


def _is_mild(rows: Rows, chosen: Indices, arms: Floats) -> Flags:
    """Whether a field may be continued: off a nose, that would heighten the stagnation peak.

    A cut-off trailing edge can pass for a nose, but has no cells crowded towards it.
    """
    source, stencils, facets = rows.source, rows.stencil_of_row[chosen], rows.facets[chosen]
    at_edge = source.on_border | (lengths(source.normals) < _SMOOTH)
    corners = source.facets[facets]
    points = source.points[corners]
    shortest = lengths(points - np.roll(points, 1, axis=1)).min(axis=1)
    is_even = (source.areas * (1 + source.on_border))[corners].min(
        axis=1
    ) < _MOST_ASPECT * shortest**2
    span = span_directions(source)[source.bodies[corners[:, 0]]]
    is_no_nose = ~rows.stencils.on_nose[stencils] | (is_even & (lengths(arms) < 2 * shortest))
    is_no_nose |= np.abs(products(directions(arms), span)) > 0.7
    return at_edge[rows.stencils.nodes[stencils]].any(axis=1) & is_no_nose


def _reach(arms: Floats, normals: Floats, walls: Floats) -> Floats:
    """How far arms run along the target's surface; 0 if they run mostly off it, or inwards."""
    aside = np.sqrt(np.maximum(products(arms, arms) - products(arms, normals) ** 2, 0))
    is_outside = products(arms, walls) > -0.7 * lengths(arms)
    return aside * (is_outside & (aside > _LEAST_SLANT * lengths(arms)))


def _wide_normals(surface: Surface, given_nodes: Indices) -> Floats:
    """Means over two rings of facets, so that they are short on a blunt edge as on a sharp one."""
    of_facets = surface.normals[surface.facets[:, : 3 - surface.is_curve]].mean(axis=1)
    return surface.means_at_nodes(of_facets)[surface.node_of[given_nodes]]


def _nodes_on_own_face(rows: Rows, chosen: Indices, normals: Floats) -> tuple[Indices, Indices]:
    """Nodes (t, k), and how many of the first are on it. A normal of 0 admits both faces."""
    count = _CURVE_NODES if rows.source.is_curve else _NODES
    nodes, is_usable = rows.nearest_nodes(chosen, 2 * count)
    is_usable &= products(rows.source.normals[nodes], normals[:, None]) > _AVERTED
    first = np.argsort(~is_usable, axis=1, kind="stable")[:, :count]
    return np.take_along_axis(nodes, first, 1), np.minimum(is_usable.sum(axis=1), count)


@routine
def _covariance(first: Vector, second: Vector) -> float:
    return distance(first, second) ** 3 + _SLOPE_VARIANCE * dot(first, second)


@kernel
def _weigh(start: int, stop: int, offsets: Floats, sizes: Indices, weights: Floats) -> None:
    """Of r^3 plus a linear function at offset 0, as little smoothed as is safe; else zeros.

    The nearest node takes what the others leave of 1, which makes their system definite.
    """
    width = weights.shape[1]
    matrix, factor = np.empty((width, width)), np.empty((width, width))
    with_nearest, goals, work = np.empty(width), np.empty(width), np.empty((1, width))
    for target in range(start, stop):
        places, size, origin = offsets[target], wide(sizes[target]) - 1, (0.0, 0.0, 0.0)
        nearest = row(places, 0)
        own, at_origin = _covariance(nearest, nearest), _covariance(nearest, origin)
        for i in range(size):
            place = row(places, i + 1)
            with_nearest[i] = _covariance(place, nearest) - own
            goals[i] = _covariance(place, origin) - at_origin - with_nearest[i]
            for j in range(i + 1):
                between = _covariance(place, row(places, j + 1))
                matrix[i, j] = between - with_nearest[i] - with_nearest[j] - own
        for smoothing in _SMOOTHINGS:
            for i in range(size):
                for j in range(i + 1):
                    factor[i, j] = matrix[i, j] + smoothing * (1 + (i == j))
                work[0, i] = goals[i] + smoothing
            cholesky(factor, size, 1e-14)
            solve(factor, size, work, wide(0))
            rest, total = 1.0, 0.0
            for i in range(size):
                rest, total = rest - work[0, i], total + abs(work[0, i])
            if size >= 0 and total + abs(rest) <= MOST_AMPLIFICATION:
                weights[target, 0] = rest
                for i in range(size):
                    weights[target, i + 1] = work[0, i]
                break
