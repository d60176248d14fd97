"""Find the times at which a subcycling solver wrote, which preCICE's API does not tell.

Between those times the waveform is a straight line, so they show as its bends.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np

from ...arrays import Floats
from ..waveform import SAME_TIME, merged

MOST_SUBSTEPS = 1024
_GOLDEN = (3 - 5**0.5) / 2  # far from every simple fraction, so no symmetry hides a bend
_RESOLUTION = 1e-11
_TIME_BLUR = 1e-13  # preCICE takes times within 1e-14 for equal

Straight = Callable[[float, float], bool]


def is_straight(read: Callable[[float], Floats], start: float, end: float, noise: float) -> bool:
    between = read(start + _GOLDEN * (end - start)) - (1 - _GOLDEN) * read(start)
    return bool(np.abs(between - _GOLDEN * read(end)).max(initial=0) <= noise)


def noise_level(read: Callable[[float], Floats], times: Sequence[float], size: float) -> float:
    """Rounding in the values, in the time late in a long run, and in a very short window."""
    first = read(0.0)
    change = max(np.abs(read(time) - first).max(initial=0) for time in (_GOLDEN * times[0], *times))
    return (1e-9 + _TIME_BLUR / size) * change + 1e-13 * np.abs(first).max(initial=0)


def sample_times(straight: Straight, expected: Sequence[float]) -> list[float] | None:
    """`expected` if the waveform is straight between those; `None` if it has too many bends."""
    if all(straight(*span) for span in pairwise([0.0, *expected])):
        return list(expected)
    bends = [0.0]
    while not straight(bends[-1], 1.0):
        if len(bends) > MOST_SUBSTEPS:
            return None
        bends.append(_next_bend(straight, bends[-1]))
        if len(bends) == 2 and bends[1] * MOST_SUBSTEPS >= 1:
            # Equal steps are usual, and steady data shows only the first of them.
            even = merged((bends[1] * np.arange(1, 1 / bends[1])).tolist())
            if all(straight(*span) for span in pairwise([0.0, *even])):
                return even
    return merged(bends)


def _next_bend(straight: Straight, start: float) -> float:
    low, high = start, 1.0
    while high - low > _RESOLUTION:
        middle = (low + high) / 2
        low, high = (middle, high) if straight(start, middle) else (low, middle)
    # A slight bend rises out of the noise only a little after its time.
    for denominator, reach in ((100, 1e-5), (10 * MOST_SUBSTEPS, 1e-8)):
        simple = float(Fraction(high).limit_denominator(denominator))
        if abs(simple - high) < reach and simple > start and straight(start, simple):
            return simple
    return max(high, start + SAME_TIME)
