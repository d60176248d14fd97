"""Where a target belongs on a source of slightly other shape: thinner, shifted, or face centres.

Round a nose the closest point is not the same point of the blade, and the pressure there is
steep. Where one affine deformation explains the gaps nearby, it is undone before projecting.
"""

from math import sqrt

import numpy as np
from scipy.spatial import KDTree

from ..arrays import Flags, Floats
from ..compiled import kernel, wide
from ..linear import cholesky, fit, gram, inner
from ..surface.placement import Placement
from ..unfolding.embedding import Stencils
from ..vectors import directions, lengths, products
from .polyharmonic import spline_weights
from .rows import NO_ROWS, OtherRows, Rows

_ANCHORS_PER_BODY = 6000  # so that a fit reaches round the nose however fine the mesh
_LEAST_BODY = 500  # rows
_NEIGHBOURS = 32
_TRIFLE = 0.002  # of a source cell's width
_MOST_PARALLEL = 0.8  # the length of the mean normal; gaps along one wall fix no slip
_MOST_MISFIT = 0.1  # of the gaps
# On a uniform offset, which slips nothing, then on the translation and on the gradient.
_RIDGES = 1e-5 * _NEIGHBOURS * np.repeat([0.01, 100, 1], [1, 3, 9])


def counterpart_rows(
    placement: Placement, stencils: Stencils, rows: Rows, eligible: Flags
) -> OtherRows:
    """For the placement's `eligible` rows. `stencils` are those that `rows` were made from."""
    source, order = rows.source, stencils.targets
    chosen = np.flatnonzero(eligible[order])
    levers, facets = rows.levers(rows.matrix)[chosen], rows.facets[chosen]
    widths = source.areas[source.facets[facets, 0]]
    least = _TRIFLE * (widths if source.is_curve else widths / source.facet_sizes[facets])
    is_off = lengths(levers) > least
    if len(chosen) < _NEIGHBOURS or not is_off.any():
        return NO_ROWS
    bodies = placement.target.bodies[placement.target.node_of[placement.nodes[order[chosen]]]]
    feet = (rows.points[chosen] - levers - rows.points[0]) / source.size
    normals = _true_normals(levers, source.facet_normals[facets])
    slips = _slips(
        np.column_stack([feet, 100 * bodies]), normals, products(levers, normals), is_off
    )
    has_slipped = lengths(slips) > least
    chosen, goals = chosen[has_slipped], np.empty_like(rows.points)
    goals[order[chosen]] = rows.points[chosen] - slips[has_slipped]
    own = rows.stencil_of_row[chosen]
    again = Stencils(
        stencils.nodes[own],
        stencils.sizes[own],
        stencils.coordinates[own],
        np.arange(len(chosen) + 1),
        order[chosen],
        stencils.target_coordinates[chosen],
        stencils.on_nose[own],
    )
    return OtherRows.of(chosen, again.nodes, spline_weights(placement, again, goals)[0])


def _true_normals(levers: Floats, facet_normals: Floats) -> Floats:
    """A lever stands square on the curved surface, unless it is mere error."""
    ways = directions(levers)
    cosines = products(ways, facet_normals)[:, None]
    return np.where(np.abs(cosines) > 0.8, np.sign(cosines) * ways, facet_normals)


def _slips(places: Floats, normals: Floats, gaps: Floats, is_off: Flags) -> Floats:
    """(t, 3) the deformation's part along the surface. A fourth place keeps bodies apart."""
    body_count = (np.unique(places[:, 3], return_counts=True)[1] > _LEAST_BODY).sum()
    stride = len(places) // (_ANCHORS_PER_BODY * max(body_count, 1)) + 1
    tree, slips = KDTree(places[::stride], balanced_tree=False), np.zeros_like(normals)
    # A nose's very tip may have no gap, and still slip.
    anchors = np.unique(tree.query(places[::stride][is_off[::stride]], _NEIGHBOURS)[1])
    distances, near = tree.query(tree.data[anchors], _NEIGHBOURS)
    near *= stride
    spread = _MOST_PARALLEL - lengths(normals[near].mean(axis=1))
    is_round = (spread > 0) & (distances[:, -1] > 0) & (distances[:, -1] < 50)
    if not is_round.any():
        return slips
    anchors, near, distances = anchors[is_round], near[is_round], distances[is_round]
    centres, radii = places[near, :3].mean(axis=1), distances[:, -1:]
    offsets = (places[near, :3] - centres[:, None]) / radii[..., None]
    closeness = 1 - (distances / radii / 1.1) ** 2
    solutions = np.empty((len(near), len(_RIDGES)))
    misfits = _fit(offsets, normals[near], gaps[near], closeness, solutions)
    translations, gradients = solutions[:, 1:4], solutions[:, 4:].reshape(-1, 3, 3)
    trust = np.clip(2 - 2 * misfits / _MOST_MISFIT, 0, 1) * np.minimum(10 * spread[is_round], 1)
    if not trust.any():
        return slips
    fit_of_anchor = np.full(tree.n, -1)
    fit_of_anchor[anchors[trust > 0]] = np.flatnonzero(trust > 0)
    fits = fit_of_anchor[tree.query(places)[1]]
    fitted, fits = np.flatnonzero(fits >= 0), fits[fits >= 0]
    offsets = (places[fitted, :3] - centres[fits]) / radii[fits]
    moves = translations[fits] + products(gradients[fits], offsets[:, None])
    moves -= products(moves, normals[fitted])[:, None] * normals[fitted]
    longest = np.minimum(lengths(moves), np.abs(gaps[near]).max(axis=1)[fits])
    slips[fitted] = directions(moves) * (longest * trust[fits])[:, None]
    return slips


@kernel
def _fit(
    offsets: Floats, normals: Floats, gaps: Floats, closeness: Floats, solutions: Floats
) -> Floats:
    """Fill `solutions` (a, 13), in the order of `_RIDGES`; return the share of the gaps missed."""
    count, size = wide(len(_RIDGES)), wide(gaps.shape[1])
    terms, misfits = np.zeros((count + 1, size)), np.empty(len(gaps))
    matrix, result = np.zeros((count, count)), np.zeros((1, count))
    for anchor in range(len(gaps)):
        for node in range(size):
            terms[0, node] = weight = closeness[anchor, node]
            terms[count, node] = weight * gaps[anchor, node]
            for axis in range(3):
                terms[1 + axis, node] = part = weight * normals[anchor, node, axis]
                for way in range(3):
                    terms[4 + 3 * axis + way, node] = part * offsets[anchor, node, way]
        gram(matrix, terms, terms, count, size)
        for term in range(count):
            matrix[term, term] += _RIDGES[term]
        cholesky(matrix, count, 0.0)
        error = fit(terms, count, size, terms, count, matrix, result)
        for term in range(count):
            solutions[anchor, term] = result[0, term]
            error -= _RIDGES[term] * result[0, term] ** 2
        misfits[anchor] = sqrt(max(error, 0.0) / (inner(terms, count, terms, count, size) + 1e-300))
    return misfits
