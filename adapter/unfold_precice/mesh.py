"""Nodes and, where known, the cells between them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Indices, as_floats, require_finite
from .errors import InputError

MOST_NODES = 20_000_000  # keeps every index of the set-up within 32 bits
_LARGEST = 1e29
_CELL_WIDTHS = {2: (2, 3), 3: (2, 3, 4, 6, 8, 9)}


class Mesh:
    """A surface in 3D or a curve in 2D. It keeps read-only copies of its arrays.

    points: (n, 2) or (n, 3) coordinates.
    cells: an (m, k) array of node indices from 0, or a list of such arrays, in VTK's node order.
        In 3D k is 3, 4, 6, 8 or 9 (linear and quadratic triangles and quads), or 2 for lines;
        in 2D it is 2 or 3 (linear and quadratic edges).
    sides: (n,) whole numbers that keep coincident sheets apart. The sheet with the larger label
        wets the front of a shell.
    """

    def __init__(self, points: ArrayLike, cells: Any = None, sides: ArrayLike | None = None):
        self.points: Floats = _read_only(_checked_points(points))
        self.cells: tuple[Indices, ...] = tuple(
            _read_only(_checked_cells(block, self.points)) for block in _blocks(cells)
        )
        self.sides: Indices | None = None
        if sides is not None:
            self.sides = _read_only(_checked_sides(sides, len(self.points)))

    @property
    def dimension(self) -> int:
        return self.points.shape[1]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mesh) or len(self.cells) != len(other.cells):
            return False
        mine: Any
        theirs: Any
        mine, theirs = ((mesh.points, mesh.sides, *mesh.cells) for mesh in (self, other))
        return all(map(np.array_equal, mine, theirs))

    def __hash__(self) -> int:
        return hash(self.points.shape)

    def __repr__(self) -> str:
        cells = sum(map(len, self.cells))
        return f"Mesh({len(self.points)} nodes, {cells} cells, {self.dimension}D)"


def _read_only(array: Indices) -> Indices:
    copy = array.copy()
    copy.flags.writeable = False
    return copy


def _checked_points(given: ArrayLike) -> Floats:
    points = as_floats("Coordinates", given)
    if points.size == 0:
        raise InputError("The mesh has no nodes. Check that the right patch was selected.")
    if points.ndim != 2 or points.shape[1] not in _CELL_WIDTHS:
        raise InputError(f"Coordinates must have shape (n, 2) or (n, 3), not {points.shape}.")
    if len(points) > MOST_NODES:
        raise InputError(
            f"The mesh has {len(points):,} nodes; one process takes {MOST_NODES:,} at most. "
            "Split it over MPI ranks."
        )
    require_finite("Coordinates", points)
    if max(points.max(), -points.min()) >= _LARGEST:
        node = np.abs(points).max(axis=1).argmax()
        raise InputError(
            f"Node {node} is at {points[node]}, which looks like a fill value. Remove it."
        )
    return points


def _blocks(cells: Any) -> list[Any]:
    """Accept one array, a list of arrays, or a list of single cells of any lengths."""
    if cells is None:
        return []
    if not isinstance(cells, list | tuple):
        return [cells] if np.size(cells) else []
    entries = [entry for entry in cells if not hasattr(entry, "__len__") or len(entry)]
    if not all(hasattr(entry, "__len__") for entry in entries):
        return [cells]
    if any(hasattr(entry[0], "__len__") for entry in entries):
        return entries
    widths = dict.fromkeys(map(len, entries))
    return [[entry for entry in entries if len(entry) == width] for width in widths]


def _checked_cells(given: ArrayLike, points: Floats) -> Indices:
    cells = as_floats("Cells", given)
    count, dimension = points.shape
    if cells.ndim != 2 or cells.shape[1] not in _CELL_WIDTHS[dimension]:
        raise InputError(
            f"Cells in {dimension}D must have shape (m, k) with k in {_CELL_WIDTHS[dimension]}, "
            f"not {cells.shape}. Pass one array for each kind of cell."
        )
    wrong = ~((cells >= 0) & (cells < count) & (cells == np.floor(cells))).all(axis=1)
    if wrong.any():
        first = wrong.argmax()
        raise InputError(
            f"Cell {first} is {np.asarray(given)[first].tolist()}, but nodes are whole numbers "
            f"from 0 to {count - 1}. Subtract 1 if they count from 1."
        )
    return cells.astype(np.int32)


def _checked_sides(given: ArrayLike, count: int) -> Indices:
    sides = as_floats("Side labels", given)
    if sides.shape != (count,) or not (np.isfinite(sides) & (sides == np.floor(sides))).all():
        raise InputError(f"Side labels must be {count} whole numbers, one for each node.")
    return sides.astype(np.int64)
