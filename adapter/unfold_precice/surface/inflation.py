"""Thin bodies, laid flat and made thick, so that an advancing front can tell their faces apart.

On coarse, irregular nodes a facet of one face sags through the other near a sharp edge, and is
then no face of any tetrahedralisation. Over the mid-surface, with heights enlarged, it is.
"""

import numpy as np
from numpy.polynomial.chebyshev import chebval2d, chebvander2d

from ..arrays import Floats
from ..vectors import principal_axes

_ENLARGEMENT = 16.0
_MOST_DEPTH = 2.0  # chords, once enlarged
_MOST_THICKNESS = 0.4  # chords, before
_SAMPLE = 20_000


def inflated(points: Floats, degree: int) -> Floats | None:
    """Planform coordinates and the height over a polynomial of them; None unless that is small."""
    axes = principal_axes(points)
    axes[2] = np.cross(axes[0], axes[1])  # no mirror, so that facets keep their orientation
    local = (points - points.mean(axis=0)) @ axes.T
    extents = np.ptp(local, axis=0)
    if not extents[2] > 1e-9 * extents[0]:
        return None
    plan = 2 * (local[:, :2] - local[:, :2].min(axis=0)) / extents[:2] - 1
    is_term = np.add.outer(range(degree + 1), range(degree + 1)) <= degree
    sample = slice(None, None, len(points) // _SAMPLE + 1)
    terms = chebvander2d(*plan[sample].T, [degree, degree])[:, is_term.ravel()]
    coefficients = np.zeros(is_term.shape)
    coefficients[is_term] = np.linalg.lstsq(terms, local[sample, 2], rcond=1e-4)[0]
    heights = local[:, 2] - chebval2d(*plan.T, coefficients)
    thickness = np.ptp(heights) / extents[1]
    if not 0 < thickness < _MOST_THICKNESS:
        return None
    local[:, 2] = heights * min(_ENLARGEMENT, _MOST_DEPTH / thickness)
    return local
