"""A thin flap, clamped along its leading edge, in a frame that has its mid-plane at z = 0."""

import numpy as np
from scipy.ndimage import zoom
from scipy.spatial.transform import Rotation

from .blade import GLASS_FIBRE, Blade
from .panel_method import panel_forces, pressure_coefficient
from .plate import Plate
from .surface import Surface

CHORD, SPAN = 0.3, 0.6
FLAP = Blade(SPAN, (CHORD, CHORD), incidence=(0, 0), sweep=0, thickness=0.04, camber=0)
COARSE_PANELS, FINE_PANELS = (14, 10), (24, 16)
DYNAMIC_PRESSURE = 0.5 * 1.225 * 50**2
TO_WIND = Rotation.from_euler("y", 5, degrees=True).as_matrix()


def plate() -> Plate:
    x, y = CHORD * np.linspace(-0.25, 0.75, 13), np.linspace(0, SPAN, 18)
    return Plate(x, y, thickness=0.003, material=GLASS_FIBRE)


def air_forces(surface: Surface, displacement: np.ndarray) -> np.ndarray:
    """On the nodes of both faces, at the full dynamic pressure."""
    grid = (surface.points + displacement)[surface.numbers]
    pressure = DYNAMIC_PRESSURE * pressure_coefficient(grid @ TO_WIND.T)
    return surface.share(panel_forces(grid, pressure))


def equilibrium() -> tuple[np.ndarray, np.ndarray]:
    """Forces and displacement, found in one process through the plate's shape functions."""
    surface, structure = FLAP.surface(*FINE_PANELS), plate()
    displacement = np.zeros_like(surface.points)
    for _ in range(50):
        forces = air_forces(surface, displacement)
        change = structure.displacement(surface.points, forces) - displacement
        displacement += 0.7 * change
        if np.abs(change).max() < 1e-4 * np.abs(displacement).max():
            return forces, displacement
    raise RuntimeError("The flap found no equilibrium. Lower the dynamic pressure.")


def carry_over(old: Surface, values: np.ndarray, new: Surface) -> np.ndarray:
    """Nodal values on a remeshed flap, whose grid covers the same parameters as the old one."""
    zooms = (*np.divide(new.numbers.shape, old.numbers.shape), 1)
    return new.at_nodes(zoom(values[old.numbers], zooms, order=1, mode="nearest"))


def figures(forces: np.ndarray, displacement: np.ndarray) -> dict[str, float]:
    return {"normal_force": forces[:, 2].sum(), "deflection_mm": 1e3 * displacement[:, 2].max()}
