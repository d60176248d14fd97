"""Where the nodes of one mesh lie on the other, on the right face."""

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..vectors import lengths, products
from .cells import spans
from .merging import SAME
from .placement import Placement
from .search import Location, closest
from .shells import FACING, with_back_faces
from .surface import Surface

_AVERTED = -0.2  # product of normals, below which a facet belongs to the other face


def locate(surface: Surface, points: Floats, normals: Floats) -> Location:
    """The closest point of `surface` on the face that `normals` belong to."""
    return _on_own_face(surface, points, normals, closest(surface.tree, points))[0]


def match(fluid: Surface, solid: Surface) -> tuple[Placement, Placement]:
    """The solid's nodes on the fluid, and the fluid's on the solid, once both face alike."""
    fluid_nodes, solid_nodes = (np.argsort(one.node_of, kind="stable") for one in (fluid, solid))
    nearest = closest(solid.tree, fluid.given_points[fluid_nodes])
    flips = _against_the_fluid(fluid, fluid.node_of[fluid_nodes], solid, nearest)
    if flips.any():
        solid = solid.turned_over(flips)
        nearest = closest(solid.tree, fluid.given_points[fluid_nodes])
    on_solid = _placement(solid, fluid, fluid_nodes, nearest)
    nearest = closest(fluid.tree, solid.given_points[solid_nodes])
    return with_back_faces(_placement(fluid, solid, solid_nodes, nearest), on_solid), on_solid


def _against_the_fluid(fluid: Surface, nodes: Indices, solid: Surface, nearest: Location) -> Flags:
    """The solid's sheets that most of the nearby fluid faces against. A shell's vote is a tie."""
    votes = products(fluid.normals[nodes], solid.facet_normals[nearest.facet]) * fluid.areas[nodes]
    sheets, count = solid.sheets[nearest.facet], solid.sheets.max() + 1
    balance, cast = np.bincount(sheets, votes, count), np.bincount(sheets, np.abs(votes), count)
    return (balance < -0.6 * cast)[solid.sheets]


def _on_own_face(
    surface: Surface, points: Floats, normals: Floats, nearest: Location
) -> tuple[Location, Flags, Flags]:
    """Amend `nearest` where it is on the other face. Also return where it was, and still is."""
    averted = products(normals, surface.facet_normals[nearest.facet]) < _AVERTED
    doubtful = np.flatnonzero(averted)
    gap = nearest.gap[doubtful]
    reach = 3 * gap + surface.facet_sizes[nearest.facet[doubtful]]
    is_node = (gap <= SAME * surface.size) & (nearest.barycentric[doubtful].max(axis=1) > 0.999)
    reach[is_node] = 2 * SAME * surface.size  # only a coincident sheet can beat a shared node
    facing = normals[doubtful] / lengths(normals[doubtful])[:, None]
    better = closest(surface.tree, points[doubtful], facing, FACING, reach)
    overruled = np.zeros(len(points), bool)
    overruled[doubtful] = better.facet >= 0
    _take_found(nearest, doubtful, better)
    _prefer_walls(surface, points, normals, nearest)
    return nearest, overruled, averted & ~overruled


def _prefer_walls(surface: Surface, points: Floats, normals: Floats, found: Location) -> None:
    """A node on the rim of a narrow cap belongs to the wall, whose values change more slowly."""
    if surface.is_curve:
        return
    edges = 3 * found.facet + (found.barycentric.argmin(axis=1) + 1) % 3
    rims = np.flatnonzero((found.barycentric.min(axis=1) < 0.3) & (surface.twins[edges] >= 0))
    own, beyond = found.facet[rims], surface.twins[edges[rims]] // 3
    is_crease = np.abs(products(surface.facet_normals[own], surface.facet_normals[beyond])) < FACING
    rims, own, beyond = rims[is_crease], own[is_crease], beyond[is_crease]
    sizes = [lengths(spans(surface.points, surface.facets[facets])) for facets in (own, beyond)]
    is_wall = (sizes[1] > 2 * sizes[0]) & (
        products(normals[rims], surface.facet_normals[beyond]) > FACING
    )
    rims, facing = rims[is_wall], surface.facet_normals[beyond[is_wall]]
    reach = 2 * found.gap[rims] + surface.facet_sizes[own[is_wall]]
    _take_found(found, rims, closest(surface.tree, points[rims], facing, 0.8, reach))


def _take_found(location: Location, rows: Indices, found: Location) -> None:
    for old, new in zip(location, found, strict=True):
        old[rows[found.facet >= 0]] = new[found.facet >= 0]


def _placement(source: Surface, target: Surface, nodes: Indices, nearest: Location) -> Placement:
    normals = target.normals[target.node_of[nodes]]
    found = _on_own_face(source, target.given_points[nodes], normals, nearest)
    return Placement(source, target, nodes, *found)
