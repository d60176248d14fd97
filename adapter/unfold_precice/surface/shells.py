"""Shells that are wetted on both faces."""

import numpy as np

from ..arrays import Floats, Indices
from ..vectors import lengths, products
from .placement import Placement
from .search import Location, closest, tree_of
from .surface import Surface

FACING = 0.3  # product of normals, above which a facet clearly belongs to the same face
# The share of a sheet that must be wetted twice for it to be a shell. On bare points a face that
# was not found in full looks like a piece of shell too.
_LEAST_SHELL = {True: 0.05, False: 0.35}
_FEWEST_NODES = 20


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


def with_back_faces(on_fluid: Placement, on_solid: Placement) -> Placement:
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
        wets = (sign * facing > FACING) & (on_solid.at_nodes(on_solid.behind) == (sign < 0))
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
    if not solid.has_cells:  # nor is a scrap that the reconstruction left over a shell
        twice &= np.bincount(sheets, twice)[sheets] >= min(_FEWEST_NODES, len(points) / 4)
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
