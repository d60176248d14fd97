"""Thin bodies, laid flat and made thick, so that their faces are far apart for their nodes.

On coarse, irregular nodes a facet of one face sags through the other near a sharp edge, and is
then no face of any tetrahedralisation. Over the mid-surface, with heights enlarged, it is.
"""

import numpy as np
from numpy.polynomial.chebyshev import chebval2d, chebvander2d
from scipy.spatial import KDTree

from ..arrays import Floats
from ..vectors import directions, lengths, principal_axes, products

_ENLARGEMENT = 16.0
_MOST_THICKNESS = 0.6  # chords, before
_SECTION_DEPTH, _BLADE_DEPTH = 0.5, 2.0  # and at most after
_BLADE_DEGREES = (2, 5)  # blades side by side share the first, and the second bends between them
_FLAT = 1e-9
_SAMPLE = 20_000
_ROW_SAMPLE, _ROW = 200, 1000  # nodes looked from, and looked at
_PARALLEL = 0.9


def inflated_blade(points: Floats) -> Floats | None:
    """Span, chord and height over a polynomial of both; None unless the points are thin."""
    axes = principal_axes(points)
    axes[2] = np.cross(axes[0], axes[1])  # no mirror, so that facets keep their orientation
    return _inflated((points - points.mean(axis=0)) @ axes.T, _BLADE_DEGREES, _BLADE_DEPTH)


def inflated_section(points: Floats) -> Floats | None:
    """The same for points in a plane, over a parabola."""
    local = (points - points.mean(axis=0)) @ principal_axes(points)[[2, 0, 1]].T
    return _inflated(local * [0, 1, 1], (2,), _SECTION_DEPTH)


def with_rows_spread(points: Floats) -> Floats | None:
    """Stretched along the one way in which the nodes are crowded, if there is such a way."""
    sample = points[:: len(points) // _ROW_SAMPLE + 1]
    near = KDTree(points, balanced_tree=False).query(sample, range(2, min(len(points), _ROW) + 1))[
        1
    ]
    steps = points[near] - sample[:, None]
    ways = directions(steps[:, 0])
    spreads, axes = np.linalg.eigh(ways.T @ ways / len(ways))
    if spreads[2] < _PARALLEL:
        return None
    # The next row is the nearest node that is not along this one.
    is_aside = np.abs(products(directions(steps), ways[:, None])) < _PARALLEL
    apart = lengths(steps).min(axis=1, where=is_aside, initial=lengths(steps).max())
    factor = np.median(apart / lengths(steps[:, 0]))
    return points + (factor - 1) * np.outer(points @ axes[:, 2], axes[:, 2])


def _inflated(local: Floats, degrees: tuple[int, ...], most_depth: float) -> Floats | None:
    span, chord, depth = np.ptp(local, axis=0)
    if not depth > _FLAT * max(span, chord):
        return None
    plan = 2 * (local[:, :2] - local[:, :2].min(axis=0)) / [span or 1, chord] - 1
    heights = min((_heights(plan, local[:, 2], degree) for degree in degrees), key=np.ptp)
    thickness = np.ptp(heights) / chord
    if not _FLAT < thickness < _MOST_THICKNESS:
        return None
    return np.column_stack([local[:, :2], heights * min(_ENLARGEMENT, most_depth / thickness)])


def _heights(plan: Floats, depths: Floats, degree: int) -> Floats:
    """What a polynomial of `plan` leaves of `depths`."""
    is_term = np.add.outer(range(degree + 1), range(degree + 1)) <= degree
    sample = slice(None, None, len(plan) // _SAMPLE + 1)
    terms = chebvander2d(plan[sample, 0], plan[sample, 1], [degree, degree])[:, is_term.ravel()]
    coefficients = np.zeros(is_term.shape)
    coefficients[is_term] = np.linalg.lstsq(terms, depths[sample], rcond=1e-4)[0]
    return depths - chebval2d(plan[:, 0], plan[:, 1], coefficients)
