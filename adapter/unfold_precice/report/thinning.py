"""A mesh with few enough nodes to be drawn."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Indices
from ..mesh import Mesh

_MOST_NODES = 50_000
_MOST_OUTLINED_CELLS = 30_000
_RIMS = {3: (0, 1, 2), 4: (0, 1, 2, 3), 6: (0, 3, 1, 4, 2, 5), 8: (0, 4, 1, 5, 2, 6, 3, 7)}
_RIMS[9] = _RIMS[8]
_TRIANGLES = {
    3: "012",
    4: "012 023",
    6: "035 143 254 345",
    8: "047 154 265 376 456 467",
    9: "048 087 158 184 268 285 378 386",
}


@dataclass(frozen=True)
class Thinned:
    """`nodes` are kept; `groups` says which of them stands for each node of the whole mesh."""

    nodes: Indices
    groups: Indices
    triangles: Indices
    lines: Indices

    def worst(self, values: Floats) -> Floats:
        """The largest value in each group, so that thinning hides no bad node."""
        largest = np.full(len(self.nodes), -np.inf)
        np.maximum.at(largest, self.groups, values)
        return largest


def thinned(mesh: Mesh) -> Thinned:
    triangles, lines = [np.empty((0, 3), int)], [np.empty((0, 2), int)]
    outlined = sum(map(len, mesh.cells)) <= _MOST_OUTLINED_CELLS
    for cells in mesh.cells:
        width = cells.shape[1]
        if width == 2 or mesh.dimension == 2:
            lines.append(cells[:, [0, 1] if width == 2 else [0, 2, 2, 1]].reshape(-1, 2))
            continue
        triangles.append(cells[:, [int(n) for n in _TRIANGLES[width] if n != " "]].reshape(-1, 3))
        if outlined:
            rim = cells[:, _RIMS[width]]
            lines.append(np.stack([rim, np.roll(rim, -1, axis=1)], axis=-1).reshape(-1, 2))
    all_triangles = np.concatenate(triangles)
    nodes, groups = _grouped(mesh.points, _facings(mesh.points, all_triangles))
    return Thinned(
        nodes, groups, _distinct(groups[all_triangles]), _distinct(groups[np.concatenate(lines)])
    )


def _facings(points: Floats, triangles: Indices) -> Indices:
    """Which of six directions each node faces, so that a thin body's faces stay apart."""
    facings = np.zeros(len(points), int)
    if len(triangles):
        first, second, third = points[triangles.T]
        normals = np.cross(second - first, third - first)
        axes = np.abs(normals).argmax(axis=1)
        facings[triangles] = (2 * axes + (normals[np.arange(len(axes)), axes] > 0))[:, None]
    return facings


def _grouped(points: Floats, facings: Indices) -> tuple[Indices, Indices]:
    """Merge the nodes in each box of a grid, which is coarsened until few enough remain."""
    nodes = groups = np.arange(len(points))
    scaled = (points - points.min(axis=0)) / (np.ptp(points, axis=0).max() or 1)
    boxes = 2000.0
    while len(nodes) > _MOST_NODES:
        keys = (scaled * boxes).astype(np.int64) @ 4096 ** np.arange(points.shape[1]) * 6 + facings
        _, nodes, groups = np.unique(keys, return_index=True, return_inverse=True)
        boxes *= 0.9 * min(1, (_MOST_NODES / len(nodes)) ** 0.5)
    return nodes, groups


def _distinct(cells: Indices) -> Indices:
    """Without those that thinning has collapsed or repeated."""
    ordered = np.sort(cells, axis=1)
    ordered = ordered[np.diff(ordered, axis=1).all(axis=1)]
    _, first = np.unique(ordered @ _MOST_NODES ** np.arange(cells.shape[1]), return_index=True)
    return ordered[first]
