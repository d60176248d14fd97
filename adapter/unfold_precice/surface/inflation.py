"""Thin bodies, laid flat and made thick, so that their faces are far apart for their nodes.

On coarse, irregular nodes a facet of one face sags through the other near a sharp edge, and is
then no face of any tetrahedralisation. Over the mid-surface, with heights enlarged, it is.
"""

import numpy as np
from numpy.polynomial.chebyshev import chebval2d, chebvander2d

from ..arrays import Floats
from ..vectors import principal_axes

_ENLARGEMENT = 16.0
_MOST_THICKNESS = 0.4  # chords, before
_SECTION_DEPTH, _BLADE_DEPTH = 0.5, 2.0  # and at most after
_FLAT = 1e-9
_SAMPLE = 20_000


def inflated_blade(points: Floats, degree: int) -> Floats | None:
    """Span, chord and height over a polynomial of both; None unless the points are thin."""
    axes = principal_axes(points)
    axes[2] = np.cross(axes[0], axes[1])  # no mirror, so that facets keep their orientation
    return _inflated((points - points.mean(axis=0)) @ axes.T, degree, _BLADE_DEPTH)


def inflated_section(points: Floats) -> Floats | None:
    """The same for points in a plane, over a parabola."""
    local = (points - points.mean(axis=0)) @ principal_axes(points)[[2, 0, 1]].T
    return _inflated(local * [0, 1, 1], 2, _SECTION_DEPTH)


def _inflated(local: Floats, degree: int, most_depth: float) -> Floats | None:
    span, chord, depth = np.ptp(local, axis=0)
    if not depth > _FLAT * max(span, chord):
        return None
    plan = 2 * (local[:, :2] - local[:, :2].min(axis=0)) / [span or 1, chord] - 1
    is_term = np.add.outer(range(degree + 1), range(degree + 1)) <= degree
    sample = slice(None, None, len(local) // _SAMPLE + 1)
    terms = chebvander2d(*plan[sample].T, [degree, degree])[:, is_term.ravel()]
    coefficients = np.zeros(is_term.shape)
    coefficients[is_term] = np.linalg.lstsq(terms, local[sample, 2], rcond=1e-4)[0]
    heights = local[:, 2] - chebval2d(*plan.T, coefficients)
    thickness = np.ptp(heights) / chord
    if not _FLAT < thickness < _MOST_THICKNESS:
        return None
    return np.column_stack([local[:, :2], heights * min(_ENLARGEMENT, most_depth / thickness)])
