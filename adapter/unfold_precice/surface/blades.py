"""Which bodies are blades or wings, and which way their span runs."""

import numpy as np

from ..arrays import Floats
from ..vectors import lengths, sums_at
from .cells import spans
from .surface import Surface

_MOST_OPEN = 0.3  # the length of a body's mean normal
_MOST_ROUND = 0.2  # the normals' variance along the chord, over that through the thickness
_MOST_TAPERED = 0.5  # and along the span, over that along the chord


def span_directions(surface: Surface) -> Floats:
    """For each body: the way that its normals point least, or 0 unless it is closed and flat."""
    if surface.is_curve:
        return np.zeros((surface.bodies.max() + 1, 3))
    owners, vectors = surface.bodies[surface.facets[:, 0]], spans(surface.points, surface.facets)
    has_facets = np.bincount(owners, minlength=surface.bodies.max() + 1) > 0
    bodies, count = np.cumsum(has_facets)[owners] - 1, has_facets.sum()
    moments = [sums_at(bodies, vectors * part[:, None], count) for part in surface.facet_normals.T]
    variances, axes = np.linalg.eigh(np.stack(moments, axis=1))
    span, chord, thickness = variances.T
    is_closed = lengths(sums_at(bodies, vectors, count)) < _MOST_OPEN * variances.sum(axis=1)
    is_blade = is_closed & (chord < _MOST_ROUND * thickness) & (span < _MOST_TAPERED * chord)
    directions = np.zeros((len(has_facets), 3))
    directions[has_facets] = axes[:, :, 0] * (is_blade & (chord > 1e-6 * thickness))[:, None]
    return directions
