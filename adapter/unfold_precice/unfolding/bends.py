"""Charts over a nose or an edge, where the surface turns within a few cells."""

from math import sqrt

from ..arrays import Floats
from ..compiled import routine, wide
from ..linear import add_row, cholesky, fit, gram, inner
from ..vectors import along, dot, row
from .alignment import Scratch, folds, whiten
from .patches import Patch

_LEAST_GAIN = 0.08  # a shear must cut the squared misfit to this share, or it only fits noise
_TURN_LENGTH = 15.0  # squared chart radii that a turn of the normal by one radian counts for


@routine
def _quadratic_error(chart: Floats, size: int, scratch: Scratch) -> float:
    """Fit the height by a quadratic in u and v; leaves its terms in the scratch space."""
    basis = scratch.basis
    for node in range(size):
        u, v = chart[0, node], chart[1, node]
        basis[0, node], basis[1, node], basis[2, node] = 1.0, u, v
        basis[3, node], basis[4, node], basis[5, node] = u * u, u * v, v * v
    count = wide(6)
    gram(scratch.matrix, basis, basis, count, size)
    cholesky(scratch.matrix, count, 1e-6)
    return fit(basis, count, size, chart, wide(2), scratch.matrix, scratch.coefficients)


@routine
def _set_height(
    points: Floats, normal: Floats, facet: int, patch: Patch, size: int, scratch: Scratch
) -> None:
    """The chart's third row: the offset along a normal, less its plane in u and v."""
    chart, basis = scratch.chart, scratch.basis
    for node in range(size):
        basis[0, node] = 1.0
        basis[1, node], basis[2, node], chart[2, node] = chart[0, node], chart[1, node], 0.0
        for axis in range(3):
            offset = points[patch.nodes[node], axis] - points[patch.nodes[0], axis]
            chart[2, node] += offset * normal[facet, axis]
    count, height = wide(3), wide(2)
    gram(scratch.matrix, basis, basis, count, size)
    cholesky(scratch.matrix, count, 1e-12)
    fit(basis, count, size, chart, height, scratch.matrix, scratch.coefficients)
    for term in range(3):
        add_row(chart, height, -scratch.coefficients[0, term], basis, term, size)
    scale = sqrt(size / (inner(chart, height, chart, height, size) + 1e-300))
    for node in range(size):
        chart[2, node] *= scale


@routine
def follow_nose(
    points: Floats, normals: Floats, patch: Patch, size: int, facet_count: int, scratch: Scratch
) -> float:
    """Shear the chart until the surface is a paraboloid over it; return how far it is from one.

    A nose is a parabola over the direction across it, and the flow is smooth in that direction
    too, while neither is smooth in arc length once the nose is sharper than its cells.
    """
    chart, trial, basis, terms = scratch.chart, scratch.trial, scratch.basis, scratch.coefficients
    _set_height(points, normals, patch.facets[0, 3], patch, size, scratch)
    error, height, count = _quadratic_error(chart, size, scratch), wide(2), wide(8)
    shear_u = shear_v = best_u = best_v = 0.0
    least = _LEAST_GAIN * error
    for _ in range(3):  # Gauss-Newton steps
        for node in range(size):
            u, v = basis[1, node], basis[2, node]
            basis[6, node] = chart[2, node] * (terms[0, 1] + 2 * terms[0, 3] * u + terms[0, 4] * v)
            basis[7, node] = chart[2, node] * (terms[0, 2] + 2 * terms[0, 5] * v + terms[0, 4] * u)
        gram(scratch.matrix, basis, basis, count, size)
        for term in (6, 7):
            scratch.matrix[term, term] += 1e-4 * size + error
        cholesky(scratch.matrix, count, 1e-6)
        fit(basis, count, size, chart, height, scratch.matrix, terms)
        shear_u, shear_v = shear_u + terms[0, 6], shear_v + terms[0, 7]
        for node in range(size):
            trial[0, node] = chart[0, node] + shear_u * chart[2, node]
            trial[1, node] = chart[1, node] + shear_v * chart[2, node]
            trial[2, node] = chart[2, node]
        trial_error = _quadratic_error(trial, size, scratch)
        if not trial_error < 0.7 * error or folds(trial, patch, facet_count):
            break
        error = trial_error
        if error < least:
            best_u, best_v = shear_u, shear_v
    add_row(chart, wide(0), best_u, chart, height, size)
    add_row(chart, wide(1), best_v, chart, height, size)
    whiten(chart, size, patch.facets, facet_count)
    return sqrt(max(error, 0.0) / size)


@routine
def stretch_across_bend(
    normals: Floats, patch: Patch, size: int, facet_count: int, chart: Floats
) -> None:
    """Lengthen the direction in which the normal turns, as the pressure changes fastest there."""
    uu = uv = vv = 0.0
    by_u = by_v = mean = (0.0, 0.0, 0.0)
    for facet in range(facet_count):
        mean = along(mean, 1 / facet_count, row(normals, patch.facets[facet, 3]))
    for facet in range(facet_count):
        a, b, c = patch.facets[facet, 0], patch.facets[facet, 1], patch.facets[facet, 2]
        u, v = (
            (chart[0, a] + chart[0, b] + chart[0, c]) / 3,
            (chart[1, a] + chart[1, b] + chart[1, c]) / 3,
        )
        turn = along(row(normals, patch.facets[facet, 3]), -1.0, mean)
        uu, vv, by_u, by_v = uu + u * u, vv + v * v, along(by_u, u, turn), along(by_v, v, turn)
    if not vv > 0:
        return
    uv = _TURN_LENGTH * dot(by_u, by_v) / (uu * vv)
    uu, vv = 1 + _TURN_LENGTH * dot(by_u, by_u) / uu**2, 1 + _TURN_LENGTH * dot(by_v, by_v) / vv**2
    # The symmetric root of that metric, scaled to keep the chart's radius.
    root = sqrt(uu * vv - uv * uv)
    scale = 1 / sqrt((uu + vv + 2 * root) * (uu + vv) / 2)
    for node in range(size):
        u, v = chart[0, node], chart[1, node]
        chart[0, node] = scale * ((uu + root) * u + uv * v)
        chart[1, node] = scale * (uv * u + (vv + root) * v)
