"""A Kirchhoff plate in the plane z = 0, in scikit-fem's bicubic Bogner-Fox-Schmit elements."""

import numpy as np
import skfem
from scipy.sparse.linalg import splu
from skfem.helpers import dd, ddot, trace

from .material import Material
from .surface import Surface


class Plate:
    """A rectangle with nodes at these x and y, clamped along its first x."""

    def __init__(self, x: np.ndarray, y: np.ndarray, thickness: float, material: Material):
        self.surface = Surface.from_grid(np.stack(np.meshgrid(x, y, 0, indexing="ij"), -1)[:, :, 0])
        mesh = skfem.MeshQuad.init_tensor(x, y)
        self._basis = skfem.Basis(mesh, skfem.ElementQuadBFS(), intorder=6)
        poisson = material.poissons_ratio
        rigidity = material.youngs_modulus * thickness**3 / (12 * (1 - poisson**2))
        bending = skfem.BilinearForm(
            lambda u, v, _: (
                (1 - poisson) * ddot(dd(u), dd(v)) + poisson * trace(dd(u)) * trace(dd(v))
            )
        )
        clamped = self._basis.get_dofs(lambda place: place[0] == x[0])
        self._free = self._basis.complement_dofs(clamped)
        stiffness = rigidity * bending.assemble(self._basis)
        self._factors = splu(stiffness[self._free][:, self._free].tocsc())

    def displacement(self, points: np.ndarray, forces: np.ndarray) -> np.ndarray:
        """(n, 3) under forces at (n, 3) points on or beside the plate, which moves along z only."""
        nodes = self._basis.mesh.p
        margin = 1e-12 * np.ptp(nodes)
        places = np.clip(points[:, :2], nodes.min(axis=1) + margin, nodes.max(axis=1) - margin)
        shapes = self._basis.probes(places.T).tocsc()[:, self._free]
        return np.outer(shapes @ self._factors.solve(shapes.T @ forces[:, 2]), (0, 0, 1))
