"""The paper's four traditional methods. They work in 3D and know nothing of a body's faces.

Each takes the source mesh and the target points, and returns the function that maps values.
"""

from collections.abc import Callable

import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.spatial import KDTree

from ..arrays import Floats, Indices
from ..errors import InputError
from ..mesh import Mesh
from ..surface.search import closest
from ..surface.surface import surface_of
from ..vectors import extent

Mapper = Callable[[Floats], Floats]

_MOST_RBF_CENTRES = 16_000  # in one dense system, of 2 GB
_RBF_NEIGHBOURS = 100  # beyond that
_BLOCK = 20_000


def nearest_neighbour(source: Mesh, targets: Floats) -> Mapper:
    nearest = KDTree(source.points).query(targets)[1]
    return lambda values: values[nearest]


def least_squares_3d(source: Mesh, targets: Floats, fit_nodes: int) -> Mapper:
    """A quadratic in x, y and z. On a surface some of its terms are undetermined, and left out."""
    ranks = range(1, min(fit_nodes, len(source.points)) + 1)
    near = KDTree(source.points).query(targets, ranks)[1]
    blocks = (slice(start, start + _BLOCK) for start in range(0, len(targets), _BLOCK))
    weights = [_quadratic_fit(source.points[near[rows]] - targets[rows, None]) for rows in blocks]
    return _weighted(near, np.vstack(weights))


def projection(source: Mesh, targets: Floats) -> Mapper:
    """Linear on the closest cell. Bare points are triangulated first."""
    padding = ((0, 0), (0, 3 - source.dimension))
    surface = surface_of(np.pad(source.points, padding), source.cells, None, source.dimension)
    location = closest(surface.tree, np.pad(targets, padding))
    given = np.unique(surface.node_of, return_index=True)[1]
    return _weighted(given[surface.facets[location.facet]], location.barycentric)


def rbf(source: Mesh, targets: Floats) -> Mapper:
    """SciPy's thin-plate spline. It solves anew for every set of values."""
    centre, size = source.points.mean(axis=0), extent(source.points) or 1.0
    centres = (source.points - centre) / size
    distinct = np.unique(centres.round(9), axis=0, return_index=True)[1]
    _, spreads, axes = np.linalg.svd(centres, full_matrices=False)
    axes = axes[spreads >= 1e-6 * spreads[0]].T  # the linear term is singular on a flat mesh
    centres, places = centres[distinct] @ axes, (targets - centre) / size @ axes
    neighbours = None if len(centres) <= _MOST_RBF_CENTRES else _RBF_NEIGHBOURS

    def mapped(values: Floats) -> Floats:
        try:
            return RBFInterpolator(centres, values[distinct], neighbours)(places)
        except ValueError as error:  # LinAlgError is one
            raise InputError(f"SciPy's RBF cannot be solved on this mesh: {error}") from error

    return mapped


def _quadratic_fit(offsets: Floats) -> Floats:
    """(t, l) weights for the value at offset zero."""
    offsets = offsets / np.maximum(np.abs(offsets).max(axis=(1, 2), keepdims=True), 1e-300)
    first, second = np.triu_indices(offsets.shape[2])
    terms = np.concatenate([offsets, offsets[..., first] * offsets[..., second]], axis=2)
    mean = terms.mean(axis=1, keepdims=True)
    return 1 / offsets.shape[1] - (mean @ np.linalg.pinv(terms - mean, 1e-3))[:, 0]


def _weighted(nodes: Indices, weights: Floats) -> Mapper:
    return lambda values: np.einsum("tk,tk...->t...", weights, values[nodes])
