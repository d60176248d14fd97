"""Twisted, cambered blades and their sections, with a transonic pressure."""

from dataclasses import dataclass, replace

import numpy as np

from unfold_precice.arrays import Floats

from .sample import Sample, joined
from .sheets import Count, sheet, split

_ROWS_THROUGH = 4  # nodes through the thickness, on a tip cap or a blunt trailing edge


@dataclass(frozen=True)
class Blade:
    """A NACA section of root chord 1 along x, stacked along z.

    thickness, camber: over the chord.
    twist: degrees from root to tip.
    taper: the tip's chord.
    blunt: the trailing edge's thickness over the greatest; 0 is sharp.
    shock: the pressure jump on the suction face; 0 for none.
    """

    thickness: float = 0.06
    camber: float = 0.05
    twist: float = 35.0
    span: float = 2.0
    taper: float = 0.75
    blunt: float = 0.0
    shock: float = 0.7

    def at(self, x: Floats, height: Floats, through: Floats) -> tuple[Floats, Floats, Floats]:
        """Points, pressure and face at fractions of the chord, span and half thickness (±1)."""
        x, height, through = np.broadcast_arrays(x, height, through)
        naca = 0.2969 * np.sqrt(x) + np.polyval([-0.1036, 0.2843, -0.3516, -0.126, 0], x)
        y = 4 * self.camber * x * (1 - x) + through * self.thickness * (
            5 * naca + self.blunt * x / 2
        )
        chord = 1 + (self.taper - 1) * height
        turned = chord * (x - 0.4 + 1j * y) * np.exp(1j * np.radians(self.twist) * height)
        points = np.column_stack([turned.real, turned.imag, self.span * height])
        suction, pressed = (self._pressure(sign * np.sqrt(x), height) for sign in (1, -1))
        pressure = (suction * (1 + through) + pressed * (1 - through)) / 2
        return points, pressure, np.trunc(through) * ((x > 1e-12) & (x < 1 - 1e-12))

    def _pressure(self, around: Floats, height: Floats) -> Floats:
        """`around` is ±sqrt(x), which runs smoothly round the nose onto the suction face."""
        x = np.minimum(around**2, 1)
        stagnation = np.exp(-(((around + 0.035) / 0.075) ** 2))
        peak = -1.3 * np.exp(-(((around - 0.12) / 0.085) ** 2))
        lift = -0.9 * around * (1 - x) ** 0.85
        supersonic = (1 + np.tanh((around - 0.25) / 0.08)) / 2
        ahead = (1 - np.tanh((x - 0.5 - 0.12 * height) / 0.015)) / 2
        loading = 0.8 + 0.2 * np.sin(2.5 * height)
        return stagnation + loading * (peak + lift - self.shock * supersonic * ahead) + 0.15 * x


def blade(
    nodes: Count = (148, 99),
    layout: str = "quads",
    *,
    cap: bool = False,
    clustering: float = 1.0,
    seed: int = 0,
    **shape: float,
) -> Sample:
    """A blade that is open at the root, and at the tip unless it has a `cap`.

    nodes: in all, or (round the section, along the span); few of the latter stretch the cells.
    layout: one of `sheets.LAYOUTS`.
    clustering: 1 is cosine spacing along the chord, 0 is even spacing.
    shape: the fields of `Blade`. A smaller `thickness` keeps each node's pressure.
    """
    body = Blade(**shape)
    around, rows = split(nodes, 1.5)
    around += around % 2 if cap else 0  # the cap joins nodes that face each other

    def chordwise(t: Floats) -> Floats:
        return clustering * np.sin(np.pi * t / 2) ** 2 + (1 - clustering) * t

    def skin(u: Floats, v: Floats) -> tuple[Floats, Floats, Floats]:
        return body.at(chordwise(np.abs(1 - 2 * u)), v, np.sign(1 - 2 * u))

    def base(u: Floats, v: Floats) -> tuple[Floats, Floats, Floats]:
        return body.at(np.ones_like(u), v, 2 * u - 1)

    def tip(u: Floats, v: Floats) -> tuple[Floats, Floats, Floats]:
        return body.at(chordwise(u), np.ones_like(u), 2 * v - 1)

    parts = [sheet(skin, around + 1, rows, layout, seed)]
    if body.blunt:
        parts.append(sheet(base, _ROWS_THROUGH, rows, layout, seed))
    if cap:
        parts.append(sheet(tip, around // 2 + 1, _ROWS_THROUGH, layout, seed))
    return joined(*parts).welded()


def section(nodes: int = 200, **shape: float) -> Sample:
    """The root section as a closed 2D curve, counter-clockwise from the trailing edge."""
    body = Blade(**shape)
    t = np.linspace(1, -1, nodes + 1)[: None if body.blunt else -1]
    points, pressure, face = body.at(np.sin(np.pi * t / 2) ** 2, np.zeros_like(t), np.sign(t))
    ring = np.arange(len(t))
    return Sample(points[:, :2], (np.column_stack([ring, np.roll(ring, -1)]),), pressure, face)


def strip(nodes: int = 200, layout: str = "quads", depth: float = 1.0, **shape: float) -> Sample:
    """A section of `nodes` nodes, extruded one cell along z as quasi-2D solvers do."""
    body = replace(Blade(**shape), twist=0.0, taper=1.0)

    def wall(u: Floats, v: Floats) -> tuple[Floats, Floats, Floats]:
        points, pressure, face = body.at(np.cos(np.pi * u) ** 2, 0 * v, np.sign(1 - 2 * u))
        return points + np.outer(v, [0, 0, depth]), pressure, face

    return sheet(wall, nodes + 1, 2, layout).welded()
