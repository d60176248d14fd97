"""Thin bodies, laid flat and made thick, so that their faces are far apart for their nodes.

On coarse, irregular nodes a facet of one face sags through the other near a sharp edge, and is
then no face of any tetrahedralisation. Over the mid-surface, with heights enlarged, it is.
"""

import numpy as np
from numpy.polynomial import Polynomial
from numpy.polynomial.polynomial import polyder, polyval2d, polyvander2d
from scipy.spatial import KDTree

from ..arrays import Floats, Indices
from ..vectors import directions, lengths, principal_axes, products
from .cells import spans

_ENLARGEMENT = 16.0
_MOST_THICKNESS = 0.6  # chords, before
_SECTION_DEPTH, _BLADE_DEPTH = 0.5, 2.0  # and at most after
_DEGREE = 5
_FLAT = 1e-9
_SAMPLE = 10_000
_ROW_SAMPLE, _ROW = 200, 1000  # nodes looked from, and looked at
_PARALLEL = 0.9


def inflated_blade(points: Floats, facets: Indices) -> Floats | None:
    """Span, chord and height over a mid-surface; None unless the points are thin.

    The mid-surface has the slopes of the rough `facets`, which blades side by side share.
    """
    sample = facets[np.random.default_rng(0).permutation(len(facets))[:_SAMPLE]]
    vectors, centred = spans(points, sample), points - points.mean(axis=0)
    through = np.linalg.eigh(vectors.T @ directions(vectors))[1][:, 2]
    span, chord, _ = principal_axes(centred - np.outer(centred @ through, through))
    axes = np.array([span, chord, np.cross(span, chord)])  # no mirror, which would turn facets over
    local = centred @ axes.T
    radii = np.abs(local[:, :2]).max(axis=0)
    if not radii[1] > _FLAT * radii[0]:
        return None
    plan = local[:, :2] / radii
    terms = _mid_surface(plan[sample].mean(axis=1), radii, vectors @ axes.T)
    local[:, 2] -= polyval2d(plan[:, 0], plan[:, 1], terms)
    return _enlarged(local, _BLADE_DEPTH)


def inflated_stack(points: Floats) -> Floats | None:
    """The same over a cubic through the points, where the facets are of no use.

    Blades that are closer than their rows of nodes get facets that run across them, row by row.
    """
    span, chord, _ = principal_axes(points)
    local = (points - points.mean(axis=0)) @ np.array([span, chord, np.cross(span, chord)]).T
    plan = local[:, :2] / np.maximum(np.abs(local[:, :2]).max(axis=0), np.finfo(float).tiny)
    terms, every = polyvander2d(plan[:, 0], plan[:, 1], [3, 3]), len(points) // _SAMPLE + 1
    local[:, 2] -= terms @ np.linalg.lstsq(terms[::every], local[::every, 2], rcond=1e-6)[0]
    return _enlarged(local, _BLADE_DEPTH)


def inflated_section(points: Floats) -> Floats | None:
    """The same for points in a plane, over a parabola."""
    along, across, _ = principal_axes(points) @ (points - points.mean(axis=0)).T
    heights = across - Polynomial.fit(along, across, 2, full=True)[0](along)
    return _enlarged(np.column_stack([0 * along, along, heights]), _SECTION_DEPTH)


def _mid_surface(places: Floats, radii: Floats, vectors: Floats) -> Floats:
    """A polynomial of `places`, in units of `radii`, that is square to the area `vectors`."""
    is_term = np.add.outer(range(_DEGREE + 1), range(_DEGREE + 1)) <= _DEGREE
    terms = np.eye(is_term.size)[:, is_term.ravel()].reshape(*is_term.shape, -1)
    normals = directions(vectors)
    weights = np.sqrt(lengths(vectors)) * normals[:, 2] ** 2  # a nose says nothing of the slope
    slopes = [
        polyvander2d(places[:, 0], places[:, 1], [_DEGREE - 1 + axis, _DEGREE - axis])
        @ polyder(terms, axis=axis).reshape(-1, is_term.sum())
        * (weights * normals[:, 2] / radii[axis])[:, None]
        for axis in range(2)
    ]
    goals = -(weights * normals[:, :2].T).ravel()
    return terms @ np.linalg.lstsq(np.vstack(slopes), goals, rcond=1e-4)[0]


def _enlarged(local: Floats, most_depth: float) -> Floats | None:
    _, chord, depth = np.ptp(local, axis=0)
    if not _FLAT * chord < depth < _MOST_THICKNESS * chord:
        return None
    return local * [1, 1, min(_ENLARGEMENT, most_depth * chord / depth)]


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
