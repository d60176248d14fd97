"""Scalar rows for targets that stick out past an edge of the source, where no chart leads.

A fluid mesher often cuts off a sharp trailing edge or chamfers a rim that the structure keeps.
"""

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..surface.placement import Placement
from ..surface.surface import Surface
from ..vectors import lengths, products
from .polyharmonic import MOST_AMPLIFICATION
from .rows import NO_ROWS, OtherRows, Rows

_LEAST_OVERHANG = 0.05  # of a source cell
_FAR = 4.0  # times that
_STUCK = 0.7  # the share of a gap that a chart leaves, from which on it has failed
_LEAST_SLANT = 0.3  # the share of a lever that runs along the target's surface
_NODES, _CURVE_NODES = 40, 10
_AVERTED = -0.5  # product of normals, below which a node belongs to the other face
_EDGE = 0.6  # the length of a mean normal, below which its node is on a sharp edge
_SLOPE_RIDGE = 1e-3  # nodes in one plane say nothing of the slope off it
_SMOOTHINGS = 1e-3 * 4.0 ** np.arange(6)
_BATCH = 1000


def overhang_rows(placement: Placement, rows: Rows, eligible: Flags) -> OtherRows:
    """Among the placement's `eligible` rows. A gap straight off a wall is no overhang."""
    least = _LEAST_OVERHANG * rows.source.facet_sizes[rows.facets]
    chosen = np.flatnonzero(eligible[rows.stencils.targets] & (rows.gaps > least))
    if len(chosen):
        chosen, normals = _overhanging(placement, rows, chosen, least[chosen])
    if not len(chosen):
        return NO_ROWS
    nodes, is_usable = _nodes_on_own_face(rows, chosen, normals)
    weights = np.zeros(nodes.shape)
    for start in range(0, len(chosen), _BATCH):
        part = slice(start, start + _BATCH)
        offsets = rows.source.points[nodes[part]] - rows.points[chosen[part], None]
        weights[part] = _spline_weights(offsets, is_usable[part])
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
    return chosen[overhangs], normals[overhangs] * ~is_past_edge[overhangs, None]


def _reach(arms: Floats, normals: Floats, walls: Floats) -> Floats:
    """How far arms run along the target's surface; 0 if they run mostly off it, or inwards."""
    aside = np.sqrt(np.maximum(products(arms, arms) - products(arms, normals) ** 2, 0))
    is_outside = products(arms, walls) > -0.7 * lengths(arms)
    return aside * (is_outside & (aside > _LEAST_SLANT * lengths(arms)))


def _wide_normals(surface: Surface, given_nodes: Indices) -> Floats:
    """Means over two rings of facets, so that they are short on a blunt edge as on a sharp one."""
    of_facets = surface.normals[surface.facets[:, : 3 - surface.is_curve]].mean(axis=1)
    return surface.means_at_nodes(of_facets)[surface.node_of[given_nodes]]


def _nodes_on_own_face(rows: Rows, chosen: Indices, normals: Floats) -> tuple[Indices, Flags]:
    """A normal of 0 admits both faces."""
    count = _CURVE_NODES if rows.source.is_curve else _NODES
    nodes, is_usable = rows.nearest_nodes(chosen, 2 * count)
    is_usable &= products(rows.source.normals[nodes], normals[:, None]) > _AVERTED
    first = np.argsort(~is_usable, axis=1, kind="stable")[:, :count]
    return np.take_along_axis(nodes, first, 1), np.take_along_axis(is_usable, first, 1)


def _spline_weights(offsets: Floats, is_usable: Flags) -> Floats:
    """Of r^3 plus a linear function at offset 0, smoothed until they are safe; else zeros."""
    count, size = is_usable.shape
    offsets = offsets / lengths(offsets).mean(axis=1)[:, None, None]
    system, sides = np.zeros((count, size + 4, size + 4)), np.zeros((count, size + 4, 1))
    system[:, :size, :size] = lengths(offsets[:, :, None] - offsets[:, None]) ** 3
    system[:, :size, size], system[:, :size, size + 1 :] = 1, offsets
    system[:, size:, :size] = system[:, :size, size:].transpose(0, 2, 1)
    system[:, size + 1 :, size + 1 :] = -_SLOPE_RIDGE * np.eye(3)
    sides[:, :size, 0], sides[:, size] = lengths(offsets) ** 3, 1
    weights, pending = np.zeros((count, size)), np.flatnonzero(is_usable.any(axis=1))
    for smoothing in _SMOOTHINGS:
        system[:, range(size), range(size)] = np.where(is_usable, smoothing, 1e30)
        trial = np.linalg.solve(system[pending], sides[pending])[:, :size, 0] * is_usable[pending]
        is_safe = np.abs(trial).sum(axis=1) <= MOST_AMPLIFICATION
        weights[pending[is_safe]], pending = trial[is_safe], pending[~is_safe]
    return weights
