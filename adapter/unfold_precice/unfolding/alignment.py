"""The coordinates of one patch, by local tangent space alignment (LTSA)."""

from math import atan2, cos, sin, sqrt
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from ..compiled import routine, wide
from ..linear import add_row, cholesky, fit, gram, inner, solve
from .patches import WIDE_NODES, Patch, edge_moments

_SHIFT = 1e-3  # of the alignment matrix, whose two flattest modes are the coordinates
_MOST_FOLDED = 0.002  # share of a patch's area


class Scratch(NamedTuple):
    matrix: Floats
    basis: Floats
    coefficients: Floats
    chart: Floats  # u, v, and the height over them
    trial: Floats


def empty_scratch() -> Scratch:
    return Scratch(*np.zeros((5, WIDE_NODES, WIDE_NODES)))


@routine
def align(patch: Patch, size: int, hinge_count: int, matrix: Floats) -> None:
    """Turn `patch.flat` into the coordinates that best keep every hinge flat at once."""
    for i in range(size):
        for j in range(i + 1):
            matrix[i, j] = _SHIFT * (i == j)
    for hinge in range(hinge_count):
        square = inner(patch.dependencies, hinge, patch.dependencies, hinge, wide(4)) + 1e-300
        for first in range(4):
            weight = patch.dependencies[hinge, first] / square
            for second in range(first + 1):
                i, j = patch.hinges[hinge, first], patch.hinges[hinge, second]
                matrix[max(i, j), min(i, j)] += weight * patch.dependencies[hinge, second]
    cholesky(matrix, size, 0.0)
    for axis in range(2):  # inverse iteration, from the hinged layout
        solve(matrix, size, patch.flat, axis)
        for node in range(size):
            patch.flat[axis, node] *= _SHIFT


@routine
def whiten(chart: Floats, size: int, facets: Indices, facet_count: int) -> None:
    """Centre and scale so that edges are equally long in all directions, with u the long axis."""
    uu = uv = vv = 0.0
    for facet in range(facet_count):
        moments = edge_moments(chart, facets[facet, 0], facets[facet, 1], facets[facet, 2])
        uu, uv, vv = uu + moments[0], uv + moments[1], vv + moments[2]
    slope = uv / uu if uu > 0 else 0.0
    rest = vv - slope * uv
    u_scale, v_scale = 1 / sqrt(uu) if uu > 0 else 0.0, 1 / sqrt(rest) if rest > 1e-14 * vv else 0.0
    mean_u = mean_v = 0.0
    for node in range(size):
        mean_u, mean_v = mean_u + chart[0, node] / size, mean_v + chart[1, node] / size
    uu = uv = vv = 0.0
    for node in range(size):
        u, v = chart[0, node] - mean_u, chart[1, node] - mean_v
        u, v = u * u_scale, (v - slope * u) * v_scale
        chart[0, node], chart[1, node] = u, v
        uu, uv, vv = uu + u * u, uv + u * v, vv + v * v
    angle, scale = atan2(2 * uv, uu - vv) / 2, sqrt(size / (uu + vv + 1e-300))
    cosine, sine = scale * cos(angle), scale * sin(angle)
    for node in range(size):
        u, v = chart[0, node], chart[1, node]
        chart[0, node], chart[1, node] = cosine * u + sine * v, cosine * v - sine * u


@routine
def _signed_size(chart: Floats, facets: Indices, facet: int) -> float:
    a, b, c = facets[facet, 0], facets[facet, 1], facets[facet, 2]
    if b == c:
        return chart[0, b] - chart[0, a]
    first = (chart[0, b] - chart[0, a]) * (chart[1, c] - chart[1, a])
    return first - (chart[1, b] - chart[1, a]) * (chart[0, c] - chart[0, a])


@routine
def folds(chart: Floats, patch: Patch, facet_count: int) -> bool:
    """Whether facets are turned over or crushed, against how they lie in `patch.flat`."""
    total = agreement = 0.0
    for facet in range(facet_count):
        flat = _signed_size(patch.flat, patch.facets, facet)
        total += abs(flat)
        agreement += _signed_size(chart, patch.facets, facet) * (1 if flat > 0 else -1)
    folded = 0.0
    for facet in range(facet_count):
        flat = _signed_size(patch.flat, patch.facets, facet)
        if not _signed_size(chart, patch.facets, facet) * flat * total / agreement > 0.03 * flat**2:
            folded += abs(flat)
    return folded > _MOST_FOLDED * total


@routine
def turned_share(chart: Floats, patch: Patch, facet_count: int) -> float:
    """The part of a chart's area that is covered by facets turned over."""
    net = total = 0.0
    for facet in range(facet_count):
        size = _signed_size(chart, patch.facets, facet)
        if patch.facets[facet, 1] == patch.facets[facet, 2]:  # an arc grows both ways
            size *= 1 if _signed_size(patch.flat, patch.facets, facet) > 0 else -1
        net, total = net + size, total + abs(size)
    return (1 - abs(net) / total) / 2


@routine
def smooth(points: Floats, patch: Patch, size: int, facet_count: int, scratch: Scratch) -> None:
    """Set `scratch.chart` to the fit of the coordinates by x, y and z.

    Alignment is rough from node to node, which would cap the order of any interpolation in it.
    """
    basis, chart, centre = scratch.basis, scratch.chart, patch.nodes[0]
    for node in range(size):
        basis[0, node] = 1.0
        for axis in range(3):
            basis[axis + 1, node] = points[patch.nodes[node], axis] - points[centre, axis]
        chart[0, node] = chart[1, node] = chart[2, node] = 0.0
    count = wide(4)
    gram(scratch.matrix, basis, basis, count, size)
    for axis in range(1, 4):  # a direction that is only rounding must not be fitted
        scratch.matrix[axis, axis] += 1e-14 * inner(patch.flat, 0, patch.flat, 0, size)
    cholesky(scratch.matrix, count, 1e-13)
    for axis in range(2):
        fit(basis, count, size, patch.flat, axis, scratch.matrix, scratch.coefficients)
        for term in range(4):
            add_row(chart, axis, scratch.coefficients[0, term], basis, term, size)
    whiten(chart, size, patch.facets, facet_count)
