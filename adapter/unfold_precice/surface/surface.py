"""One mesh as oriented facets, ready to be searched and walked."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..errors import InputError
from ..vectors import directions, extent, lengths, principal_axes, sums_at
from .cells import are_segments, facets_of, longest_edges, spans
from .curves import extrusions, pair_numbers
from .merging import merge_nodes
from .ordering import in_tree_order
from .reconstruction import corner_areas, reconstruct
from .search import Tree, first_hits, tree_of
from .topology import (
    agreeing_flips,
    bodies_of,
    components,
    edge_nodes,
    joints,
    turned_over,
    twins_of,
)

_RAYS = 1000


@dataclass(frozen=True)
class Surface:
    """Distinct nodes and the facets between them, both in spatial order.

    given_points: (g, 3) the caller's nodes, in the fluid's frame; z is 0 in 2D.
    node_of: (g,) the distinct node that each of them is.
    points: (n, 3).
    facets: (m, 3) triangles, or segments (a, b, b), that face away from a thin body's inside.
    twins: (3m,) see `topology.twins_of`.
    areas: (n,) each node's share of the area, or of a curve's length.
    turned: (m,) where a facet faces against the caller's cell.
    """

    given_points: Floats
    node_of: Indices
    points: Floats
    facets: Indices
    twins: Indices
    areas: Floats
    turned: Flags
    has_cells: bool

    @cached_property
    def is_curve(self) -> bool:
        return are_segments(self.facets)

    @cached_property
    def given_of(self) -> Indices:
        """(n,) one of the caller's nodes for each distinct node."""
        given = np.empty(len(self.points), np.int32)
        given[self.node_of] = np.arange(len(self.node_of))
        return given

    @cached_property
    def size(self) -> float:
        return extent(self.points[self.used])

    @cached_property
    def rounding(self) -> float:
        """A distance that is no more than the rounding of the coordinates."""
        return max(1e-12 * self.size, 4e-15 * np.abs(self.points[self.facets[0, 0]]).max())

    @cached_property
    def plane_normal(self) -> Floats:
        """Of the plane that a curve lies in."""
        if np.ptp(self.points[:, 2]) == 0:
            return np.array([0.0, 0.0, 1.0])
        normal = principal_axes(self.points)[2]
        return normal * np.sign(normal[np.abs(normal).argmax()])

    @cached_property
    def facet_normals(self) -> Floats:
        vectors = spans(self.points, self.facets)
        return directions(np.cross(vectors, self.plane_normal) if self.is_curve else vectors)

    @cached_property
    def facet_sizes(self) -> Floats:
        return longest_edges(self.points, self.facets)

    @cached_property
    def normals(self) -> Floats:
        """(n, 3) the mean of the facets' normals: short on a sharp edge, 0 without facets."""
        return self.means_at_nodes(self.facet_normals)

    @cached_property
    def used(self) -> Flags:
        """The nodes that belong to a facet."""
        return np.bincount(self.facets.ravel(), minlength=len(self.points)) > 0

    @cached_property
    def on_border(self) -> Flags:
        border = edge_nodes(self.facets, np.flatnonzero(self.twins < 0))
        return np.bincount(border, minlength=len(self.points)) > 0

    @cached_property
    def sheets(self) -> Indices:
        """(m,) the same number for facets that are joined by their edges."""
        edges, _ = joints(self.facets, self.twins)
        return components(len(self.facets), edges // 3, self.twins[edges] // 3)

    @cached_property
    def bodies(self) -> Indices:
        return bodies_of(self.facets, len(self.points))

    @cached_property
    def tree(self) -> Tree:
        return tree_of(self.points, self.facets, self.facet_normals)

    @cached_property
    def section(self) -> "Section | None":
        """The curve that a strip one cell thick is the extrusion of."""
        if self.is_curve or not self.on_border.all():
            return None
        for pairs, depth in extrusions(self.points):
            ends = np.sort(pair_numbers(pairs)[self.facets], axis=1)
            if ((ends[:, 0] == ends[:, 1]) != (ends[:, 1] == ends[:, 2])).all():
                edges = np.unique(ends[:, ::2], axis=0)
                curve = surface_of(self.points[pairs].mean(axis=1), (edges,), None, 2)
                return Section(curve, pairs[np.argsort(curve.node_of)], depth)
        return None

    def means_at_nodes(self, vectors: Floats) -> Floats:
        """(n, 3) from the (m, 3) `vectors` of the facets about each node."""
        count, corners = len(self.points), self.facets[:, : 3 - self.is_curve]
        sums = sum(sums_at(corner, vectors, count) for corner in corners.T)
        return sums / np.maximum(np.bincount(corners.ravel(), minlength=count), 1)[:, None]

    def release_tree(self) -> None:
        """It is quick to make again, and large enough to matter to the peak of memory."""
        vars(self).pop("tree", None)

    def turned_over(self, flips: Flags) -> "Surface":
        if not flips.any():
            return self
        facets, twins = turned_over(self.facets, self.twins, flips)
        return replace(self, facets=facets, twins=twins, turned=self.turned ^ flips)


@dataclass(frozen=True)
class Section:
    """Node i of `curve` lies midway between the strip's nodes `pairs[i]`, `depth` apart."""

    curve: Surface
    pairs: Indices
    depth: Floats

    @property
    def axis(self) -> Floats:
        return directions(self.depth)


def surface_of(
    given: Floats, cells: tuple[Indices, ...], sides: Indices | None, dimension: int
) -> Surface:
    """`given` is (g, 3); the other arguments are as in a `Mesh`."""
    if cells:
        facets, shares = facets_of(given, cells, dimension)
        points, node_of = merge_nodes(given, facets, sides)
        facets, shares = _without_collapsed(node_of[facets], shares)
        areas = np.bincount(facets.ravel(), shares.ravel(), len(points))
        return _oriented(_on_facets(given, node_of, points, facets, areas))
    points, node_of = merge_nodes(given, None, sides)
    facets, is_oriented = _reconstruct_sides(points, node_of, sides, dimension)
    surface = _on_facets(given, node_of, points, facets, None)
    surface = surface if is_oriented else _oriented(surface)
    # Nothing orients a lone flat sheet, so it faces along its normal's largest component.
    mean = surface.facet_normals.mean(axis=0)
    if mean @ mean > 0.99 and mean[np.abs(mean).argmax()] < 0:
        facets = surface.turned_over(np.ones(len(facets), bool)).facets
        return _on_facets(given, node_of, points, facets, None)
    return (
        replace(surface, turned=np.zeros_like(surface.turned)) if surface.turned.any() else surface
    )


def _on_facets(
    given: Floats, node_of: Indices, points: Floats, facets: Indices, cell_areas: Floats | None
) -> Surface:
    facets = _in_standard_form(facets)
    facets = facets[in_tree_order(points, facets)]
    twins, areas = twins_of(points, facets), cell_areas
    if areas is None:
        shares = corner_areas(points, facets, twins)
        areas = np.bincount(facets.ravel(), shares.ravel(), len(points))
    turned = np.zeros(len(facets), bool)
    return Surface(given, node_of, points, facets, twins, areas, turned, cell_areas is not None)


def _oriented(surface: Surface) -> Surface:
    sizes = lengths(spans(surface.points, surface.facets))
    surface = surface.turned_over(agreeing_flips(surface.facets, surface.twins, sizes))
    return surface.turned_over(_face_inwards(surface))


def _in_standard_form(facets: Indices) -> Indices:
    """Sorted, each from its lowest node: the order in which they came then changes nothing."""
    if not are_segments(facets):
        turns = (facets.argmin(axis=1)[:, None] + np.arange(3)) % 3
        facets = np.take_along_axis(facets, turns, axis=1)
    order = np.argsort(facets[:, 0].astype(np.int64) << 32 | facets[:, 1])
    return facets[order].astype(np.int32)


def _without_collapsed(facets: Indices, shares: Floats) -> tuple[Indices, Floats]:
    """Drop facets whose corners coincide, and repeats of a facet."""
    distinct = (facets != np.roll(facets, 1, axis=1)).sum(axis=1)
    whole = np.flatnonzero(distinct == (2 if are_segments(facets) else 3))
    if not len(whole):
        raise InputError("Every cell has collapsed to a point or a line. Check the connectivity.")
    ordered = np.sort(facets[whole], axis=1).astype(np.int64)
    # Two facets on the same nodes are a repeat, unless they are the two faces of a baffle.
    winding = (facets[whole] < np.roll(facets[whole], 1, axis=1)).sum(axis=1)
    keys = np.column_stack([ordered[:, 0] << 32 | ordered[:, 1], 4 * ordered[:, 2] + winding])
    order = np.lexsort(keys.T)
    first = whole[order[np.append(True, np.diff(keys[order], axis=0).any(axis=1))]]
    return facets[first], shares[first]


def _reconstruct_sides(
    points: Floats, node_of: Indices, sides: Indices | None, dimension: int
) -> tuple[Indices, bool]:
    if sides is None:
        return reconstruct(points, dimension)
    groups = [np.unique(node_of[sides == label]) for label in np.unique(sides)]
    parts = [reconstruct(points[nodes], dimension) for nodes in groups]
    facets = np.vstack([nodes[part] for nodes, (part, _) in zip(groups, parts, strict=True)])
    return facets, all(oriented for _, oriented in parts)


def _face_inwards(surface: Surface) -> Flags:
    """The facets of sheets that have clearly less room in front than behind."""
    sheets, count = surface.sheets, len(surface.facets)
    firsts = np.unique(sheets, return_index=True)[1]
    sample = np.union1d(firsts, np.arange(0, count, count // _RAYS + 1))
    front, back = (
        first_hits(surface.tree, sample, sign * surface.facet_normals[sample], surface.is_curve)[1]
        for sign in (1, -1)
    )
    width = lengths(spans(surface.points, surface.facets[sample])) ** (
        1 if surface.is_curve else 0.5
    )
    apart = np.minimum(front, back) > 0.02 * width  # a coincident sheet says nothing about room
    front, back = (
        np.where(apart, np.minimum(room, 10 * surface.size or 1), 1) for room in (front, back)
    )
    votes = np.bincount(sheets[sample], np.log(front / back)) / np.bincount(sheets[sample])
    return (votes < -0.3)[sheets]
