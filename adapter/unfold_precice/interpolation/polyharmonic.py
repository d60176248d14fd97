"""The default weights: a polyharmonic spline plus a polynomial, in the chart's coordinates."""

import numpy as np

from ..arrays import Floats, Indices
from ..compiled import kernel, routine, wide
from ..quality import FALLBACKS
from ..surface.placement import Placement
from ..threads import in_parallel
from ..unfolding.embedding import Stencils
from ..vectors import Vector, dot, minus, row
from .ringing import damp_ringing
from .spline import TERMS, Kernel, Spline, factorise, fit_surface, surface_at, weights_at

MOST_AMPLIFICATION = 5.0  # the sum of a row's absolute weights
_SMOOTHEST = 0.005
# Tried in turn: most nodes, polynomial terms, roughness, and sum of absolute weights. The first
# sum is lower because the smoothest spline rings far from a jump where the cells are graded.
_ATTEMPTS = (
    (10**6, 10, _SMOOTHEST, 4.2),
    (10**6, 10, 0.03, 4.2),
    (10**6, 10, 0.2, 4.2),
    (16, 6, _SMOOTHEST, MOST_AMPLIFICATION),
    (9, 3, 0.1, MOST_AMPLIFICATION),
)
_BARYCENTRIC = FALLBACKS.index("barycentric")
_UNSET = -1
_MOST_MOVE = 0.8  # from the closest point of the facets, in a chart of radius 1


def spline_weights(
    placement: Placement, stencils: Stencils, goals: Floats
) -> tuple[Floats, Indices]:
    """The default: `polyharmonic_weights` at the `goals` of the placement's rows, made safe."""
    weights, levels = polyharmonic_weights(stencils, placement.source.points, goals)
    damp_ringing(placement, stencils, weights, levels)
    return weights, levels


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
    levels = np.where(is_empty, _BARYCENTRIC, _UNSET).astype(np.int8)
    size = max(width, TERMS)

    def interpolate(start: int, stop: int) -> None:
        nodes, terms, reflections, matrix, factor, vectors, surface = np.zeros((7, size, size))
        kept = np.zeros(TERMS, np.int64)
        spline = Spline(nodes, terms, kept, reflections, matrix, factor, vectors, surface)
        _interpolate(start, stop, stencils, source, target, spline, weights, levels)

    in_parallel(interpolate, len(stencils.nodes))
    levels[levels == _UNSET] = _BARYCENTRIC
    return weights, levels


@routine
def _level_of(kept: Indices, rank: int) -> int:
    """The fall-back that a spline amounts to, if its nodes determine only some terms."""
    is_curve = rank < 3 or kept[2] != 2
    return 2 - (rank >= (3 if is_curve else 6)) - (rank >= (4 if is_curve else TERMS))


@routine
def _closest_point(
    spline: Spline, size: int, goal: Vector, u: float, v: float
) -> tuple[float, float]:
    """Damped Gauss-Newton steps from (u, v), each of which must come closer."""
    start_u, start_v, least, du, dv = u, v, np.inf, 0.0, 0.0
    for _ in range(8):
        point, by_u, by_v = surface_at(spline, size, u + du, v + dv, _SMOOTHEST)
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
    spline: Spline,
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
        for attempt, (most_nodes, term_count, roughness, most_sum) in enumerate(_ATTEMPTS):
            shape = Kernel(term_count, roughness)
            size, pending = min(wide(stencils.sizes[stencil]), most_nodes), False
            rank = factorise(spline, size, shape)
            for axis in range(3 if attempt == 0 else 0):
                fit_surface(spline, size, rank, axis)
            for slot in range(stencils.starts[stencil], stencils.starts[stencil + 1]):
                if levels[slot] != _UNSET:
                    continue
                u, v = places[slot, 0], places[slot, 1]
                if attempt == 0:
                    goal = minus(row(target, stencils.targets[slot]), centre)
                    places[slot, 0], places[slot, 1] = u, v = _closest_point(
                        spline, size, goal, u, v
                    )
                if weights_at(spline, size, rank, u, v, shape) <= most_sum:
                    levels[slot] = _level_of(spline.kept, rank)
                    for node in range(size):
                        weights[slot, node] = spline.vectors[0, node]
                else:
                    pending = True
            if not pending:
                break
