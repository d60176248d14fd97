"""The paper's first step: the nodes of both meshes in one graph of surface neighbours."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from ...arrays import Flags, Floats, Indices
from ...surface.cells import spans
from ...surface.placement import Placement
from ...vectors import directions, lengths, products, sums_at

OTHER_FACE = -0.2  # two nodes whose normals have a lower product are on opposite faces
_CREASE = -0.5  # the cosine of 120 degrees
_MUCH_COARSER = 2.0  # in length


@dataclass(frozen=True)
class JointGraph:
    """The fluid's nodes, then the solid's. A node on a sharp edge appears once for each face.

    origins: each node's number on its own `Surface`.
    is_target: true for one copy of each node, the one that faces as its host does.
    hosts, barycentric: (n, 3) corners of the other mesh's facet under each node, and its place.
    is_hosted: whether that facet reaches the node and faces its way.
    rings: the edges of both meshes.
    steps: the edges that say who is a neighbour: the finer mesh's, with the coarser mesh's nodes
        tied to their hosts. Long chords beside short ones would roughen the embedding.
    """

    points: Floats
    normals: Floats
    tangents: Floats
    areas: Floats
    origins: Indices
    is_solid: Flags
    is_target: Flags
    hosts: Indices
    barycentric: Floats
    is_hosted: Flags
    rings: csr_array
    steps: csr_array
    dimension: int


class _Sheet(NamedTuple):
    """A surface that is slit along its sharp edges."""

    origins: Indices
    normals: Floats
    under: Indices
    barycentric: Floats
    facets: Indices
    facet_areas: Floats


def joint_graph(
    on_fluid: Placement, on_solid: Placement, fluid_covered: Flags, solid_covered: Flags
) -> JointGraph:
    """From the solid's nodes on the fluid, and the fluid's on the solid."""
    fluid, solid = on_fluid.source, on_solid.source
    first, second = _slit(on_solid), _slit(on_fluid)
    sheet = _Sheet(*map(np.concatenate, zip(first, second, strict=True)))
    count, normals = len(sheet.origins), sheet.normals
    is_solid = np.arange(count) >= len(first.origins)
    facets = np.r_[first.facets, second.facets + len(first.origins)]
    under = sheet.under + ~is_solid * len(first.facets)
    facing = products(normals, np.r_[fluid.facet_normals, solid.facet_normals][under])
    is_hosted = (facing > 0.2) & np.r_[fluid_covered[first.origins], solid_covered[second.origins]]

    areas = np.bincount(facets.ravel(), np.repeat(sheet.facet_areas, 3), count)
    own_areas = areas / np.maximum(np.bincount(facets.ravel(), minlength=count), 1)
    dimension = 1 if fluid.is_curve else 2
    much, host_areas = _MUCH_COARSER**dimension, sheet.facet_areas[under]
    coarse = is_hosted & (own_areas > much * host_areas)
    tied = np.flatnonzero(is_hosted & (host_areas <= much * own_areas))
    edges = np.c_[facets.ravel(), np.roll(facets, 1, axis=1).ravel()]
    ties = np.c_[np.repeat(tied, 3), facets[under[tied]].ravel()]
    across = fluid.plane_normal if fluid.is_curve else np.eye(3)[np.abs(normals).argmin(axis=1)]
    return JointGraph(
        points=np.r_[fluid.points[first.origins], solid.points[second.origins]],
        normals=normals,
        tangents=directions(np.cross(normals, across)),
        areas=areas / 3,
        origins=sheet.origins,
        is_solid=is_solid,
        is_target=_is_largest(facing, sheet.origins + is_solid * len(fluid.points)),
        hosts=facets[under],
        barycentric=sheet.barycentric,
        is_hosted=is_hosted,
        rings=_adjacency(edges, normals),
        steps=_adjacency(np.r_[edges[~coarse[edges].all(axis=1)], ties], normals),
        dimension=dimension,
    )


def _slit(placement: Placement) -> _Sheet:
    """Give a node a second copy for the facets that face away from its largest one."""
    surface = placement.target
    count, corners = len(surface.points), surface.facets.flatten()
    areas = lengths(spans(surface.points, surface.facets))
    corner_areas, corner_normals = np.repeat(areas, 3), np.repeat(surface.facet_normals, 3, axis=0)
    largest, reference = _is_largest(corner_areas, corners), np.zeros((count, 3))
    reference[corners[largest]] = corner_normals[largest]
    behind = products(corner_normals, reference[corners]) < _CREASE
    doubled, copies = np.unique(corners[behind], return_inverse=True)
    corners[behind] = count + copies
    if surface.is_curve:
        corner_areas[2::3] = 0  # a segment names its end twice
    origins = np.r_[np.arange(count), doubled]
    normals = directions(sums_at(corners, corner_areas[:, None] * corner_normals, len(origins)))
    under, barycentric = (placement.at_nodes(each)[origins] for each in placement.location[:2])
    return _Sheet(origins, normals, under, barycentric, corners.reshape(-1, 3), areas)


def _is_largest(values: Floats, groups: Indices) -> Flags:
    """True for one entry of each group."""
    order = np.lexsort((-values, groups))
    flags = np.zeros(len(values), bool)
    flags[order[np.diff(groups[order], prepend=-1) > 0]] = True
    return flags


def _adjacency(edges: Indices, normals: Floats) -> csr_array:
    """The symmetric graph of those edges whose ends are on the same face of a thin body."""
    start, end = edges.T
    has_normal = lengths(normals) > 0
    kept = (start != end) & has_normal[start] & has_normal[end]
    kept &= products(normals[start], normals[end]) > OTHER_FACE
    places = np.r_[start[kept], end[kept]], np.r_[end[kept], start[kept]]
    return csr_array(coo_array((np.ones(len(places[0]), bool), places), (len(normals),) * 2))
