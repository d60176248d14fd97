"""A polyharmonic spline plus a polynomial on one stencil: factors, weights and values."""

from math import sqrt
from typing import NamedTuple

from ..arrays import Floats, Indices
from ..compiled import routine, wide
from ..linear import add_row, cholesky, inner, solve
from ..vectors import Vector, along

TERMS = 10  # of a cubic in two coordinates
_LEAST_TERM = 0.02  # of a term that the nodes must tell from the earlier ones, for it to count


class Kernel(NamedTuple):
    """-r^5 with a cubic, or else r^3, less `roughness` times r: definite on what the terms leave.

    Without the rough part, two nodes close together get large weights of opposite sign.
    """

    term_count: int
    roughness: float


class Spline(NamedTuple):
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


@routine
def _monomials(u: float, v: float) -> tuple[float, ...]:
    """Powers of v come last in each degree: v is the direction in which a narrow patch is poor."""
    return 1.0, u, v, u * u, u * v, v * v, u * u * u, u * u * v, u * v * v, v * v * v


@routine
def _set_kernels(
    target: Floats, i: int, nodes: Floats, size: int, u: float, v: float, kernel: Kernel
) -> None:
    quintic = kernel.term_count == TERMS
    for j in range(size):
        square = (nodes[0, j] - u) ** 2 + (nodes[1, j] - v) ** 2
        target[i, j] = sqrt(square) * (square * (-square if quintic else 1.0) - kernel.roughness)


@routine
def _reflect(values: Floats, i: int, reflections: Floats, k: int, size: int) -> None:
    add_row(values, i, -inner(values, i, reflections, k, size), reflections, k, size)


@routine
def factorise(spline: Spline, size: int, kernel: Kernel) -> int:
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
        _set_kernels(matrix, i, spline.nodes, size, u, v, kernel)
        for term, value in enumerate(_monomials(u, v)):
            terms[term, i] = value
    for term in range(kernel.term_count):
        for i in range(size):
            reflections[rank, i] = terms[term, i] if i >= rank else 0.0
        rest = sqrt(inner(reflections, rank, reflections, rank, size))
        if not rest > _LEAST_TERM * sqrt(inner(terms, term, terms, term, size)):
            continue
        scale = 1 / sqrt(rest * (rest + abs(reflections[rank, rank])))
        reflections[rank, rank] += rest if reflections[rank, rank] > 0 else -rest
        for i in range(size):
            reflections[rank, i] *= scale
        for later in range(term, kernel.term_count):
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
def weights_at(spline: Spline, size: int, rank: int, u: float, v: float, kernel: Kernel) -> float:
    """Leave the weights in the first row of `spline.vectors`; return their absolute sum."""
    work, first, known, rest = spline.vectors, wide(0), wide(1), wide(2)
    _set_kernels(work, first, spline.nodes, size, u, v, kernel)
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
def fit_surface(spline: Spline, size: int, rank: int, axis: int) -> None:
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
    for term in range(TERMS):
        surface[3 + axis, term] = 0.0
    for k in range(rank - 1, -1, -1):
        term = spline.kept[k]
        value = (work[0, k] - inner(spline.matrix, k, surface, axis, size)) / spline.terms[term, k]
        surface[3 + axis, term] = value
        add_row(work, wide(0), -value, spline.terms, term, k)
    for k in range(rank - 1, -1, -1):
        _reflect(surface, axis, spline.reflections, k, size)


@routine
def surface_at(
    spline: Spline, size: int, u: float, v: float, roughness: float
) -> tuple[Vector, Vector, Vector]:
    """The point of the interpolated surface, and its derivatives by u and v."""
    surface = spline.surface
    point = by_u = by_v = (0.0, 0.0, 0.0)
    for j in range(size):
        du, dv = u - spline.nodes[0, j], v - spline.nodes[1, j]
        square = du * du + dv * dv
        radius, coefficients = sqrt(square), (surface[0, j], surface[1, j], surface[2, j])
        point = along(point, -radius * (square * square + roughness), coefficients)
        slope = -5 * radius * square - roughness / (radius + 1e-300)
        by_u, by_v = along(by_u, slope * du, coefficients), along(by_v, slope * dv, coefficients)
    values = _monomials(u, v)
    slopes_u = (0.0, 1.0, 0.0, 2 * u, v, 0.0, 3 * u * u, 2 * u * v, v * v, 0.0)
    slopes_v = (0.0, 0.0, 1.0, 0.0, u, 2 * v, 0.0, u * u, 2 * u * v, 3 * v * v)
    for term in range(TERMS):
        coefficients = (surface[3, term], surface[4, term], surface[5, term])
        point = along(point, values[term], coefficients)
        by_u, by_v = (
            along(by_u, slopes_u[term], coefficients),
            along(by_v, slopes_v[term], coefficients),
        )
    return point, by_u, by_v
