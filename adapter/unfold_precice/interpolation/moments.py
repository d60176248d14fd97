"""The smallest change of chart weights that makes them reproduce polynomials in space.

Linear fields become exact, so any rigid motion arrives and forces keep their moment. Quadratics
and cubics are fitted as far as is worth while for a smooth field.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Flags, Floats, Indices
from ..compiled import kernel, routine, wide
from ..linear import add_row, cholesky, forward, gram, inner, solve
from ..threads import in_parallel
from ..vectors import Vector, cross, distance, dot, minus, row, unit
from .rows import Rows

_TERMS = 20
_LINEAR = 4
_MOST_AMPLIFICATION = 8.0  # the sum of absolute weights, beyond which higher terms count for less
# How far a target may lie from the nodes, in their standard deviations, for scalar weights to
# reach it. Further along a normal, curvature would be read as strain; a rigid arm takes over.
_REACH, _REACH_BY_CURVATURE = 20.0, 0.3
_SMOOTHNESS = 30.0  # the length over which motion is taken to vary, in radii of a chart


class Groups(NamedTuple):
    """Rows that share a chart, and the nodes that they may all draw on."""

    row_starts: Indices
    node_starts: Indices
    nodes: Indices
    closeness: Floats  # of each of `nodes`, 0 off the chart's own face; `correct` grades the rest
    has_depth: Flags  # whether a group's nodes reach another wall of the body
    reach: Floats  # the longest gap of each group


class _Problem(NamedTuple):
    points: Floats
    areas: Floats
    goals: Floats
    facets: Indices  # the three nodes of each row's closest facet
    normals: Floats  # of each group
    starts: Indices
    columns: Indices
    weights: Floats
    layers: Indices
    nudges: Floats
    size: float
    is_curve: bool


class _Scratch(NamedTuple):
    terms: Floats
    weighted: Floats
    gram: Floats
    factor: Floats
    linear_factor: Floats
    row: Floats
    vectors: Floats
    slots: Indices


def empty_matrix(groups: Groups, column_count: int) -> csr_array:
    """Zeros, where each row has the nodes of its group."""
    shape = (len(groups.reach), column_count)
    pattern = csr_array((groups.closeness > 0, groups.nodes, groups.node_starts), shape=shape)
    pattern = pattern[np.repeat(np.arange(shape[0]), np.diff(groups.row_starts))]
    return csr_array((np.zeros(pattern.nnz), pattern.indices, pattern.indptr), shape=pattern.shape)


def correct(
    rows: Rows, groups: Groups, chosen: Indices, layers: Indices, nudges: Floats, result: csr_array
) -> None:
    """Write the rows of the `chosen` groups into `result`, which `empty_matrix` made.

    Before it is corrected, a row's weight on each near node is raised by `nudges[layer, node]`.
    """
    source, facets = rows.source, rows.facets[groups.row_starts[:-1]]
    problem = _Problem(
        source.points,
        source.areas,
        rows.points,
        source.facets[facets],
        source.facet_normals[facets],
        rows.matrix.indptr.astype(np.int64),
        rows.matrix.indices.astype(np.int32, copy=False),
        rows.matrix.data,
        layers,
        nudges,
        source.size,
        source.is_curve,
    )
    width, starts = np.diff(groups.node_starts).max(), result.indptr.astype(np.int64)

    def work(start: int, stop: int) -> None:
        terms, weighted = np.zeros((2, _TERMS, width))
        products, factor, linear_factor = np.zeros((3, _TERMS, _TERMS))
        scratch = _Scratch(
            terms,
            weighted,
            products,
            factor,
            linear_factor,
            np.zeros((1, width)),
            np.zeros((2, _TERMS)),
            np.empty(len(source.points), np.int32),
        )
        _correct_groups(chosen[start:stop], groups, problem, scratch, starts, result.data)

    in_parallel(work, len(chosen))


@routine
def _monomials(point: Vector) -> tuple[float, ...]:
    x, y, z = point
    low = (1.0, x, y, z, x * x, x * y, y * y, x * z, y * z, z * z)
    cubic = (x * x * x, x * x * y, x * y * y, y * y * y, x * x * z)
    return low + cubic + (x * y * z, y * y * z, x * z * z, y * z * z, z * z * z)


@routine
def _in_frame(offset: Vector, frame: tuple[Vector, Vector, Vector], radius: float) -> Vector:
    return (
        dot(offset, frame[0]) / radius,
        dot(offset, frame[1]) / radius,
        dot(offset, frame[2]) / radius,
    )


@routine
def _frame(problem: _Problem, group: int) -> tuple[Vector, Vector, Vector]:
    """Directions along the surface come first."""
    normal, facet = row(problem.normals, group), problem.facets[group]
    first = unit(minus(row(problem.points, facet[1]), row(problem.points, facet[0])))
    if dot(normal, normal) == 0:
        return (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
    second = unit(cross(normal, first))
    normal = cross(first, second)
    return (first, normal, second) if problem.is_curve else (first, second, normal)


@routine
def _misses(scratch: _Scratch, size: int, goal: Vector, count: int) -> None:
    """What the row lacks of each of the first `count` terms at `goal`."""
    values, first = _monomials(goal), wide(0)
    for term in range(count):
        scratch.vectors[0, term] = values[term] - inner(
            scratch.terms, term, scratch.row, first, size
        )


@routine
def _correct_row(
    scratch: _Scratch, size: int, goal: Vector, tangents: int, has_depth: bool, grain: float
) -> None:
    """`scratch.row` holds the chart's weights, and `scratch.vectors[1]` their linear moments."""
    first, linear = wide(0), wide(_LINEAR)
    vectors, factor = scratch.vectors, scratch.linear_factor
    vectors[0, 0] = 0.0
    for axis in range(3):
        vectors[0, axis + 1] = goal[axis] - vectors[1, axis + 1]
    forward(factor, linear, vectors, first)
    for term in range(1, _LINEAR):
        is_noise = abs(vectors[0, term]) < grain * factor[term, term]
        reach = _REACH if has_depth or term <= tangents or is_noise else _REACH_BY_CURVATURE
        if abs(vectors[0, term]) * sqrt(size) > reach or factor[term, term] == 0:
            vectors[0, term] = 0.0
        else:
            vectors[1, term] += vectors[0, term] / factor[term, term]
        vectors[1, term] += inner(factor, term, vectors, first, term)
    reached = (vectors[1, 1], vectors[1, 2], vectors[1, 3])
    _misses(scratch, size, reached, wide(_TERMS))
    solve(scratch.factor, wide(_TERMS), vectors, first)
    for term in range(_TERMS):
        add_row(scratch.row, first, vectors[0, term], scratch.weighted, term, size)
    _misses(scratch, size, reached, linear)  # once more for the terms that must be exact
    solve(factor, linear, vectors, first)
    for term in range(_LINEAR):
        add_row(scratch.row, first, vectors[0, term], scratch.terms, term, size)


@routine
def _factorise(scratch: _Scratch, smoothness: float) -> None:
    """A term of degree k is expected to be `smoothness` ** (4 - k) times what none explains."""
    for term in range(_TERMS):
        for other in range(term + 1):
            scratch.factor[term, other] = scratch.gram[term, other]
        if term >= _LINEAR:
            scratch.factor[term, term] += smoothness ** (-4.0 if term < 10 else -2.0)
    cholesky(scratch.factor, wide(_TERMS), 1e-14)


@kernel
def _correct_groups(
    chosen: Indices,
    groups: Groups,
    problem: _Problem,
    scratch: _Scratch,
    starts: Indices,
    result: Floats,
) -> None:
    points, first, linear = problem.points, wide(0), wide(_LINEAR)
    for group in chosen:
        offset, size = (
            groups.node_starts[group],
            groups.node_starts[group + 1] - groups.node_starts[group],
        )
        centre, frame = row(points, problem.facets[group, 0]), _frame(problem, group)
        squares, area, near_count = 0.0, 1e-300, 0
        for slot in range(size):
            if groups.closeness[offset + slot] > 0:
                squares += distance(row(points, groups.nodes[offset + slot]), centre) ** 2
                area, near_count = area + problem.areas[groups.nodes[offset + slot]], near_count + 1
        radius = max(sqrt(squares / near_count), groups.reach[group], 1e-100)
        for slot in range(size):
            node = groups.nodes[offset + slot]
            scratch.slots[node] = slot
            place = _in_frame(minus(row(points, node), centre), frame, radius)
            # A node takes changes in proportion to its area, which keeps loads smooth.
            share = max(problem.areas[node] * near_count / area, 1e-3)
            closeness = 1 / (1 + dot(place, place)) ** 2
            if groups.closeness[offset + slot] > 0:
                groups.closeness[offset + slot] = closeness
            trust = min(share, 10.0) * closeness
            for term, value in enumerate(_monomials(place)):
                scratch.terms[term, slot], scratch.weighted[term, slot] = value, trust * value
        gram(scratch.gram, scratch.terms, scratch.weighted, wide(_TERMS), size)
        gram(scratch.linear_factor, scratch.terms, scratch.terms, linear, size)
        for term in range(1, _LINEAR):  # a direction in which the nodes differ by rounding alone
            if scratch.gram[term, term] * radius**2 < (1e-13 * problem.size) ** 2 * size:
                scratch.gram[term, term] = scratch.linear_factor[term, term] = 0.0
        cholesky(scratch.linear_factor, linear, 1e-12)
        # Across a gap, fitting high terms closely takes weights that load the nodes unevenly.
        smoothness = min(_SMOOTHNESS, 3 + 0.15 * radius / (groups.reach[group] + 1e-300))
        while smoothness > 0:
            _factorise(scratch, smoothness)
            amplification = 0.0
            for index in range(groups.row_starts[group], groups.row_starts[group + 1]):
                for slot in range(size):
                    scratch.row[0, slot] = 0.0
                for entry in range(problem.starts[index], problem.starts[index + 1]):
                    scratch.row[0, scratch.slots[problem.columns[entry]]] += problem.weights[entry]
                for term in range(_LINEAR):
                    scratch.vectors[1, term] = inner(scratch.terms, term, scratch.row, first, size)
                for slot in range(size):
                    nudge = problem.nudges[problem.layers[index], groups.nodes[offset + slot]]
                    scratch.row[0, slot] += nudge * groups.closeness[offset + slot]
                goal = _in_frame(minus(row(problem.goals, index), centre), frame, radius)
                _correct_row(
                    scratch,
                    size,
                    goal,
                    2 - problem.is_curve,
                    groups.has_depth[group],
                    1e-6 * problem.size / radius,
                )
                total = 0.0
                for slot in range(size):
                    result[starts[index] + slot] = scratch.row[0, slot]
                    total += abs(scratch.row[0, slot])
                amplification = max(amplification, total)
            is_calm = amplification <= _MOST_AMPLIFICATION or smoothness < 0.3
            smoothness = 0.0 if is_calm else smoothness / 4
