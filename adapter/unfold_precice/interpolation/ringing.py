"""Rows near a sharp edge, where a field may jump from the value of one face to the other's."""

import numpy as np

from ..arrays import Floats, Indices
from ..compiled import kernel, routine, wide
from ..quality import FALLBACKS
from ..surface.placement import Placement
from ..surface.search import Location
from ..threads import in_parallel
from ..unfolding.embedding import Stencils
from ..unfolding.patches import position
from ..vectors import Vector, dot, lengths, row

# Lengths of a mean normal, below which a node is on a coarse nose at least, or on an edge.
_BENT, _EDGE = 0.9, 0.8
_SHARPENING = 3.0  # of the product of normals, so that it jumps as the faces do
_MOST_RINGING = 0.4  # beyond the values at a row's facet, where the faces carry 1 and -1
_LINEAR = FALLBACKS.index("linear")


def damp_ringing(
    placement: Placement, stencils: Stencils, weights: Floats, levels: Indices
) -> None:
    """Blend rows with barycentric ones, in place, until such a jump leaves them near its values."""
    source = placement.source
    near = np.flatnonzero((lengths(source.normals) < _BENT)[stencils.nodes].any(axis=1))
    surface = source.facets, source.facet_normals, source.normals
    in_parallel(_damp, len(near), near, stencils, placement.location, *surface, weights, levels)


@routine
def _set_faces(faces: Floats, normals: Floats, nodes: Indices, size: int, own: Vector) -> None:
    """1 at the nodes of the face that points `own` way, -1 at the other's, 0 on a blunt corner."""
    lowest = 1.0
    for node in range(size):
        faces[node] = min(max(_SHARPENING * dot(row(normals, nodes[node]), own), -1.0), 1.0)
        lowest = min(lowest, faces[node])
    for node in range(size if lowest > -0.5 else 0):
        normal = row(normals, nodes[node])
        faces[node] *= dot(normal, normal) >= _EDGE**2


@kernel
def _damp(
    start: int,
    stop: int,
    chosen: Indices,
    stencils: Stencils,
    location: Location,
    facets: Indices,
    facet_normals: Floats,
    normals: Floats,
    weights: Floats,
    levels: Indices,
) -> None:
    faces, corners = np.empty(weights.shape[1]), np.empty(3, np.int64)
    for stencil in chosen[start:stop]:
        nodes, size = stencils.nodes[stencil], wide(stencils.sizes[stencil])
        for slot in range(stencils.starts[stencil], stencils.starts[stencil + 1]):
            target = stencils.targets[slot]
            facet = location.facet[target]
            _set_faces(faces, normals, nodes, size, row(facet_normals, facet))
            mapped, total, linear, lowest, highest = 0.0, 0.0, 0.0, 1.0, -1.0
            for node in range(size):
                mapped, total = (
                    mapped + weights[slot, node] * faces[node],
                    total + weights[slot, node],
                )
            for corner in range(3):
                corners[corner] = node = position(nodes, size, wide(facets[facet, corner]))
                linear += location.barycentric[target, corner] * faces[node]
                lowest, highest = min(lowest, faces[node]), max(highest, faces[node])
            allowed = min(max(mapped, lowest - _MOST_RINGING), highest + _MOST_RINGING)
            if allowed == mapped or total == 0 or min(corners[0], corners[1], corners[2]) < 0:
                continue
            kept = (allowed - linear) / (mapped - linear)
            for node in range(size):
                weights[slot, node] *= kept
            for corner in range(3):
                weights[slot, corners[corner]] += (1 - kept) * location.barycentric[target, corner]
            levels[slot] = max(levels[slot], _LINEAR)
