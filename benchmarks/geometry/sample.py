"""A mesh together with what is exactly known at its nodes."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from unfold_precice import Mesh
from unfold_precice.arrays import Floats, Indices


@dataclass(frozen=True)
class Sample:
    """Nodes of a surface or curve.

    points: (n, 2) or (n, 3).
    cells: blocks of edges, triangles or quads, whose normals point out of the body. May be empty.
    pressure: (n,) exact values.
    face: (n,) +1 on a blade's suction face, -1 on its pressure face, 0 on edges and other bodies.
    """

    points: Floats
    cells: tuple[Indices, ...]
    pressure: Floats
    face: Floats

    def __len__(self) -> int:
        return len(self.points)

    def mesh(self, cells: bool = True) -> Mesh:
        return Mesh(self.points, list(self.cells) if cells else None)

    @property
    def size(self) -> float:
        """The diagonal of the bounding box."""
        return float(np.linalg.norm(np.ptp(self.points, axis=0)))

    @property
    def simplices(self) -> Indices:
        """The cells as triangles, or as edges in 2D."""
        width = self.points.shape[1]
        halves = [block[:, [0, 2, 3]] for block in self.cells if block.shape[1] == 4]
        return np.vstack([np.empty((0, width), int), *(b[:, :width] for b in self.cells), *halves])

    @property
    def sides(self) -> Indices:
        """The two nodes of each side of each simplex, in its order."""
        cells = self.simplices
        return np.stack([cells, np.roll(cells, -1, axis=1)], axis=-1).reshape(-1, 2)

    @property
    def area_vectors(self) -> Floats:
        """Of the simplices."""
        corners = self.points[self.simplices]
        sides = corners[:, 1:] - corners[:, :1]
        if self.points.shape[1] == 2:
            return sides[:, 0, ::-1] * [1, -1]
        return np.cross(sides[:, 0], sides[:, 1]) / 2

    def lumped(self, values: Floats) -> Floats:
        """Share the value of each simplex equally among its nodes."""
        totals = np.zeros((len(self), *values.shape[1:]))
        for corner in self.simplices.T:
            np.add.at(totals, corner, values / self.points.shape[1])
        return totals

    @property
    def areas(self) -> Floats:
        """Each node's share of the area."""
        return self.lumped(np.linalg.norm(self.area_vectors, axis=1))

    def taken(self, nodes: Indices) -> "Sample":
        """The nodes that an index array or mask picks, and the cells that lie wholly on them."""
        points = self.points[nodes]
        number = np.full(len(self), -1)
        number[nodes] = np.arange(len(points))
        blocks = [number[block] for block in self.cells]
        cells = tuple(block[(block >= 0).all(axis=1)] for block in blocks)
        return Sample(points, cells, self.pressure[nodes], self.face[nodes])

    def shuffled(self, seed: int = 0) -> "Sample":
        random = np.random.default_rng(seed)
        mixed = self.taken(random.permutation(len(self)))
        return replace(mixed, cells=tuple(random.permutation(block) for block in mixed.cells))

    def moved(
        self, shift: ArrayLike = 0.0, scale: ArrayLike = 1.0, turn: Floats | None = None
    ) -> "Sample":
        """Turned, then scaled, then shifted. The fields travel with the nodes."""
        points = self.points if turn is None else self.points @ turn.T
        return replace(self, points=points * np.asarray(scale) + np.asarray(shift))

    def flipped(self) -> "Sample":
        return replace(self, cells=tuple(block[:, ::-1] for block in self.cells))

    def bare(self) -> "Sample":
        return replace(self, cells=())

    def welded(self) -> "Sample":
        """Coincident nodes merged; a quad that loses a side becomes a triangle."""
        pairs = KDTree(self.points).query_pairs(1e-12 * self.size, output_type="ndarray")
        graph = coo_array((np.ones(len(pairs)), pairs.T), shape=(len(self), len(self)))
        number = connected_components(graph, directed=False)[1]
        first = np.unique(number, return_index=True)[1]
        cells = []
        for block in (number[block] for block in self.cells):
            distinct = block != np.roll(block, 1, axis=1)
            for width in range(self.points.shape[1], block.shape[1] + 1):
                chosen = distinct.sum(axis=1) == width
                cells.append(block[chosen][distinct[chosen]].reshape(-1, width))
        return Sample(self.points[first], _by_width(cells), self.pressure[first], self.face[first])


def joined(*samples: Sample) -> Sample:
    """One sample of all the nodes, in order. Nothing is merged."""
    starts = np.cumsum([0, *map(len, samples)])
    cells = [
        block + start
        for sample, start in zip(samples, starts[:-1], strict=True)
        for block in sample.cells
    ]
    return Sample(
        np.vstack([sample.points for sample in samples]),
        _by_width(cells),
        np.concatenate([sample.pressure for sample in samples]),
        np.concatenate([sample.face for sample in samples]),
    )


def _by_width(blocks: list[Indices]) -> tuple[Indices, ...]:
    widths = sorted({block.shape[1] for block in blocks if len(block)})
    return tuple(np.vstack([b for b in blocks if b.shape[1] == width]) for width in widths)
