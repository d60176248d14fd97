"""Where the nodes of one mesh lie on the other, on the right face."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from ..arrays import Flags, Floats, Indices
from ..vectors import lengths, products
from .cells import spans
from .merging import SAME
from .search import Location, closest, tree_of
from .surface import Surface

_AVERTED = -0.2  # product of normals, below which a facet belongs to the other face
_FACING = 0.3  # and above which it clearly does not
_SHARED = 1e-11  # of the body's size
# The share of a sheet that must be wetted twice for it to be a shell. On bare points a face that
# was not found in full looks like a piece of shell too.
_LEAST_SHELL = {True: 0.05, False: 0.35}


@dataclass(frozen=True)
class Placement:
    """One row for each given node of `target`, then one for the back of each two-sided node.

    nodes: (t,) the given node of each row. The first rows are in spatial order.
    location: on `source`.
    overruled: whether a closer facet was passed over, as belonging to the other face.
    behind: whether the row faces against its facet, as on the back of a shell.
    """

    source: Surface
    target: Surface
    nodes: Indices
    location: Location
    overruled: Flags
    behind: Flags

    @cached_property
    def points(self) -> Floats:
        return self.target.given_points[self.nodes]

    @cached_property
    def corners(self) -> Indices:
        """(t, 3) the source nodes of each row's facet."""
        return self.source.facets[self.location.facet]

    @property
    def front_count(self) -> int:
        return len(self.target.node_of)

    @cached_property
    def shared(self) -> Indices:
        """(t,) the source node at the very place of each row, or -1."""
        source, tolerance = self.source, _SHARED * self.source.size
        nearest = source.facets[self.location.facet, self.location.barycentric.argmax(axis=1)]
        shared = np.where(lengths(source.points[nearest] - self.points) <= tolerance, nearest, -1)
        if not source.has_cells and not source.used.all():
            lone = np.append(np.flatnonzero(~source.used), -1)
            found = KDTree(source.points[lone[:-1]]).query(
                self.points, distance_upper_bound=tolerance
            )
            shared = np.maximum(shared, lone[found[1]])
        return shared

    def interpolate(self, values: Floats) -> Floats:
        """Values at the source's nodes, at each row's closest point."""
        return np.einsum("tk,tk...->t...", self.location.barycentric, values[self.corners])

    def at_nodes(self, values: Floats) -> Floats:
        """Values of the rows, at the target's distinct nodes."""
        result = np.empty_like(values, shape=(len(self.target.points), *values.shape[1:]))
        count = self.front_count
        result[self.target.node_of[self.nodes[:count]]] = values[:count]
        return result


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
    return _with_back_faces(_placement(fluid, solid, solid_nodes, nearest), on_solid), on_solid


def face_by_labels(fluid: Surface, sides: Indices, solid: Surface) -> Surface:
    """Turn coincident sheets so that the one with the larger label faces as the shell does."""
    labels = np.empty(len(fluid.points), int)
    labels[fluid.node_of] = sides
    is_front = labels[fluid.facets[:, 0]] == sides.max()
    if is_front.all():
        return fluid
    centres = fluid.points[fluid.facets].mean(axis=1)
    apart = np.empty(len(centres))
    for own in (is_front, ~is_front):
        others = tree_of(fluid.points, fluid.facets[~own], fluid.facet_normals[~own])
        apart[own] = closest(others, centres[own]).gap
    coincide = _means(fluid.sheets, apart < 0.02 * fluid.facet_sizes) > 0.5
    facet = closest(solid.tree, centres).facet
    fronts = solid.facet_normals[facet] * np.where(solid.turned[facet] == is_front, -1, 1)[:, None]
    is_averted = _means(fluid.sheets, products(fronts, fluid.facet_normals)) < 0
    return fluid.turned_over((coincide & is_averted)[fluid.sheets])


def _means(groups: Indices, values: Floats) -> Floats:
    return np.bincount(groups, values) / np.maximum(np.bincount(groups), 1)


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
    better = closest(surface.tree, points[doubtful], facing, _FACING, reach)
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
    is_crease = (
        np.abs(products(surface.facet_normals[own], surface.facet_normals[beyond])) < _FACING
    )
    rims, own, beyond = rims[is_crease], own[is_crease], beyond[is_crease]
    sizes = [lengths(spans(surface.points, surface.facets[facets])) for facets in (own, beyond)]
    is_wall = (sizes[1] > 2 * sizes[0]) & (
        products(normals[rims], surface.facet_normals[beyond]) > _FACING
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


def _with_back_faces(on_fluid: Placement, on_solid: Placement) -> Placement:
    """Give a second row to each solid node that has fluid on both faces."""
    if not on_solid.behind.any():
        return on_fluid
    fluid, solid, points = on_fluid.source, on_fluid.target, on_fluid.points
    facing = products(
        on_solid.at_nodes(solid.facet_normals[on_solid.location.facet]), fluid.normals
    )
    feet = on_solid.at_nodes(on_solid.interpolate(solid.points))
    solid_sizes = on_solid.at_nodes(solid.facet_sizes[on_solid.location.facet])
    nodes = solid.node_of[on_fluid.nodes]
    twice, faces = np.ones(len(points), bool), []
    near = twice.copy()
    for sign in (1, -1):
        wets = (sign * facing > _FACING) & (on_solid.at_nodes(on_solid.behind) == (sign < 0))
        subset = np.flatnonzero(wets[fluid.facets].sum(axis=1) >= 2)
        if not len(subset):
            return on_fluid
        tree = tree_of(fluid.points, fluid.facets[subset], fluid.facet_normals[subset])
        reach = 2 * on_solid.location.gap.max() + 2 * fluid.facet_sizes[subset].max()
        found = closest(tree, points, reach=np.full(len(points), reach))
        facet = subset[found.facet]
        # The fluid there must in turn be carried by this part of the solid.
        carried = np.einsum("tk,tkd->td", found.barycentric, feet[fluid.facets[facet]])
        slack = fluid.facet_sizes[facet] + solid_sizes[fluid.facets[facet, 0]] + found.gap / 2
        near &= (found.facet >= 0) & (lengths(carried - points) < 2 * slack)
        twice &= near & (lengths(carried - points) < slack)
        aside = np.abs(products(carried - points, solid.normals[nodes]))
        twice &= aside < 0.5 * found.gap + 0.15 * slack
        faces.append(found._replace(facet=facet.astype(np.int32)))
    twice &= products(*(fluid.facet_normals[face.facet] for face in faces)) < 0
    facet_of_node = np.zeros(len(solid.points), int)
    facet_of_node[solid.facets] = np.arange(len(solid.facets))[:, None]
    sheets = solid.sheets[facet_of_node[nodes]]
    twice &= (_means(sheets, twice) > _LEAST_SHELL[solid.has_cells and fluid.has_cells])[
        sheets
    ] & solid.used[nodes]
    # A stray lid also lies behind much of a sheet, but has few nodes of its own.
    carriers, count = solid.sheets[on_solid.location.facet], solid.sheets.max() + 1
    behind = np.bincount(carriers, on_solid.behind, count) / np.maximum(
        np.bincount(carriers, minlength=count), 1
    )
    twice &= behind[sheets] > 0.1 * _means(sheets, twice)[sheets]
    # On a shell's rim the two faces meet, and no longer face apart.
    is_shell = np.bincount(nodes[twice], minlength=len(solid.points)) > 0
    is_shell[solid.facets[is_shell[solid.facets].any(axis=1)]] = True
    twice |= near & is_shell[nodes] & (_means(sheets, twice) > 0.5)[sheets]
    turned = solid.turned[facet_of_node[nodes]]  # the caller's cells say which face is the front
    columns = []
    for nearest, ahead, astern in zip(on_fluid.location, *faces, strict=True):
        ahead[turned], astern[turned] = astern[turned], ahead[turned]
        nearest[twice] = ahead[twice]
        columns.append(np.concatenate([nearest, astern[twice]]))
    return Placement(
        fluid,
        solid,
        np.append(on_fluid.nodes, on_fluid.nodes[twice]),
        Location(*columns),
        np.append(on_fluid.overruled & ~twice, np.zeros(twice.sum(), bool)),
        np.append(np.where(twice, turned, on_fluid.behind), ~turned[twice]),
    )
