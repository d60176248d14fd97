"""Moments at the solid's nodes, as forces on their neighbours."""

import numpy as np

from ..arrays import Floats, Indices
from ..vectors import sums_at
from .blocks import membership


class Couples:
    """The least forces that give each moment, on the nodes that share a cell with its node."""

    def __init__(self, points: Floats, cells: list[Indices]):
        count = len(points)
        members = membership(cells, count)
        self._centre, self._member = (members.T @ members).tocoo().coords
        offsets = points[self._member] - points[self._centre]
        sizes = np.bincount(self._centre, minlength=count)[self._centre, None]
        self._arms = offsets - sums_at(self._centre, offsets, count)[self._centre] / sizes
        spread = np.stack(
            [sums_at(self._centre, self._arms * axis[:, None], count) for axis in self._arms.T], 1
        )
        # The ridge serves straight edges in 2D, and nodes that no cell uses.
        trace = np.trace(spread, axis1=1, axis2=2)
        diagonal = np.where(trace > 0, (1 + 1e-14) * trace, 1)
        self._inverse_inertia = np.linalg.inv(diagonal[:, None, None] * np.eye(3) - spread)

    def forces(self, moments: Floats) -> Floats:
        spins = np.einsum("nij,nj->ni", self._inverse_inertia, moments)
        return sums_at(self._member, np.cross(spins[self._centre], self._arms), len(moments))
