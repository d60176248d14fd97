"""The weights of one direction as sparse rows, with the safe rules where a chart gave none."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Flags, Floats, Indices
from ..quality import FALLBACKS
from ..surface.search import Location
from ..surface.surface import Surface
from ..unfolding.embedding import Stencils

_BARYCENTRIC = FALLBACKS.index("barycentric")
_SHARED = 1e-11  # of the body's size: a target this close to a source node takes its value


@dataclass(frozen=True)
class Rows:
    """All in the order of `stencils.targets`. Columns are the distinct nodes of `source`."""

    source: Surface
    stencils: Stencils
    points: Floats
    location: Location
    matrix: csr_array
    levels: Indices

    @property
    def stencil_of_row(self) -> Indices:
        return np.repeat(np.arange(len(self.stencils.sizes)), np.diff(self.stencils.starts))


def rows_of(
    source: Surface,
    stencils: Stencils,
    points: Floats,
    location: Location,
    interpolation: tuple[Floats, Indices],
    covered: Flags,
) -> Rows:
    """`points`, `location` and `covered` are by target; `interpolation` is weights and levels."""
    order, (weights, levels) = stencils.targets, interpolation
    location = Location(*(column[order] for column in location))
    columns = np.repeat(stencils.nodes, np.diff(stencils.starts), axis=0)
    levels[~covered[order]] = _BARYCENTRIC
    nearest = source.facets[location.facet, location.barycentric.argmax(axis=1)]
    is_shared = np.abs(source.points[nearest] - points[order]).max(axis=1) <= _SHARED * source.size
    plain = np.flatnonzero((levels == _BARYCENTRIC) | is_shared)
    weights[plain] = 0
    columns[plain, :3] = source.facets[location.facet[plain]]
    weights[plain, :3] = location.barycentric[plain]
    weights[is_shared, :3], columns[is_shared, 0], levels[is_shared] = (1, 0, 0), nearest[is_shared], 0
    starts = weights.shape[1] * np.arange(len(order) + 1, dtype=np.int64)
    starts = starts.astype(np.int32) if weights.size < 2**31 else starts
    shape = (len(order), len(source.points))
    matrix = csr_array((weights.ravel(), columns.ravel(), starts), shape=shape)
    matrix.eliminate_zeros()
    return Rows(source, stencils, points[order], location, matrix, levels)
