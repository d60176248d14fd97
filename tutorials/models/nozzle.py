"""A round nozzle along x, and the steady quasi-one-dimensional flow of hot gas through it."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.optimize import brentq

from .surface import Surface

WALL_THICKNESS = 0.004


def wall(along: np.ndarray, across: np.ndarray, around: np.ndarray) -> np.ndarray:
    """Map the unit cube to the wall: inlet to exit, gas to coolant, once round. Throat at x = 0."""
    along, across, around = np.broadcast_arrays(along, across, around)
    x = 0.3 * along - 0.1
    radius = 0.06 - 0.03 * np.exp(-((x / 0.06) ** 2)) + 0.6 * x**2 + WALL_THICKNESS * across
    angle = 2 * np.pi * around
    return np.stack([x, radius * np.cos(angle), radius * np.sin(angle)], axis=-1)


def wetted_surface(lengthwise: int, round_about: int) -> Surface:
    along = np.linspace(0, 1, lengthwise + 1)[:, None]
    return Surface.from_grid(wall(along, np.zeros(1), np.linspace(0, 1, round_about + 1)))


@dataclass(frozen=True)
class Gas:
    """A perfect gas and its state in the chamber, in SI units."""

    pressure: float
    temperature: float = 1500.0
    gamma: float = 1.4
    heat_capacity: float = 1100.0
    viscosity: float = 5e-5
    prandtl: float = 0.72

    def area_ratio(self, mach: float) -> float:
        """Over the sonic area, in isentropic flow."""
        exponent = (self.gamma + 1) / (2 * self.gamma - 2)
        return (self._stagnation(mach) / self._stagnation(1.0)) ** exponent / mach

    def flow(self, x: np.ndarray, area: np.ndarray) -> "Flow":
        """The choked flow through these sections: subsonic up to the throat, then supersonic."""
        contour = CubicSpline(x, area)
        throat = min(contour.derivative().roots(extrapolate=False), key=contour)
        sonic_area = min(contour(throat), area.min())
        mach = np.array(
            [
                brentq(lambda m, r=ratio: self.area_ratio(m) - r, 1, 50 if beyond else 1e-6)
                for ratio, beyond in zip(area / sonic_area, x > throat, strict=True)
            ]
        )
        return Flow(self, area, sonic_area, mach, self._stagnation(mach))

    def _stagnation(self, mach: np.ndarray) -> np.ndarray:
        return 1 + (self.gamma - 1) / 2 * mach**2


@dataclass(frozen=True)
class Flow:
    """Arrays have one value a section. `stagnation` is total over static temperature."""

    gas: Gas
    area: np.ndarray
    sonic_area: float
    mach: np.ndarray
    stagnation: np.ndarray

    @property
    def pressure(self) -> np.ndarray:
        return self.gas.pressure * self.stagnation ** (self.gas.gamma / (1 - self.gas.gamma))

    @property
    def mass_flux(self) -> np.ndarray:
        gas = self.gas
        sound = np.sqrt((gas.gamma - 1) * gas.heat_capacity * gas.temperature / self.stagnation)
        return gas.gamma * self.pressure * self.mach / sound

    def heat_flux(self, wall_temperature: np.ndarray, streaks: np.ndarray) -> np.ndarray:
        """By Bartz's correlation, (round, sections). `streaks` scales the gas's temperature."""
        gas = self.gas
        throat_diameter = np.sqrt(4 * self.sonic_area / np.pi)
        throat_flux = self.mass_flux * self.area / self.sonic_area
        film = (
            0.026
            * (gas.viscosity / throat_diameter) ** 0.2
            * (gas.heat_capacity / gas.prandtl**0.6)
            * throat_flux**0.8
            * (self.sonic_area / self.area) ** 0.9
            * (wall_temperature / gas.temperature * self.stagnation / 2 + 0.5) ** -0.68
            * self.stagnation**-0.12
        )
        recovery = (1 + np.cbrt(gas.prandtl) * (self.stagnation - 1)) / self.stagnation
        return film * (streaks * gas.temperature * recovery - wall_temperature)
