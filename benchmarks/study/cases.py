"""Stand-ins for the paper's meshes, which are not available, with its node counts."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from unfold_precice.arrays import Floats

from ..geometry import Sample, blade, nozzle
from ..geometry.sheets import sheet

_MACH = 0.7


class Case(NamedTuple):
    fluid: Sample
    solid: Sample
    settings: dict[str, Any]


def cylinder_case(scale: float = 1.0) -> Case:
    """Three quarters of a cylinder, with evenly spread nodes."""

    def wall(u: Floats, v: Floats) -> tuple[Floats, Floats, Floats]:
        angle = 1.5 * np.pi * u
        return np.column_stack([np.cos(angle), np.sin(angle), 3 * v]), 2 + np.sin(angle + v), 0 * u

    return Case(sheet(wall, *_counts(40, 26, scale)), sheet(wall, *_counts(29, 19, scale)), {})


def blade_case(scale: float = 1.0) -> Case:
    """14,652 and 5,791 nodes, cut along the span by a plane. The pressure is absolute."""
    fluid, solid = blade(_counts(148, 99, scale)), blade(_counts(76, 76, scale))
    fluid = replace(fluid, pressure=1 + 1.4 / 2 * _MACH**2 * fluid.pressure)
    return Case(fluid, _refined(solid, 15), {"cutting_plane": (0, 0, 0, 1, 0, 0)})


def nozzle_case(scale: float = 1.0) -> Case:
    """A quarter of a nozzle: 6,016 and 3,332 nodes."""
    return Case(nozzle(_counts(64, 94, scale)), nozzle(_counts(49, 68, scale)), {})


def _counts(first: int, second: int, scale: float) -> tuple[int, int]:
    return round(first * scale), round(second * scale)


def _refined(sample: Sample, count: int) -> Sample:
    """With a node in the middle of each of the first `count` quads: 5,791 is prime."""
    (quads,) = sample.cells
    split, middles = quads[:count], len(sample) + np.arange(count)
    fans = np.column_stack([split.ravel(), np.roll(split, -1, axis=1).ravel(), middles.repeat(4)])
    points, pressure, face = (
        np.concatenate([values, values[split].mean(axis=1)])
        for values in (sample.points, sample.pressure, sample.face)
    )
    return Sample(points, (fans, quads[count:]), pressure, face)
