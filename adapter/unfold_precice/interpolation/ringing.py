"""Rows near a sharp edge, where a field may jump from the value of one face to the other's."""

import numpy as np

from ..arrays import Floats, Indices
from ..quality import FALLBACKS
from ..surface.placement import Placement
from ..unfolding.embedding import Stencils
from ..vectors import lengths, products

_BENT = 0.9  # the length of a mean normal, below which a node is on an edge or a coarse nose
_EDGE = 0.8
_SHARPENING = 3.0
_MOST_RINGING = 0.4  # beyond the values at its facet, where the faces carry 1 and -1
_LINEAR = FALLBACKS.index("linear")


def damp_ringing(
    placement: Placement, stencils: Stencils, weights: Floats, levels: Indices
) -> None:
    """Blend rows with barycentric ones, in place, until such a jump leaves them near its values."""
    source, location = placement.source, placement.location
    is_bent = lengths(source.normals) < _BENT
    is_near = is_bent[stencils.nodes].any(axis=1)
    owners = np.repeat(np.arange(len(is_near), dtype=np.int32), np.diff(stencils.starts))
    near = np.flatnonzero(is_near[owners] & weights.any(axis=1))
    nodes, targets = stencils.nodes[owners[near]], stencils.targets[near]
    facets = location.facet[targets]
    is_corner = nodes[:, :, None] == source.facets[facets, None]
    is_corner &= is_corner.cumsum(axis=1) == 1  # a short chart is padded with node 0
    plain = products(is_corner, location.barycentric[targets, None])
    faces = products(source.normals[nodes], source.facet_normals[facets, None])
    faces, is_corner = np.clip(_SHARPENING * faces, -1, 1), is_corner.any(axis=2)
    # Where a chart ends at a blunt edge, the corner's value is already half the other face's.
    faces[(lengths(source.normals) < _EDGE)[nodes] & (faces.min(axis=1, keepdims=True) > -0.5)] = 0
    mapped, linear = products(weights[near], faces), products(plain, faces)
    lowest = faces.min(axis=1, where=is_corner, initial=1) - _MOST_RINGING
    highest = faces.max(axis=1, where=is_corner, initial=-1) + _MOST_RINGING
    allowed = np.clip(mapped, lowest, highest)
    rings = (allowed != mapped) & (is_corner.sum(axis=1) == 3 - source.is_curve)
    near, kept = near[rings], (allowed - linear)[rings] / (mapped - linear)[rings]
    weights[near] = plain[rings] + kept[:, None] * (weights[near] - plain[rings])
    levels[near] = np.maximum(levels[near], _LINEAR)
