"""Grow a round patch of facets about a node, laying each facet flat beside the last."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from ..compiled import routine, wide
from ..surface.topology import following
from ..vectors import cross, distance, dot, minus, row

PATCH_NODES = 24
CURVE_NODES = 8
WIDE_NODES = 40  # for the pressure on a blade, whose shocks and peaks are a few cells wide
MOST_FACETS = 3 * WIDE_NODES
MOST_IN_FAN = 12


class Facets(NamedTuple):
    """The arrays of a `Surface` that a patch grows on."""

    points: Floats
    nodes: Indices  # at each corner
    twins: Indices
    normals: Floats
    cosines: Floats  # between the facets at each edge; -1 where a patch must stop


class Patch(NamedTuple):
    """Scratch space for one patch. Its nodes are numbered from 0 in the order of growth."""

    nodes: Indices
    flat: Floats  # (2, nodes)
    facets: Indices  # three nodes and the surface's facet
    hinges: Indices  # the four nodes of two facets that share an edge
    dependencies: Floats  # the weights by which those four sum to nothing when laid flat
    offers: Indices  # the corner beyond an open edge, the edge's nodes, and the one behind it
    offer_places: Floats  # where the node beyond would lie, then the hinge's weights


def empty_patch() -> Patch:
    return Patch(
        np.zeros(WIDE_NODES, np.int64),
        np.zeros((2, WIDE_NODES)),
        np.zeros((MOST_FACETS, 4), np.int64),
        np.zeros((3 * MOST_FACETS, 4), np.int64),
        np.zeros((3 * MOST_FACETS, 4)),
        np.zeros((3 * MOST_FACETS, 5), np.int64),
        np.zeros((3 * MOST_FACETS, 6)),
    )


@routine
def crossing(surface: Facets, edge: int, least_cosine: float) -> int:
    """The twin of an edge, or -1 at a border or a crease."""
    return surface.twins[edge] if surface.cosines[edge] > least_cosine else -1


@routine
def position(nodes: Indices, count: int, node: int) -> int:
    found = -1
    for index in range(count):
        found = max(found, index if nodes[index] == node else -1)
    return found


@routine
def _beside(points: Floats, a: int, b: int, node: int) -> tuple[float, float]:
    """How far `node` lies along the edge from a to b and off it, in lengths of that edge."""
    edge, arm = minus(row(points, b), row(points, a)), minus(row(points, node), row(points, a))
    normal, square = cross(edge, arm), dot(edge, edge)
    return dot(edge, arm) / square, sqrt(dot(normal, normal)) / square


@routine
def _offer(
    surface: Facets, patch: Patch, slot: int, twin: int, a: int, b: int, behind: int
) -> None:
    """Lay the facet of `twin` flat to the left of the edge from a to b."""
    beyond = wide(surface.nodes[following(following(twin))])
    along, off = _beside(surface.points, patch.nodes[a], patch.nodes[b], beyond)
    along_behind, off_behind = _beside(
        surface.points, patch.nodes[a], patch.nodes[b], patch.nodes[behind]
    )
    du, dv = patch.flat[0, b] - patch.flat[0, a], patch.flat[1, b] - patch.flat[1, a]
    offers, places = patch.offers, patch.offer_places
    offers[slot, 0], offers[slot, 1], offers[slot, 2], offers[slot, 3] = a, b, behind, beyond
    offers[slot, 4] = twin
    crossing_point = off * along_behind + off_behind * along
    places[slot, 0], places[slot, 1] = crossing_point - off - off_behind, -crossing_point
    places[slot, 2], places[slot, 3] = off, off_behind
    places[slot, 4] = patch.flat[0, a] + along * du - off * dv
    places[slot, 5] = patch.flat[1, a] + along * dv + off * du


@routine
def edge_moments(flat: Floats, a: int, b: int, c: int) -> tuple[float, float, float]:
    """The sums of uu, uv and vv over a facet's edges."""
    uu = uv = vv = 0.0
    for _ in range(3):
        du, dv = flat[0, b] - flat[0, a], flat[1, b] - flat[1, a]
        uu, uv, vv = uu + du * du, uv + du * dv, vv + dv * dv
        a, b, c = b, c, a
    return uu, uv, vv


@routine
def grow_patch(
    surface: Facets,
    patch: Patch,
    seed: int,
    centre: tuple[float, float],
    least_cosine: float,
    most_nodes: int,
) -> tuple[int, int, int]:
    """Grow from corner `seed`; return the numbers of nodes, facets and hinges.

    `centre` is the barycentric weight of the facet's next two corners in the patch's middle.
    The next node is the nearest in units of the edges so far, so stretched cells give a stretched
    patch with as many rows as columns.
    """
    nodes, flat, offers, places = patch.nodes, patch.flat, patch.offers, patch.offer_places
    nodes[0], nodes[1] = surface.nodes[seed], surface.nodes[following(seed)]
    nodes[2] = surface.nodes[following(following(seed))]
    length = distance(row(surface.points, nodes[0]), row(surface.points, nodes[1]))
    along, off = _beside(surface.points, nodes[0], nodes[1], nodes[2])
    flat[0, 0] = flat[1, 0] = flat[1, 1] = 0.0
    flat[0, 1], flat[0, 2], flat[1, 2] = length, along * length, off * length
    for axis in range(2):
        origin = centre[0] * flat[axis, 1] + centre[1] * flat[axis, 2]
        for node in range(3):
            flat[axis, node] -= origin
    size, facet_count, hinge_count, offer_count = wide(3), 0, 0, wide(0)
    a, b, c, edge = wide(0), wide(1), wide(2), seed
    uu = uv = vv = 0.0
    while True:
        patch.facets[facet_count, 0], patch.facets[facet_count, 1] = a, b
        patch.facets[facet_count, 2], patch.facets[facet_count, 3] = c, edge // 3
        facet_count += 1
        moments = edge_moments(flat, a, b, c)
        uu, uv, vv = uu + moments[0], uv + moments[1], vv + moments[2]
        for turn in range(3):
            twin = crossing(surface, edge, least_cosine) if turn or facet_count == 1 else -1
            if twin >= 0:
                _offer(surface, patch, offer_count, twin, b, a, c)
                offer_count += 1
            a, b, c, edge = b, c, a, following(edge)
        is_new = False
        while not is_new:
            if offer_count == 0 or size == most_nodes or facet_count == MOST_FACETS:
                return size, facet_count, hinge_count
            best, least = 0, np.inf
            for slot in range(offer_count):
                u, v = places[slot, 4], places[slot, 5]
                square = vv * u * u - 2 * uv * u * v + uu * v * v
                if min(offers[slot, 0], offers[slot, 1]) == 0 and facet_count <= MOST_IN_FAN:
                    square = -1.0
                if square < least - 1e-6 * abs(square):  # a tie on a regular grid goes to the first
                    best, least = slot, square
            a, b, edge = offers[best, 0], offers[best, 1], offers[best, 4]
            c = position(nodes, size, offers[best, 3])
            is_new = joins = True
            if c < 0:
                c, size = size, size + 1
                nodes[c], flat[0, c], flat[1, c] = offers[best, 3], places[best, 4], places[best, 5]
            else:
                # A known node that lies elsewhere was reached the other way round a tube or a tip.
                u, v = places[best, 4] - flat[0, c], places[best, 5] - flat[1, c]
                miss = (vv * u * u - 2 * uv * u * v + uu * v * v) * facet_count
                is_new = joins = miss <= uu * vv - uv * uv
                for known in range(facet_count):
                    is_new &= patch.facets[known, 3] != edge // 3
            if joins:
                for column in range(4):
                    patch.hinges[hinge_count, column] = offers[best, column]
                    patch.dependencies[hinge_count, column] = places[best, column]
                patch.hinges[hinge_count, 3] = c
                hinge_count += 1
            offer_count -= 1
            for column in range(5):
                offers[best, column] = offers[offer_count, column]
            for column in range(6):
                places[best, column] = places[offer_count, column]


@routine
def grow_arc(surface: Facets, patch: Patch, seed: int, least_cosine: float) -> tuple[int, int, int]:
    """The same on a curve, where lying flat is exact: the coordinate is the arc length."""
    nodes, flat = patch.nodes, patch.flat
    nodes[0], flat[0, 0], flat[1, 0] = surface.nodes[seed], 0.0, 0.0
    size = wide(1)
    # Each arm is the corner by which it enters its next segment, and the node it has reached.
    entry, tip, other_entry, other_tip = seed, 0, crossing(surface, seed, least_cosine), 0
    while size < CURVE_NODES and max(entry, other_entry) >= 0:
        if entry >= 0:
            exit_corner = entry + 1 - 2 * (entry % 3)
            node = wide(surface.nodes[exit_corner])
            if position(nodes, size, node) >= 0:
                break
            step = distance(row(surface.points, node), row(surface.points, nodes[tip]))
            nodes[size], flat[1, size] = node, 0.0
            flat[0, size] = flat[0, tip] + (exit_corner - entry) * step
            patch.facets[size - 1, 0], patch.facets[size - 1, 3] = tip, entry // 3
            patch.facets[size - 1, 1] = patch.facets[size - 1, 2] = size
            entry, tip, size = crossing(surface, exit_corner, least_cosine), size, size + 1
        entry, tip, other_entry, other_tip = other_entry, other_tip, entry, tip
    return size, size - 1, 0
