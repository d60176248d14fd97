"""Which side of the fluid mesh the fluid is on, and so which way pressure pushes."""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..errors import InputError
from ..surface.cells import spans
from ..surface.search import closest
from ..surface.surface import Surface
from ..surface.topology import components, edge_nodes
from ..vectors import lengths, products, sums_at

_WRAPPING = 0.25  # a body's net area vector is less than this share of its area
_ROUND = 0.65  # 4π area / perimeter² of an opening: 0.79 for a square, 0.25 for an airfoil
_PINHOLE = 5e-4  # of the area


class _Bodies(NamedTuple):
    """For each facet: its body, its area, the sign that turns it outwards (0 on a flat body),
    and whether the body is closed or nearly so."""

    number: Indices
    areas: Floats
    outward: Floats
    wraps: Flags


def into_the_fluid(fluid: Surface, solid: Surface, two_sided: Flags, wetted: str | None) -> Floats:
    """±1 for each of the fluid's facets. `two_sided` flags those that wet a shell."""
    bodies = _bodies(fluid)
    if wetted in ("front", "back"):
        signs = _fronts(fluid, solid, bodies.areas) * (1 if wetted == "front" else -1)
    else:
        signs = bodies.outward * (-1 if wetted == "inside" else 1)
        if wetted is None:
            signs *= bodies.wraps & ~_is_duct(fluid, bodies)
        # The sheets on a shell already face away from it.
        signs[_majority(fluid.sheets, bodies.areas * (two_sided - 0.5)) > 0] = 1
    if wetted is None and not signs.all():
        material = _bodies(solid).outward * ~_has_border(solid)
        signs = np.where(signs, signs, _as_the_solid(fluid, solid, bodies.areas, material))
        signs = np.where((signs != 0) | bodies.wraps, signs, _fronts(fluid, solid, bodies.areas))
    if not signs.all():
        facet = np.flatnonzero(signs == 0)[0]
        advice = (
            'A tube may carry a flow or stand in one. State wetted="inside" or "outside"'
            if bodies.wraps[facet] and not wetted
            else 'Give either mesh its cells, and state wetted="front" or "back" of their normals'
        )
        place = ", ".join(f"{value:.4g}" for value in fluid.points[fluid.facets[facet, 0]])
        raise InputError(
            f"Cannot tell which side of the surface at ({place}) the pressure acts on. {advice} "
            "(--wetted), or give the faces' area_vectors."
        )
    return signs


def _bodies(surface: Surface) -> _Bodies:
    number = surface.bodies[surface.facets[:, 0]]
    areas = lengths(spans(surface.points, surface.facets))
    vectors = areas[:, None] * surface.facet_normals
    count, totals = number.max() + 1, np.bincount(number, areas)[number]
    centres = surface.points[surface.facets].mean(axis=1)
    centres -= sums_at(number, areas[:, None] * centres, count)[number] / totals[:, None]
    volumes = np.bincount(number, products(centres, vectors))[number]
    outward = np.sign(volumes) * (np.abs(volumes) > 1e-6 * totals * lengths(centres).max())
    wraps = lengths(sums_at(number, vectors, count))[number] < _WRAPPING * totals
    return _Bodies(number, areas, outward, wraps & (outward != 0))  # a baffle encloses nothing


def _has_border(surface: Surface) -> Flags:
    """Whether each facet's body has one."""
    return np.isin(surface.bodies[surface.facets[:, 0]], surface.bodies[surface.on_border])


def _is_duct(surface: Surface, bodies: _Bodies) -> Flags:
    """Whether each facet's body has two round openings or more."""
    if surface.is_curve or not surface.on_border.any():
        return np.zeros(len(surface.facets), bool)
    edges = np.flatnonzero(surface.twins < 0)
    starts, ends = edge_nodes(surface.facets, edges).reshape(2, -1)
    loops = components(len(surface.points), starts, ends)[starts]
    _, firsts, loops = np.unique(loops, return_index=True, return_inverse=True)
    a, b = (
        surface.points[nodes] - surface.points[starts[firsts[loops]]] for nodes in (starts, ends)
    )
    areas = lengths(sums_at(loops, np.cross(a, b), len(firsts))) / 2
    owners = bodies.number[edges[firsts] // 3]
    is_round = 4 * np.pi * areas > _ROUND * np.bincount(loops, lengths(b - a)) ** 2
    is_round &= areas > _PINHOLE * np.bincount(bodies.number, bodies.areas)[owners]
    return np.bincount(owners, is_round, bodies.number.max() + 1)[bodies.number] >= 2


def _fronts(fluid: Surface, solid: Surface, areas: Floats) -> Floats:
    """Towards most of the caller's cell normals on each sheet: the fluid's, else the solid's."""
    if fluid.has_cells:
        return _majority(fluid.sheets, np.where(fluid.turned, -areas, areas))
    return _as_the_solid(fluid, solid, areas, np.where(solid.turned, -1.0, 1.0) * solid.has_cells)


def _as_the_solid(fluid: Surface, solid: Surface, areas: Floats, signs: Floats) -> Floats:
    """The signs that make the fluid's sheets face as the solid's facets times `signs` do."""
    under = closest(solid.tree, fluid.points[fluid.facets].mean(axis=1)).facet
    votes = products(fluid.facet_normals, solid.facet_normals[under]) * signs[under]
    return _majority(fluid.sheets, areas * votes)


def _majority(sheets: Indices, votes: Floats) -> Floats:
    return np.sign(np.bincount(sheets, votes))[sheets]
