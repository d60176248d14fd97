"""The default weights: a polyharmonic spline plus a polynomial, in the chart's coordinates."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from ..compiled import kernel, routine, wide
from ..linear import add_row, cholesky, inner, solve
from ..threads import in_parallel
from ..unfolding.embedding import Stencils
from ..vectors import Vector, along, dot, minus, row

MOST_AMPLIFICATION = 5.0  # the sum of a row's absolute weights
_TERMS = 10  # of a cubic in two coordinates
# For each of `FALLBACKS`: most nodes, polynomial terms, and sum of absolute weights. The first
# sum is low because the quintic spline rings far from a jump where the cells are graded.
_LEVELS = ((10**6, 10, 3.3), (16, 6, MOST_AMPLIFICATION), (9, 3, MOST_AMPLIFICATION))
_UNSET = -1
_LEAST_TERM = 0.02  # of a term that the nodes must tell from the earlier ones, for it to count
_MOST_MOVE = 0.8  # from the closest point of the facets, in a chart of radius 1


class _Spline(NamedTuple):
    """Scratch space for one stencil.

    The reflections turn the nodes' values so that the first few span the polynomials; on the
    rest the kernel matrix is definite, and a Cholesky factor solves it.
    """

    nodes: Floats  # u and v
    terms: Floats  # each polynomial term, turned: an upper triangle, transposed
    kept: Indices  # the terms that the nodes determine
    reflections: Floats
    matrix: Floats
    factor: Floats
    vectors: Floats  # one row of work, one of polynomial terms, one of the rest
    surface: Floats  # the kernel coefficients of x, y and z, then their polynomial ones


def polyharmonic_weights(
    stencils: Stencils, source: Floats, target: Floats
) -> tuple[Floats, Indices]:
    """Weights (t, k) and fall-back levels (t,), in the order of `stencils.targets`.

    `source` and `target` are the nodes in space. Each target's coordinates move to its closest
    point on the interpolated surface, which is what keeps the order where the meshes have a gap.
    """
    width = stencils.nodes.shape[1]
    weights = np.zeros((len(stencils.targets), width))
    is_empty = np.repeat(stencils.sizes == 0, np.diff(stencils.starts))
    levels = np.where(is_empty, len(_LEVELS), _UNSET).astype(np.int8)
    size = max(width, _TERMS)

    def interpolate(start: int, stop: int) -> None:
        nodes, terms, reflections, matrix, factor, vectors, surface = np.zeros((7, size, size))
        kept = np.zeros(_TERMS, np.int64)
        spline = _Spline(nodes, terms, kept, reflections, matrix, factor, vectors, surface)
        _interpolate(start, stop, stencils, source, target, spline, weights, levels)

    in_parallel(interpolate, len(stencils.nodes))
    levels[levels == _UNSET] = len(_LEVELS)
    return weights, levels


@routine
def _monomials(u: float, v: float) -> tuple[float, ...]:
    """Powers of v come last in each degree: v is the direction in which a narrow patch is poor."""
    return 1.0, u, v, u * u, u * v, v * v, u * u * u, u * u * v, u * v * v, v * v * v


@routine
def _set_kernels(
    target: Floats, i: int, nodes: Floats, size: int, u: float, v: float, quintic: bool
) -> None:
    """-r^5 or r^3, which are positive definite on what the polynomials leave."""
    for j in range(size):
        square = (nodes[0, j] - u) ** 2 + (nodes[1, j] - v) ** 2
        target[i, j] = sqrt(square) * square * (-square if quintic else 1.0)


@routine
def _reflect(values: Floats, i: int, reflections: Floats, k: int, size: int) -> None:
    add_row(values, i, -inner(values, i, reflections, k, size), reflections, k, size)


@routine
def _factorise(spline: _Spline, size: int, term_count: int) -> int:
    """Return how many polynomial terms the nodes determine."""
    terms, reflections, matrix, work = (
        spline.terms,
        spline.reflections,
        spline.matrix,
        spline.vectors,
    )
    rank, first = wide(0), wide(0)
    for i in range(size):
        u, v = spline.nodes[0, i], spline.nodes[1, i]
        _set_kernels(matrix, i, spline.nodes, size, u, v, term_count == _TERMS)
        for term, value in enumerate(_monomials(u, v)):
            terms[term, i] = value
    for term in range(term_count):
        for i in range(size):
            reflections[rank, i] = terms[term, i] if i >= rank else 0.0
        rest = sqrt(inner(reflections, rank, reflections, rank, size))
        if not rest > _LEAST_TERM * sqrt(inner(terms, term, terms, term, size)):
            continue
        scale = 1 / sqrt(rest * (rest + abs(reflections[rank, rank])))
        reflections[rank, rank] += rest if reflections[rank, rank] > 0 else -rest
        for i in range(size):
            reflections[rank, i] *= scale
        for later in range(term, term_count):
            _reflect(terms, later, reflections, rank, size)
        for i in range(size):
            work[0, i] = inner(matrix, i, reflections, rank, size)
        add_row(
            work, first, -inner(work, first, reflections, rank, size) / 2, reflections, rank, size
        )
        for i in range(size):
            of_work, of_reflection = reflections[rank, i], work[0, i]
            for j in range(size):
                matrix[i, j] -= of_work * work[0, j] + of_reflection * reflections[rank, j]
        spline.kept[rank] = term
        rank += 1
        if rank == size:
            break
    for i in range(size - rank):
        for j in range(i + 1):
            spline.factor[i, j] = matrix[rank + i, rank + j]
    cholesky(spline.factor, size - rank, 1e-13)
    return rank


@routine
def _level_of(kept: Indices, rank: int) -> int:
    """The fall-back that a spline amounts to, if its nodes determine only some terms."""
    is_curve = rank < 3 or kept[2] != 2
    return 2 - (rank >= (3 if is_curve else 6)) - (rank >= (4 if is_curve else _TERMS))


@routine
def _weights_at(spline: _Spline, size: int, rank: int, u: float, v: float, quintic: bool) -> float:
    """Leave the weights in the first row of `spline.vectors`; return their absolute sum."""
    work, first, known, rest = spline.vectors, wide(0), wide(1), wide(2)
    _set_kernels(work, first, spline.nodes, size, u, v, quintic)
    monomials = _monomials(u, v)
    for k in range(rank):
        _reflect(work, first, spline.reflections, k, size)
        term = spline.kept[k]
        work[1, k] = (monomials[term] - inner(spline.terms, term, work, known, k)) / spline.terms[
            term, k
        ]
    for i in range(size - rank):
        work[2, i] = work[0, rank + i] - inner(spline.matrix, rank + i, work, known, rank)
    solve(spline.factor, size - rank, work, rest)
    for i in range(size):
        work[0, i] = work[1, i] if i < rank else work[2, i - rank]
    for k in range(rank - 1, -1, -1):
        _reflect(work, first, spline.reflections, k, size)
    total = 0.0
    for i in range(size):
        total += abs(work[0, i])
    return total


@routine
def _fit_surface(spline: _Spline, size: int, rank: int, axis: int) -> None:
    """Replace a row of `spline.surface`, the nodes' values, by the coefficients of their spline."""
    surface, work, rest = spline.surface, spline.vectors, wide(2)
    for k in range(rank):
        _reflect(surface, axis, spline.reflections, k, size)
    for i in range(size - rank):
        work[2, i] = surface[axis, rank + i]
    solve(spline.factor, size - rank, work, rest)
    for i in range(size):
        work[0, i] = surface[axis, i]
        surface[axis, i] = work[2, i - rank] if i >= rank else 0.0
    for term in range(_TERMS):
        surface[3 + axis, term] = 0.0
    for k in range(rank - 1, -1, -1):
        term = spline.kept[k]
        value = (work[0, k] - inner(spline.matrix, k, surface, axis, size)) / spline.terms[term, k]
        surface[3 + axis, term] = value
        add_row(work, wide(0), -value, spline.terms, term, k)
    for k in range(rank - 1, -1, -1):
        _reflect(surface, axis, spline.reflections, k, size)


@routine
def _surface_at(spline: _Spline, size: int, u: float, v: float) -> tuple[Vector, Vector, Vector]:
    """The point of the interpolated surface, and its derivatives by u and v."""
    surface = spline.surface
    point = by_u = by_v = (0.0, 0.0, 0.0)
    for j in range(size):
        du, dv = u - spline.nodes[0, j], v - spline.nodes[1, j]
        square = du * du + dv * dv
        cube, coefficients = -sqrt(square) * square, (surface[0, j], surface[1, j], surface[2, j])
        point = along(point, cube * square, coefficients)
        by_u, by_v = (
            along(by_u, 5 * cube * du, coefficients),
            along(by_v, 5 * cube * dv, coefficients),
        )
    values = _monomials(u, v)
    slopes_u = (0.0, 1.0, 0.0, 2 * u, v, 0.0, 3 * u * u, 2 * u * v, v * v, 0.0)
    slopes_v = (0.0, 0.0, 1.0, 0.0, u, 2 * v, 0.0, u * u, 2 * u * v, 3 * v * v)
    for term in range(_TERMS):
        coefficients = (surface[3, term], surface[4, term], surface[5, term])
        point = along(point, values[term], coefficients)
        by_u, by_v = (
            along(by_u, slopes_u[term], coefficients),
            along(by_v, slopes_v[term], coefficients),
        )
    return point, by_u, by_v


@routine
def _closest_point(
    spline: _Spline, size: int, goal: Vector, u: float, v: float
) -> tuple[float, float]:
    """Damped Gauss-Newton steps from (u, v), each of which must come closer."""
    start_u, start_v, least, du, dv = u, v, np.inf, 0.0, 0.0
    for _ in range(8):
        point, by_u, by_v = _surface_at(spline, size, u + du, v + dv)
        miss = minus(goal, point)
        is_near = (u + du - start_u) ** 2 + (v + dv - start_v) ** 2 < _MOST_MOVE**2
        if not (dot(miss, miss) < least and is_near):
            du, dv = du / 3, dv / 3
            continue
        u, v, least = u + du, v + dv, dot(miss, miss)
        uu, uv, vv = dot(by_u, by_u), dot(by_u, by_v), dot(by_v, by_v)
        vv += 1e-14 * uu  # a curve has no second direction
        along_u, along_v, determinant = dot(miss, by_u), dot(miss, by_v), uu * vv - uv * uv
        du, dv = (
            (vv * along_u - uv * along_v) / determinant,
            (uu * along_v - uv * along_u) / determinant,
        )
        if du * du + dv * dv < 1e-8:
            return u + du, v + dv
    return u, v


@kernel
def _interpolate(
    start: int,
    stop: int,
    stencils: Stencils,
    source: Floats,
    target: Floats,
    spline: _Spline,
    weights: Floats,
    levels: Indices,
) -> None:
    places = stencils.target_coordinates
    for stencil in range(start, stop):
        centre = row(source, stencils.nodes[stencil, 0])
        for node in range(stencils.sizes[stencil]):
            for axis in range(2):
                spline.nodes[axis, node] = stencils.coordinates[stencil, node, axis]
            for axis in range(3):
                spline.surface[axis, node] = (
                    source[stencils.nodes[stencil, node], axis] - centre[axis]
                )
        for level, (most_nodes, term_count, most_sum) in enumerate(_LEVELS):
            size, pending = min(wide(stencils.sizes[stencil]), most_nodes), False
            rank = _factorise(spline, size, term_count)
            for axis in range(3 if level == 0 else 0):
                _fit_surface(spline, size, rank, axis)
            for slot in range(stencils.starts[stencil], stencils.starts[stencil + 1]):
                if levels[slot] != _UNSET:
                    continue
                u, v = places[slot, 0], places[slot, 1]
                if level == 0:
                    goal = minus(row(target, stencils.targets[slot]), centre)
                    places[slot, 0], places[slot, 1] = u, v = _closest_point(
                        spline, size, goal, u, v
                    )
                if _weights_at(spline, size, rank, u, v, level == 0) <= most_sum:
                    levels[slot] = max(level, _level_of(spline.kept, rank))
                    for node in range(size):
                        weights[slot, node] = spline.vectors[0, node]
                else:
                    pending = True
            if not pending:
                break
