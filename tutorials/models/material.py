"""Isotropic materials, in SI units."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Material:
    youngs_modulus: float
    poissons_ratio: float
    expansion: float = 0.0
    conductivity: float = 0.0
