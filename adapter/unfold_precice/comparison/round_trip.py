"""The paper's measure of error, which needs no exact solution."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats

NEAR_ZERO = 0.01  # of the largest |P|; relative errors mean nothing below it


class RoundTrip(NamedTuple):
    """For each node, with P' mapped there and back. Halved, because two mappings were made.

    absolute: |P - P'| / 2.
    relative: |P - P'| / (2 |P|), or NaN where P is near zero.
    """

    absolute: Floats
    relative: Floats

    @property
    def near_zero(self) -> int:
        return int(np.isnan(self.relative).sum())

    @property
    def largest_relative(self) -> float:
        """NaN if P is zero everywhere."""
        return float(np.fmax.reduce(self.relative))

    @property
    def rms(self) -> float:
        return float(np.sqrt(np.mean(self.absolute**2)))


def round_trip_errors(given: Floats, returned: Floats) -> RoundTrip:
    """Of values (n,) or (n, components); a vector counts by its length."""
    absolute, sizes = (
        np.linalg.norm(values.reshape(len(given), -1), axis=1)
        for values in ((given - returned) / 2, given)
    )
    return RoundTrip(absolute, absolute / np.where(sizes > NEAR_ZERO * sizes.max(), sizes, np.nan))
