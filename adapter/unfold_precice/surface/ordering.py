"""An order of the nodes that follows space, and the nodes that coincide."""

import numpy as np

from ..arrays import Floats, Indices
from ..compiled import kernel
from ..vectors import distance, row

_BITS = 21
_SWEEP = np.array([0.4142135623730951, 0.7320508075688772, 0.5408595317508573])  # no grid's axis


def spatial_order(points: Floats) -> Indices:
    """Sort along a Morton curve: neighbours stay close in memory, whatever order came in."""
    low = np.array([column.min() for column in points.T])
    size = max(np.ptp(column) for column in points.T) or 1.0
    return np.argsort(_morton_codes(points, low, (2**_BITS - 2) / size))


def in_spatial_order(points: Floats, facets: Indices) -> Indices:
    """The order of the facets by their centres."""
    return spatial_order(sum(points[corner] for corner in facets.T))


@kernel
def _morton_codes(points: Floats, low: Floats, scale: float) -> Indices:
    codes = np.empty(len(points), np.int64)
    for index in range(len(points)):
        code = 0
        for axis in range(3):
            bits = int((points[index, axis] - low[axis]) * scale + 0.37)  # off any grid's lines
            bits = (bits | bits << 32) & 0x1F00000000FFFF
            bits = (bits | bits << 16) & 0x1F0000FF0000FF
            bits = (bits | bits << 8) & 0x100F00F00F00F00F
            bits = (bits | bits << 4) & 0x10C30C30C30C30C3
            code |= ((bits | bits << 2) & 0x1249249249249249) << axis
        codes[index] = code
    return codes


def coincident(points: Floats, tolerance: float) -> Indices:
    """For each point, the index of one that stands for all within `tolerance` of it."""
    heights = np.einsum("ni,i->n", points - points[0], _SWEEP)
    return _sweep(points, heights, np.argsort(heights), tolerance)


@kernel
def _sweep(points: Floats, heights: Floats, order: Indices, tolerance: float) -> Indices:
    leaders = np.empty(len(points), np.int64)
    for rank in range(len(order)):
        point = order[rank]
        leaders[point] = point
        for earlier in range(rank - 1, -1, -1):
            other = order[earlier]
            if heights[point] - heights[other] > tolerance:
                break
            if distance(row(points, point), row(points, leaders[other])) <= tolerance:
                leaders[point] = leaders[other]
                break
    return leaders
