"""What an algorithm is given: points and their neighbours."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Floats, Indices

SEED = 0  # of every random start, so that a mapping can be repeated


@dataclass(frozen=True)
class Cloud:
    """Points on one connected surface (`dimension` 2) or curve (1).

    points: (n, 3).
    neighbours: (n, k) int32, without the point itself.
    offsets: (n, k, 2 or 3) from each point to its neighbours, in any orthonormal frame of that
        point: plain differences, or steps along the surface.
    """

    points: Floats
    neighbours: Indices
    offsets: Floats
    dimension: int

    def __len__(self) -> int:
        return len(self.points)

    def patches(self) -> tuple[Indices, Floats]:
        """`neighbours` and `offsets`, with the point itself in front."""
        own = np.arange(len(self), dtype=np.int32)
        return np.c_[own, self.neighbours], np.pad(self.offsets, ((0, 0), (1, 0), (0, 0)))

    def graph(self) -> csr_array:
        """The symmetric neighbour graph, holding distances."""
        lengths = np.linalg.norm(self.offsets, axis=2)
        # A zero would be no edge at all, and coincident nodes are neighbours.
        one_way = sparse_rows(self.neighbours, lengths + 1e-12 * lengths.max(), len(self))
        return one_way.maximum(one_way.T)

    def unit_points(self) -> Floats:
        """`points`, centred, with a root-mean-square radius of 1."""
        centred = self.points - self.points.mean(axis=0)
        return centred / np.sqrt((centred**2).sum(axis=1).mean())


def sparse_rows(columns: Indices, values: Floats, width: int) -> csr_array:
    """The matrix whose row i holds `values[i]` in `columns[i]`."""
    starts = np.arange(0, columns.size + 1, columns.shape[1], dtype=np.int32)
    shape = (len(columns), width)
    return csr_array((values.ravel(), columns.ravel(), starts), shape=shape, copy=True)
