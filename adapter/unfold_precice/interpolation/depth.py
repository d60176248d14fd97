"""Nodes beyond a chart that tell how the motion changes off the surface."""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..surface.search import Tree, closest, first_hits
from ..surface.surface import Surface
from ..vectors import directions, lengths, products
from .rows import Rows

_NEGLIGIBLE = 1e-6  # of the body's size: a gap that a chart's own curvature may bridge
_FAR = 2.0  # cells: from here on a chart is too small a base for its target
_TURNED = 0.85  # cosine, from which on a facet is another wall
_SLANT = np.radians(20)


class Depth(NamedTuple):
    """Pairs of `stencils` and `nodes`; for each stencil, whether another wall was `found`, and
    its longest gap."""

    stencils: Indices
    nodes: Indices
    found: Flags
    reach: Floats


def depth_nodes(rows: Rows, wetted: Flags) -> Depth:
    """Only walls of `wetted` source nodes count, so that loads stay on the skin."""
    source, stencils = rows.source, rows.stencils
    arms = rows.levers(rows.matrix)
    gaps = lengths(arms)
    reach = np.maximum.reduceat(gaps, stencils.starts[:-1])
    worst = np.empty(len(reach), int)
    is_worst = gaps == reach[rows.stencil_of_row]
    worst[rows.stencil_of_row[is_worst]] = np.flatnonzero(is_worst)
    facets, arms = rows.facets[worst], arms[worst]
    normals, feet = source.facet_normals[facets], rows.points[worst] - arms
    outer = np.take_along_axis(stencils.nodes, stencils.sizes[:, None] * [3, 4, 5, 6, 7] // 8, 1)
    bulge = np.abs(products(source.points[outer] - feet[:, None], normals[:, None])).mean(axis=1)
    needed = reach > np.clip(0.02 * bulge, source.rounding, _NEGLIGIBLE * source.size)
    is_far = reach > _FAR * source.facet_sizes[facets]
    # A thin body's inside is behind its facets; a wingbox's is wherever the target is not.
    inwards = np.where((is_far & (products(arms, normals) < 0))[:, None], normals, -normals)

    is_wetted = wetted[source.facets].min(axis=1)
    tree = source.tree._replace(
        normals=source.facet_normals * is_wetted[:, None]
    )  # rays miss zeros
    owners, found = _opposite_walls(source, tree, np.flatnonzero(needed), facets, inwards)
    ring = source.twins[(3 * found[:, None] + np.arange(3)).ravel()]
    ring_owners = np.repeat(owners, 3)[ring >= 0]
    far = np.flatnonzero(is_far)
    far_owners, far_facets = _probe(source, far, feet[far], arms[far])
    same = (
        source.bodies[source.facets[far_facets, 0]]
        == source.bodies[source.facets[facets[far_owners], 0]]
    )
    owners = np.concatenate([owners, ring_owners, far_owners[same]])
    found = np.concatenate([found, ring[ring >= 0] // 3, far_facets[same]])
    turning = products(source.facet_normals[found], normals[owners])
    offsets = directions(source.points[source.facets[found, 0]] - feet[owners])
    is_wall = (turning < _TURNED) | (np.abs(products(offsets, normals[owners])) > 0.5)
    has_depth = np.bincount(owners[is_wall], minlength=len(reach)) > 0
    owners = np.repeat(owners, 3)
    nodes: Indices = source.facets[found].ravel()
    cramped = np.flatnonzero(needed & (stencils.sizes < stencils.nodes.shape[1] // 2))
    if len(cramped):  # a chart on a cap or a rim, which has too few nodes to fit a cubic
        near, is_own = rows.nearest_nodes(worst[cramped], stencils.nodes.shape[1])
        which, ranks = np.nonzero(is_own & wetted[near])
        owners, nodes = np.append(owners, cramped[which]), np.append(nodes, near[which, ranks])
    return Depth(owners, nodes, has_depth, reach)


def _opposite_walls(
    source: Surface, tree: Tree, stencils: Indices, facets: Indices, inwards: Floats
) -> tuple[Indices, Indices]:
    """The facet straight behind each stencil, or else those that a curved sheet bends towards."""
    straight = _same_body_hits(source, tree, facets[stencils], inwards[stencils])
    missed = stencils[straight < 0]
    corners = source.points[source.facets[facets[missed]]]
    first = directions(corners[:, 1] - corners[:, 0])
    ways = [first] if source.is_curve else [first, np.cross(inwards[missed], first)]
    owners, hits = [stencils], [straight]
    for way in ways:
        for sign in (1, -1):
            rays = np.sin(_SLANT) * inwards[missed] + sign * np.cos(_SLANT) * way
            owners.append(missed)
            hits.append(_same_body_hits(source, tree, facets[missed], rays))
    found = np.concatenate(hits)
    return np.concatenate(owners)[found >= 0], found[found >= 0].astype(np.int64)


def _same_body_hits(source: Surface, tree: Tree, facets: Indices, rays: Floats) -> Indices:
    hits, distances = first_hits(tree, facets, rays, source.is_curve)
    is_same = source.bodies[source.facets[hits, 0]] == source.bodies[source.facets[facets, 0]]
    if not source.has_cells:  # bare points do not show the narrow sides that join a slab's faces
        is_slab = products(source.facet_normals[hits], source.facet_normals[facets]) < -0.95
        is_behind = products(rays, source.facet_normals[facets]) < -0.99
        is_same |= is_slab & is_behind & (distances < 1.5 * source.facet_sizes[facets])
    return np.where(is_same, hits, -1)


def _probe(
    source: Surface, stencils: Indices, feet: Floats, arms: Floats
) -> tuple[Indices, Indices]:
    """Facets about as far from the foot as the target is, to all other sides."""
    first = directions(np.cross(arms, np.eye(3)[np.abs(arms).argmin(axis=1)]))
    second, first = np.cross(arms, first), first * lengths(arms)[:, None]
    probes = np.vstack([feet + way for way in (first, -first, second, -second, -arms, -2 * arms)])
    return np.tile(stencils, 6), closest(source.tree, probes).facet
