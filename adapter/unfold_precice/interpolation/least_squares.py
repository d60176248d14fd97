"""The paper's fit: p = a u^2 + b v^2 + c u v + d u + e v + f to the l nearest nodes."""

from math import atan2, cos, sin, sqrt

import numpy as np

from ..arrays import Floats, Indices
from ..compiled import kernel, routine
from ..linear import add_row, cholesky, gram, inner, solve
from ..quality import FALLBACKS
from ..threads import in_parallel
from ..unfolding.embedding import Stencils
from .polyharmonic import MOST_AMPLIFICATION

_TERMS = 6  # 1, u, v and then the three quadratic ones
# Ridges on the quadratic terms, tried in turn. They serve nodes that lie on two lines, which show
# no curvature across them; the fit is then exact for linear fields only.
_RIDGES = (0.0, 1e-2, 1.0)
_FULL, _LINEAR, _UNSAFE = map(FALLBACKS.index, ("none", "linear", "barycentric"))


def least_squares_weights(stencils: Stencils, fit_nodes: int) -> tuple[Floats, Indices]:
    """Weights (t, k) and fall-back levels (t,), in the order of `stencils.targets`.

    A row is zero where not even a linear fit is safe.
    """
    weights = np.zeros((len(stencils.targets), stencils.nodes.shape[1]))
    levels = np.full(len(stencils.targets), _UNSAFE, np.int8)
    in_parallel(_interpolate, len(stencils.nodes), stencils, fit_nodes, weights, levels)
    return weights, levels


@routine
def _nearest(
    places: Floats, size: int, u: float, v: float, order: Indices, squares: Floats
) -> None:
    """Sort the first `size` places by their distance from (u, v); they are nearly sorted."""
    for node in range(size):
        square, rank = (places[node, 0] - u) ** 2 + (places[node, 1] - v) ** 2, node
        while rank > 0 and squares[rank - 1] > square:
            order[rank], squares[rank] = order[rank - 1], squares[rank - 1]
            rank -= 1
        order[rank], squares[rank] = node, square


@routine
def _set_terms(terms: Floats, count: int, reach: float) -> None:
    """From u and v in rows 1 and 2, of `count` nodes and then the target, fill all six rows.

    The coordinates are whitened first, which leaves a quadratic a quadratic.
    """
    ones, u, v = np.int64(0), np.int64(1), np.int64(2)
    for i in range(count + 1):
        terms[0, i] = 1.0
    for axis in (u, v):
        add_row(
            terms, axis, -inner(terms, axis, terms, ones, count) / count, terms, ones, count + 1
        )
    uu, vv = inner(terms, u, terms, u, count), inner(terms, v, terms, v, count)
    angle = atan2(2 * inner(terms, u, terms, v, count), uu - vv) / 2
    c, s = cos(angle), sin(angle)
    for i in range(count + 1):
        terms[1, i], terms[2, i] = (
            c * terms[1, i] + s * terms[2, i],
            c * terms[2, i] - s * terms[1, i],
        )
    for axis in (u, v):
        spread = max(sqrt(inner(terms, axis, terms, axis, count) / count), 1e-5 * reach, 1e-300)
        for i in range(count + 1):
            terms[axis, i] /= spread
    for i in range(count + 1):
        terms[3, i], terms[4, i] = terms[1, i] ** 2, terms[2, i] ** 2
        terms[5, i] = terms[1, i] * terms[2, i]


@routine
def _fit(terms: Floats, count: int, ridge: float, normal: Floats, work: Floats) -> bool:
    """Leave the target's weights in row 1 of `work`, and return whether they are safe."""
    size, coefficients, weights = np.int64(_TERMS), np.int64(0), np.int64(1)
    gram(normal, terms, terms, size, count)
    for term in range(size):
        normal[term, term] += 1e-13 + (ridge if term >= 3 else 0.0)
        work[0, term] = terms[term, count]
    cholesky(normal, size, 1e-12)
    solve(normal, size, work, coefficients)
    amplification, missed = 0.0, 0.0
    for i in range(count):
        work[1, i] = 0.0
        for term in range(size):
            work[1, i] += work[0, term] * terms[term, i]
        amplification += abs(work[1, i])
    for term in range(3 if ridge else size):
        missed += abs(inner(work, weights, terms, term, count) - terms[term, count])
    return amplification <= MOST_AMPLIFICATION and missed < 1e-9


@kernel
def _interpolate(
    start: int, stop: int, stencils: Stencils, fit_nodes: int, weights: Floats, levels: Indices
) -> None:
    width = max(stencils.nodes.shape[1] + 1, _TERMS)
    terms, normal, work = (
        np.empty((_TERMS, width)),
        np.empty((_TERMS, _TERMS)),
        np.empty((2, width)),
    )
    order, squares = np.empty(width, np.int64), np.empty(width)
    for stencil in range(start, stop):
        places, size = stencils.coordinates[stencil], np.int64(stencils.sizes[stencil])
        count = min(int(size), fit_nodes)
        for slot in range(stencils.starts[stencil], stencils.starts[stencil + 1] if size else 0):
            u, v = stencils.target_coordinates[slot, 0], stencils.target_coordinates[slot, 1]
            _nearest(places, size, u, v, order, squares)
            for i in range(count):
                terms[1, i], terms[2, i] = places[order[i], 0] - u, places[order[i], 1] - v
            terms[1, count] = terms[2, count] = 0.0
            _set_terms(terms, count, sqrt(squares[count - 1]))
            for ridge in _RIDGES:
                if _fit(terms, count, ridge, normal, work):
                    levels[slot], total = _LINEAR if ridge else _FULL, work[1, :count].sum()
                    for i in range(count):
                        weights[slot, order[i]] = work[1, i] / total
                    break
