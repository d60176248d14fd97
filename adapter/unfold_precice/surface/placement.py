"""The rows of one direction, and where each lies on the source."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from ..arrays import Flags, Floats, Indices
from ..vectors import lengths
from .search import Location
from .surface import Surface

_SHARED = 1e-11  # of the body's size


@dataclass(frozen=True)
class Placement:
    """One row for each given node of `target`, then one for the back of each two-sided node.

    nodes: (t,) the given node of each row. The first rows are in spatial order.
    location: on `source`.
    overruled: whether a closer facet was passed over, as belonging to the other face.
    behind: whether the row faces against its facet, as on the back of a shell.
    """

    source: Surface
    target: Surface
    nodes: Indices
    location: Location
    overruled: Flags
    behind: Flags

    @property
    def points(self) -> Floats:
        return self.target.given_points[self.nodes]

    @cached_property
    def corners(self) -> Indices:
        """(t, 3) the source nodes of each row's facet."""
        return self.source.facets[self.location.facet]

    @property
    def front_count(self) -> int:
        return len(self.target.node_of)

    @cached_property
    def shared(self) -> Indices:
        """(t,) the source node at the very place of each row, or -1."""
        source, tolerance = self.source, _SHARED * self.source.size
        nearest = source.facets[self.location.facet, self.location.barycentric.argmax(axis=1)]
        shared = np.where(lengths(source.points[nearest] - self.points) <= tolerance, nearest, -1)
        if not source.has_cells and not source.used.all():
            lone = np.append(np.flatnonzero(~source.used), -1)
            found = KDTree(source.points[lone[:-1]]).query(
                self.points, distance_upper_bound=tolerance
            )
            shared = np.maximum(shared, lone[found[1]])
        return shared

    def interpolate(self, values: Floats) -> Floats:
        """Values at the source's nodes, at each row's closest point."""
        return np.einsum("tk,tk...->t...", self.location.barycentric, values[self.corners])

    def at_nodes(self, values: Floats) -> Floats:
        """Values of the rows, at the target's distinct nodes."""
        result = np.empty_like(values, shape=(len(self.target.points), *values.shape[1:]))
        count = self.front_count
        result[self.target.node_of[self.nodes[:count]]] = values[:count]
        return result
