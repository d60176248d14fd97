"""An order of the nodes that follows space, and the nodes that coincide."""

import numpy as np

from ..arrays import Floats, Indices
from ..compiled import kernel
from ..vectors import distance, row

_BITS = 21
_OFF_GRID = 0.37  # so that rounding moves no node of a regular grid into another cell
_SWEEP = np.array([0.4142135623730951, 0.7320508075688772, 0.5408595317508573])  # no grid's axis


def spatial_order(points: Floats) -> Indices:
    """Sort along a Morton curve: neighbours stay close in memory, whatever order came in."""
    low = np.array([column.min() for column in points.T])
    size = max(np.ptp(column) for column in points.T) or 1.0
    return np.argsort(_morton_codes(points, low, (2**_BITS - 2) / size))


def in_tree_order(points: Floats, facets: Indices) -> Indices:
    """An order of the facets in which each aligned run of 2^k is split across its longest side."""
    centres = points[facets[:, 0]] + points[facets[:, 1]] + points[facets[:, 2]]
    low = np.array([column.min() for column in centres.T])
    size = max(np.ptp(column) for column in centres.T) or 1.0
    keys = ((centres - low) * (2**_BITS / size) + _OFF_GRID).astype(np.int64) << 32
    keys |= np.arange(len(facets))[:, None]
    _split_at_medians(keys)
    return keys[:, 0] & 0xFFFFFFFF


@kernel
def _split_at_medians(keys: Indices) -> None:
    run = 4
    while run < len(keys):
        run *= 2
    while run > 4:
        for start in range(0, len(keys) - run // 2, run):
            first, last, axis, widest = start, min(start + run, len(keys)) - 1, 0, -1
            for column in range(3):
                low = high = keys[first, column]
                for index in range(first, last + 1, 1 + run // 64):
                    low, high = min(low, keys[index, column]), max(high, keys[index, column])
                if (high >> 32) - (low >> 32) > widest:
                    axis, widest = column, (high >> 32) - (low >> 32)
            middle = start + run // 2
            while first < last:  # Hoare's selection
                pivot, left, right = keys[middle, axis], first, last
                while left <= right:
                    while keys[left, axis] < pivot:
                        left += 1
                    while keys[right, axis] > pivot:
                        right -= 1
                    if left <= right:
                        for column in range(3):
                            keys[left, column], keys[right, column] = (
                                keys[right, column],
                                keys[left, column],
                            )
                        left, right = left + 1, right - 1
                first, last = left if right < middle else first, right if middle < left else last
        run //= 2


@kernel
def _morton_codes(points: Floats, low: Floats, scale: float) -> Indices:
    codes = np.empty(len(points), np.int64)
    for index in range(len(points)):
        code = 0
        for axis in range(3):
            bits = int((points[index, axis] - low[axis]) * scale + _OFF_GRID)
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
