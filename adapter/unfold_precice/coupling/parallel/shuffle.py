"""Move values between the ranks that hold vertices and those that map them."""

from math import prod
from typing import Any

import numpy as np

from ...arrays import Floats, Indices
from .shares import inside


class Shuffle:
    """Each rank gets the points that lie in its one of `boxes`, which may overlap."""

    def __init__(self, points: Floats, boxes: Floats, ranks: Any):
        self._ranks, self._held = ranks, len(points)
        low, high = points.min(axis=0, initial=np.inf), points.max(axis=0, initial=-np.inf)
        near = ((boxes[:, 0] <= high) & (low < boxes[:, 1])).all(axis=1)
        chosen = [
            np.flatnonzero(inside(points, box)) if is_near else np.empty(0, int)
            for box, is_near in zip(boxes, near, strict=True)
        ]
        self._order = np.concatenate(chosen)
        self._sent = np.array([len(part) for part in chosen])
        self._received = np.array(ranks.alltoall(self._sent.tolist()))

    def spread(self, held: Indices) -> Indices:
        return self._exchange(held[self._order], self._sent, self._received)

    def collect(self, local: Floats) -> Floats:
        """Back to the holders. The ranks' values for one vertex add up."""
        returned = self._exchange(local, self._received, self._sent)
        columns = returned.T if returned.ndim == 2 else returned[None]
        sums = [np.bincount(self._order, column, self._held) for column in columns]
        return np.stack(sums, axis=1, dtype=float).reshape(self._held, *local.shape[1:])

    def _exchange(self, values: Indices, sent: Indices, received: Indices) -> Indices:
        width = prod(values.shape[1:])
        arrived = np.empty((received.sum(), *values.shape[1:]), values.dtype)
        sending = [np.ascontiguousarray(values), sent * width]
        self._ranks.Alltoallv(sending, [arrived, received * width])
        return arrived
