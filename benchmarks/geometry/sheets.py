"""Meshes of the unit square, carried onto a parametric surface."""

from collections.abc import Callable

import numpy as np
from scipy.spatial import Delaunay

from unfold_precice.arrays import Floats, Indices
from unfold_precice.errors import require_choice

from .sample import Sample

Count = int | tuple[int, int]  # nodes in all, roughly; or exactly, along each parameter
Shape = Callable[[Floats, Floats], tuple[Floats, Floats, Floats]]  # to points, pressure, face
LAYOUTS = ("quads", "triangles", "unstructured", "centres")


def split(nodes: Count, ratio: float) -> tuple[int, int]:
    """Node counts along the two parameters, the first being `ratio` times the second."""
    if isinstance(nodes, tuple):
        return nodes
    second = max(2, round((nodes / ratio) ** 0.5))
    return max(2, round(nodes / second)), second


def sheet(shape: Shape, columns: int, rows: int, layout: str = "quads", seed: int = 0) -> Sample:
    """Sample `shape` on `columns` by `rows` nodes. Cell normals are d/du x d/dv.

    "centres" gives the bare centres of the quads, which lie just off a curved surface as a
    finite-volume solver's do. "unstructured" has the boundary nodes of the other layouts.
    """
    require_choice("layout", layout, LAYOUTS)
    grid = np.mgrid[:rows, :columns][::-1].reshape(2, -1).T.astype(float)
    corner = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    cells = corner + [0, 1, columns + 1, columns]
    if layout == "triangles":
        cells = np.vstack([cells[:, :3], cells[:, [0, 2, 3]]])
    if layout == "unstructured":
        grid, cells = _scattered(grid, seed)
    parameters = grid / [columns - 1, rows - 1]
    points, pressure, face = shape(*parameters.T)
    if layout == "centres":
        _, pressure, face = shape(*parameters[cells].mean(axis=1).T)
        return Sample(points[cells].mean(axis=1), (), pressure, face)
    return Sample(points, (cells,), pressure, face)


def _scattered(grid: Floats, seed: int) -> tuple[Floats, Indices]:
    inner = ((grid > 0) & (grid < grid.max(axis=0))).all(axis=1)
    offsets = np.random.default_rng(seed).uniform(-0.33, 0.33, grid.shape)
    offsets[:, 0] += grid[:, 1] % 2 / 2 - 0.25
    nodes = grid + offsets * inner[:, None]
    return nodes, Delaunay(nodes).simplices
