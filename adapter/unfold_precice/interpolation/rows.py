"""The weights of one direction as sparse rows, with the safe rules where a chart gave none."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.spatial import KDTree

from ..arrays import Flags, Floats, Indices
from ..quality import FALLBACKS
from ..surface.placement import Placement
from ..surface.search import Location
from ..surface.surface import Surface
from ..unfolding.embedding import Stencils
from ..vectors import products

_BARYCENTRIC = FALLBACKS.index("barycentric")


@dataclass(frozen=True)
class Rows:
    """All in the order of `stencils.targets`. Columns are the distinct nodes of `source`."""

    source: Surface
    stencils: Stencils
    points: Floats
    facets: Indices
    gaps: Floats
    matrix: csr_array
    levels: Indices

    @cached_property
    def stencil_of_row(self) -> Indices:
        counts = np.diff(self.stencils.starts)
        return np.repeat(np.arange(len(counts), dtype=np.int32), counts)

    def in_plane(self) -> "Rows":
        """With the targets moved into the plane of a curve: its depth is no gap."""
        if not self.source.is_curve:
            return self
        normal = self.source.plane_normal
        heights = products(
            self.points - self.source.points[self.source.facets[self.facets, 0]], normal
        )
        gaps = np.sqrt(np.maximum(self.gaps**2 - heights**2, 0))
        return replace(self, points=self.points - np.outer(heights, normal), gaps=gaps)

    def levers(self, matrix: csr_array, chosen: Indices | None = None) -> Floats:
        """From where the weights of `matrix` put each row, or each `chosen` one, to its target."""
        origin, points = self.source.points[self.source.facets[0, 0]], self.points
        if chosen is not None:
            matrix, points = matrix[chosen], points[chosen]
        return points - origin - matrix @ (self.source.points - origin)

    def nearest_nodes(self, chosen: Indices, count: int) -> tuple[Indices, Flags]:
        """The source nodes nearest in space to the `chosen` rows, and which are on their body."""
        source = self.source
        used = np.flatnonzero(source.used)
        ranks = range(1, min(count, len(used)) + 1)
        tree = KDTree(source.points[used], balanced_tree=False)
        near = used[tree.query(self.points[chosen], ranks)[1]]
        return near, source.bodies[near] == source.bodies[source.facets[self.facets[chosen], :1]]


class OtherRows(NamedTuple):
    """Source `nodes` and `weights`, both (t, k), that scalars use in place of some `rows`."""

    rows: Indices
    nodes: Indices
    weights: Floats

    @classmethod
    def of(cls, rows: Indices, nodes: Indices, weights: Floats) -> "OtherRows":
        """Without the rows that got no safe weights, and have zeros."""
        is_safe = weights.any(axis=1)
        return cls(rows[is_safe], nodes[is_safe], weights[is_safe])

    def put_into(self, matrix: csr_array) -> csr_array:
        if not len(self.rows):
            return matrix
        is_kept = np.ones(matrix.shape[0])
        is_kept[self.rows] = 0
        pairs = np.repeat(self.rows, self.nodes.shape[1]), self.nodes.ravel()
        own = csr_array((self.weights.ravel(), np.array(pairs, np.int32)), matrix.shape)
        return csr_array(diags_array(is_kept) @ matrix + own)


NO_ROWS = OtherRows(np.zeros(0, int), np.zeros((0, 0), int), np.zeros((0, 0)))


def rows_of(
    placement: Placement, stencils: Stencils, weights: Floats, levels: Indices, covered: Flags
) -> Rows:
    """An uncovered row takes the value at its closest point; one on a source node, that node's."""
    source, order = placement.source, stencils.targets
    location = Location(*(column[order] for column in placement.location))
    columns = np.repeat(stencils.nodes, np.diff(stencils.starts), axis=0)
    shared = placement.shared[order]
    is_shared = shared >= 0
    levels[~covered[order]] = _BARYCENTRIC
    plain = np.flatnonzero((levels == _BARYCENTRIC) | is_shared)
    weights[plain] = 0
    columns[plain, :3] = source.facets[location.facet[plain]]
    weights[plain, :3] = location.barycentric[plain]
    weights[is_shared, :3] = 1, 0, 0
    columns[is_shared, 0], levels[is_shared] = shared[is_shared], 0
    starts = np.arange(0, weights.size + 1, weights.shape[1], dtype=np.int32)
    shape = (len(order), len(source.points))
    matrix = csr_array((weights.ravel(), columns.ravel(), starts), shape=shape)
    matrix.eliminate_zeros()
    stencils = stencils._replace(
        coordinates=stencils.coordinates.astype(np.float32)
    )  # only to show
    return Rows(
        source, stencils, placement.points[order], location.facet, location.gap, matrix, levels
    )
