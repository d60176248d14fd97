"""Thin blades that stand on the wall y = 0, in a wind along x."""

from dataclasses import dataclass

import numpy as np

from .material import Material
from .surface import Surface

DYNAMIC_PRESSURE = 0.5 * 1.225 * 90**2  # air at 90 m/s
PANELS = (24, 20)  # of the fluid, on each face
GLASS_FIBRE = Material(youngs_modulus=20e9, poissons_ratio=0.3)


@dataclass(frozen=True)
class Blade:
    """NACA four-digit sections. Lengths are in metres, angles in degrees, pairs (root, tip)."""

    span: float = 1.0
    chord: tuple[float, float] = (0.32, 0.2)
    incidence: tuple[float, float] = (5.0, -1.0)
    sweep: float = -8.0
    thickness: float = 0.06
    camber: float = 0.02

    def shape(self, along: np.ndarray, out: np.ndarray, up: np.ndarray) -> np.ndarray:
        """Map the unit cube to the blade: nose to tail, root to tip, lower to upper face.

        Even steps crowd towards the edges, where the pressure changes fastest.
        """
        along, out, up = np.broadcast_arrays(along, out, up)
        x = (1 - np.cos(np.pi * along)) / 2
        station = (np.sin(np.pi * out / 2) + np.sin(np.pi * out / 2) ** 2) / 2
        profile = 0.2969 * np.sqrt(x) + np.polyval([-0.1036, 0.2843, -0.3516, -0.1260, 0], x)
        rounded_tip = np.sqrt(1 - station**6)
        z = 4 * self.camber * x * (1 - x) + 5 * self.thickness * profile * rounded_tip * (
            2 * up - 1
        )
        chord = np.interp(station, (0, 1), self.chord)
        angle = np.radians(np.interp(station, (0, 1), self.incidence))
        section = chord * (x - 0.25 + 1j * z) * np.exp(-1j * angle)
        y = self.span * station
        return np.stack([section.real + y * np.tan(np.radians(self.sweep)), y, section.imag], -1)

    def surface(self, chordwise: int, spanwise: int) -> Surface:
        return Surface.from_grid(self.shape(*np.moveaxis(skin_places(chordwise, spanwise), -1, 0)))


def skin_places(chordwise: int, spanwise: int) -> np.ndarray:
    """(rows, columns, 3) places in the unit cube, for so many quads on each face.

    Rows run from the tail along the lower face, round the nose and back; columns root to tip.
    """
    around, out = np.mgrid[-chordwise : chordwise + 1, : spanwise + 1]
    return np.stack([np.abs(around) / chordwise, out / spanwise, around > 0], axis=-1)


def wetted_nodes(numbers: np.ndarray) -> np.ndarray:
    """The skin of a blade's 3D grid of nodes, in the order of `skin_places`."""
    return np.concatenate([numbers[:0:-1, :, 0], numbers[:, :, -1]])
