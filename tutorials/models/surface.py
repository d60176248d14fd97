"""Structured surfaces whose seams and pinched edges share nodes."""

from dataclasses import dataclass
from pathlib import Path

import meshio
import numpy as np
from scipy.spatial import KDTree


def merge_coincident(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first of each group of coincident points, and every point's place among those."""
    groups = KDTree(points).query_ball_point(points, 1e-10 * np.ptp(points, axis=0).max())
    return np.unique([min(group) for group in groups], return_inverse=True)


def corners(grid: np.ndarray) -> np.ndarray:
    """(m, n, ...) values at nodes as (m - 1, n - 1, 4, ...) at the corners of each quad."""
    return np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=2)


def area_vectors(grid: np.ndarray) -> np.ndarray:
    """Area times normal of each quad of an (m, n, 3) grid."""
    return np.cross(grid[1:, 1:] - grid[:-1, :-1], grid[:-1, 1:] - grid[1:, :-1]) / 2


@dataclass(frozen=True)
class Surface:
    """Distinct `points`, and the (m, n) array `numbers` that arranges them in a grid."""

    points: np.ndarray
    numbers: np.ndarray

    @classmethod
    def from_grid(cls, grid: np.ndarray) -> "Surface":
        points = grid.reshape(-1, 3)
        distinct, numbers = merge_coincident(points)
        return cls(points[distinct], numbers.reshape(grid.shape[:2]))

    @property
    def grid(self) -> np.ndarray:
        return self.points[self.numbers]

    @property
    def quads(self) -> np.ndarray:
        return corners(self.numbers).reshape(-1, 4)

    @property
    def triangles(self) -> np.ndarray:
        return self.quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)

    def at_nodes(self, values: np.ndarray) -> np.ndarray:
        """Values given on the grid, in the order of `points`."""
        return values.reshape(self.numbers.size, -1)[np.unique(self.numbers, return_index=True)[1]]

    def share(self, amounts: np.ndarray) -> np.ndarray:
        """Give each corner a quarter of the amount on each quad."""
        shares = np.zeros((len(self.points), *amounts.shape[2:]))
        np.add.at(shares, corners(self.numbers), amounts[:, :, None] / 4)
        return shares

    def average(self, values: np.ndarray) -> np.ndarray:
        """The mean of a scalar over the quads around each node."""
        return self.share(values) / self.share(np.ones_like(values))

    def save(self, path: str | Path, **point_data: np.ndarray) -> None:
        meshio.write_points_cells(path, self.points, [("quad", self.quads)], point_data=point_data)
