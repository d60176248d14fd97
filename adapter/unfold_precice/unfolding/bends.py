"""Charts over a nose or an edge, where the surface turns within a few cells."""

from math import sqrt

from ..arrays import Floats
from ..compiled import routine, wide
from ..linear import add_row, cholesky, fit, gram, inner
from ..vectors import along, dot, minus, row
from .alignment import Scratch, turned_share, whiten
from .patches import Patch

_HEIGHT = 0.18  # what a patch's height counts for, against its radius of 1
_STEPS = 15
_MOMENTUM = 0.7
_DAMPING = 0.03
_LEAST_MISFIT = 0.005  # a chart this close to a paraboloid is left as it is
_MOST_LEFT = 0.017  # and one that ends further off has no nose under it
_LEAST_GAIN = 0.5
_MOST_TURNED = 0.03  # share of a chart's area
_TURN_LENGTH = 9.0  # squared chart radii that a turn of the normal by one radian counts for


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
    scale = _HEIGHT * sqrt(size / (inner(chart, height, chart, height, size) + 1e-300))
    for node in range(size):
        chart[2, node] *= scale


@routine
def _fit_quadratic(size: int, scratch: Scratch) -> float:
    """Of the trial coordinates, to each of the chart's three rows. Returns the RMS misfit."""
    basis, trial, count, error = scratch.basis, scratch.trial, wide(6), 0.0
    for node in range(size):
        u, v = trial[0, node], trial[1, node]
        basis[0, node], basis[1, node], basis[2, node] = 1.0, u, v
        basis[3, node], basis[4, node], basis[5, node] = u * u, u * v, v * v
    gram(scratch.matrix, basis, basis, count, size)
    cholesky(scratch.matrix, count, 1e-6)
    for axis in range(3):
        error += fit(basis, count, size, scratch.chart, axis, scratch.matrix, scratch.coefficients)
        for term in range(6):
            scratch.coefficients[1 + term, axis] = scratch.coefficients[0, term]
    return sqrt(max(error, 0.0) / size)


@routine
def _slide(size: int, scratch: Scratch, momentum: float) -> None:
    """Move each node's trial coordinates towards its closest point on the fitted quadratic."""
    chart, trial, terms = scratch.chart, scratch.trial, scratch.coefficients
    one, of_u, of_v = row(terms, 1), row(terms, 2), row(terms, 3)
    of_uu, of_uv, of_vv = row(terms, 4), row(terms, 5), row(terms, 6)
    for node in range(size):
        u, v = trial[0, node], trial[1, node]
        by_u = along(along(of_u, 2 * u, of_uu), v, of_uv)
        by_v = along(along(of_v, 2 * v, of_vv), u, of_uv)
        point = along(along(one, u / 2, along(of_u, 1.0, by_u)), v / 2, along(of_v, 1.0, by_v))
        miss = minus((chart[0, node], chart[1, node], chart[2, node]), point)
        uu, uv, vv = dot(by_u, by_u) + _DAMPING, dot(by_u, by_v), dot(by_v, by_v) + _DAMPING
        on_u, on_v, scale = dot(miss, by_u), dot(miss, by_v), 1 / (uu * vv - uv * uv)
        trial[2, node] = momentum * trial[2, node] + scale * (vv * on_u - uv * on_v)
        trial[3, node] = momentum * trial[3, node] + scale * (uu * on_v - uv * on_u)
        trial[0, node], trial[1, node] = u + trial[2, node], v + trial[3, node]


@routine
def follow_nose(
    points: Floats, normals: Floats, patch: Patch, size: int, facet_count: int, scratch: Scratch
) -> tuple[float, bool]:
    """Slide the nodes in the chart until the surface is a quadratic of it, if it can be.

    A nose is a parabola, and the flow is smooth in its parameter, while it is not in arc length
    once the nose is sharper than its cells. Returns the misfit over the height, and if it slid.
    """
    chart, trial = scratch.chart, scratch.trial
    _set_height(points, normals, patch.facets[0, 3], patch, size, scratch)
    for node in range(size):
        trial[0, node], trial[1, node] = chart[0, node], chart[1, node]
        trial[2, node] = trial[3, node] = 0.0
    first = misfit = _fit_quadratic(size, scratch)
    for step in range(_STEPS if first > _LEAST_MISFIT else 0):
        _slide(size, scratch, _MOMENTUM * (step < _STEPS - 2))
        misfit = _fit_quadratic(size, scratch)
    is_nose = misfit < min(_MOST_LEFT, _LEAST_GAIN * first)
    if not is_nose or turned_share(trial, patch, facet_count) > _MOST_TURNED:
        return first / _HEIGHT, False
    for node in range(size):
        chart[0, node], chart[1, node] = trial[0, node], trial[1, node]
    whiten(chart, size, patch.facets, facet_count)
    return misfit / _HEIGHT, True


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
