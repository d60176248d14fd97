"""A mesh as the solver defines it, call by call."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, Indices
from ...mesh import Mesh


class OwnMesh:
    """After `gather`, `whole` is the mesh of all ranks, of which `part` is this rank's."""

    def __init__(self, dimension: int):
        self._dimension = dimension
        self._points: list[Floats] = [np.empty((0, dimension))]
        self._cells: dict[int, list[Indices]] = {2: []} if dimension == 2 else {3: [], 4: []}

    def add_points(self, points: ArrayLike) -> None:
        self._points.append(np.array(points, float).reshape(-1, self._dimension))

    def add_cells(self, corners: int, vertices: ArrayLike) -> None:
        """Edges count in 2D, and faces in 3D."""
        if corners in self._cells:
            self._cells[corners].append(np.array(vertices, int).reshape(-1, corners))

    @property
    def points(self) -> Floats:
        self._points = [np.concatenate(self._points)] if len(self._points) > 1 else self._points
        return self._points[0]

    def gather(self, ranks: Any) -> None:
        cells = [np.concatenate(blocks) for blocks in self._cells.values() if blocks]
        points, blocks = zip(*ranks.allgather((self.points, cells)), strict=True)
        starts = np.cumsum([0, *map(len, points)])
        numbered = [block + starts[rank] for rank, own in enumerate(blocks) for block in own]
        self.whole = Mesh(np.concatenate(points), numbered)
        self.part = slice(starts[ranks.rank], starts[ranks.rank + 1])
