"""Charts of a blade, shortened along its span: the flow changes far faster along the chord."""

from math import sqrt

from ..arrays import Floats, Indices
from ..compiled import kernel, routine
from ..surface.blades import span_directions
from ..surface.search import Location
from ..surface.surface import Surface
from ..threads import in_parallel
from ..vectors import Vector, along, dot, minus, row
from .atlas import unfold_atlas
from .embedding import Stencils
from .patches import WIDE_NODES

_SHORTEST = 0.5
_ENOUGH_ASPECT = 4.0  # cells this long in the span have shortened their chart already
_LEAST_TANGENT = 0.8  # squared cosine between the span and a chart; a tip cap has less


def unfold_for_pressure(source: Surface, location: Location) -> Stencils:
    """On blades, the nodes above and below a target then fill the gaps along its chord."""
    directions = span_directions(source)
    if not directions.any():
        return unfold_atlas(source, location)
    stencils = unfold_atlas(source, location, WIDE_NODES)
    in_parallel(_shorten, len(stencils.nodes), source.points, source.bodies, directions, stencils)
    return stencils


@routine
def _tangents(points: Floats, stencils: Stencils, stencil: int) -> tuple[Vector, Vector]:
    """How the nodes move in space with u and with v, by least squares in a centred chart."""
    origin, uu, uv, vv = row(points, stencils.nodes[stencil, 0]), 0.0, 0.0, 0.0
    with_u = with_v = zero = (0.0, 0.0, 0.0)
    for node in range(stencils.sizes[stencil]):
        u, v = stencils.coordinates[stencil, node, 0], stencils.coordinates[stencil, node, 1]
        offset = minus(row(points, stencils.nodes[stencil, node]), origin)
        with_u, with_v = along(with_u, u, offset), along(with_v, v, offset)
        uu, uv, vv = uu + u * u, uv + u * v, vv + v * v
    scale = 1 / (uu * vv - uv * uv)
    return (
        along(along(zero, scale * vv, with_u), -scale * uv, with_v),
        along(along(zero, scale * uu, with_v), -scale * uv, with_u),
    )


@routine
def _squeeze(places: Floats, index: int, du: float, dv: float, factor: float) -> None:
    """Along the unit vector (du, dv), keeping the chart's radius."""
    change = (factor - 1) * (places[index, 0] * du + places[index, 1] * dv)
    scale = sqrt(2 / (1 + factor * factor))
    places[index, 0] = scale * (places[index, 0] + change * du)
    places[index, 1] = scale * (places[index, 1] + change * dv)


@kernel
def _shorten(
    start: int, stop: int, points: Floats, bodies: Indices, directions: Floats, stencils: Stencils
) -> None:
    for stencil in range(start, stop):
        span = row(directions, bodies[stencils.nodes[stencil, 0]])
        by_u, by_v = _tangents(points, stencils, stencil)
        uu, uv, vv = dot(by_u, by_u), dot(by_u, by_v), dot(by_v, by_v)
        on_u, on_v, determinant = dot(span, by_u), dot(span, by_v), uu * vv - uv * uv
        du, dv = (vv * on_u - uv * on_v) / determinant, (uu * on_v - uv * on_u) / determinant
        tangent, step = du * on_u + dv * on_v, sqrt(du * du + dv * dv)
        factor = max(tangent / step**2 / sqrt(determinant) / _ENOUGH_ASPECT, _SHORTEST)
        if not (tangent > _LEAST_TANGENT and factor < 1):
            continue
        for node in range(stencils.sizes[stencil]):
            _squeeze(stencils.coordinates[stencil], node, du / step, dv / step, factor)
        for slot in range(stencils.starts[stencil], stencils.starts[stencil + 1]):
            _squeeze(stencils.target_coordinates, slot, du / step, dv / step, factor)
