"""Data within one time window, with time running from 0 to 1."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats

Key = tuple[str, str]  # a mesh and a data
SAME_TIME = 1e-7


@dataclass(frozen=True)
class Waveform:
    """Linear between its samples, and constant beyond them."""

    times: Sequence[float]
    samples: Sequence[Floats]

    def at(self, time: float) -> Floats:
        after = min(int(np.searchsorted(self.times, time - SAME_TIME)), len(self.times) - 1)
        if after == 0 or time > self.times[after] - SAME_TIME:
            return self.samples[after]
        share = (time - self.times[after - 1]) / (self.times[after] - self.times[after - 1])
        return (1 - share) * self.samples[after - 1] + share * self.samples[after]


@dataclass(frozen=True)
class Delivery:
    """What a link sends: samples at `times`, mapped only when asked for, on the mesh of then."""

    times: Sequence[float]
    values: Callable[[Key, float], Floats | float]


def merged(*grids: Sequence[float]) -> list[float]:
    """The times after 0 that are in any of the grids, and 1."""
    times = [0.0]
    for time in sorted(time for grid in grids for time in grid):
        if times[-1] + SAME_TIME < time < 1 - SAME_TIME:
            times.append(time)
    return [*times[1:], 1.0]
