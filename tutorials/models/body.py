"""Linear elasticity and heat conduction in 27-node bricks, assembled by scikit-fem."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
import skfem
from scipy import sparse
from scipy.sparse.linalg import splu

from .material import Material
from .surface import Surface, merge_coincident

Shape = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
AXES = range(3)


class Body:
    """The image of the unit cube under a right-handed `shape`, with so many bricks a side.

    Nodes that the shape brings together are one node. `numbers` arranges the nodes in a 3D grid,
    and a face is (axis, 0 or 1). Loads and displacements are (nodes, 3).
    """

    def __init__(self, shape: Shape, bricks: tuple[int, int, int], material: Material):
        self.material = material
        self._cube = skfem.MeshHex.init_tensor(*(np.linspace(0, 1, n + 1) for n in bricks))
        quadratic = skfem.MeshHex2.from_mesh(self._cube)
        self._positions = shape(*quadratic.doflocs)
        mesh = replace(quadratic, doflocs=self._positions.T.copy())
        self._basis = skfem.Basis(mesh, skfem.ElementHex2(), intorder=5)

        distinct, nodes = merge_coincident(self._positions)
        self.points = self._positions[distinct]
        self._tie = sparse.csr_array((np.ones(len(nodes)), (np.arange(len(nodes)), nodes)))
        self.numbers = np.empty([2 * n + 1 for n in bricks], int)
        self.numbers[tuple(np.rint(quadratic.doflocs.T * bricks * 2).astype(int).T)] = nodes

    def face_nodes(self, axis: int, end: int) -> np.ndarray:
        return self.numbers.take(-end, axis)

    def surface(self, grid: np.ndarray) -> tuple[Surface, sparse.csr_array]:
        """The surface through a 2D grid of nodes, and the matrix that picks its nodes' values."""
        nodes, numbers = np.unique(grid, return_inverse=True)
        pick = sparse.eye_array(len(self.points), format="csr")[nodes]
        return Surface(self.points[nodes], numbers.reshape(grid.shape)), pick

    def shape_functions(self, places: np.ndarray) -> sparse.csr_array:
        """(n, nodes) values at (n, 3) places in the unit cube."""
        inside = np.clip(places, 1e-12, 1 - 1e-12)
        return skfem.Basis(self._cube, skfem.ElementHex2()).probes(inside.T) @ self._tie

    def elasticity(self, clamped: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        """The function from nodal loads to displacements."""
        young, poisson = self.material.youngs_modulus, self.material.poissons_ratio
        shear = young / (2 * (1 + poisson))
        lame = 2 * shear * poisson / (1 - 2 * poisson)
        products = self._gradient_products
        blocks = [[lame * products[i][j] + shear * products[j][i] for j in AXES] for i in AXES]
        for i in AXES:
            blocks[i][i] += shear * self._laplacian
        free = np.tile(~np.isin(np.arange(len(self.points)), clamped), 3)
        stiffness = sparse.block_array(blocks, format="csr")[free][:, free]
        factors = splu(stiffness.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0)

        def displacement(loads: np.ndarray) -> np.ndarray:
            unknowns = np.zeros(free.size)
            unknowns[free] = factors.solve(loads.T.ravel()[free])
            return unknowns.reshape(3, -1).T

        return displacement

    def pressure_loads(self, *faces: tuple[int, int]) -> Callable[[np.ndarray], np.ndarray]:
        """The function from a nodal pressure on these faces to nodal loads."""
        matrices = [
            sum(self._face_mass(*face, lambda area, i=i: -area[i]) for face in faces) for i in AXES
        ]
        return lambda pressure: np.column_stack([matrix @ pressure for matrix in matrices])

    def thermal_loads(self) -> Callable[[np.ndarray], np.ndarray]:
        """The function from a nodal rise in temperature to the nodal loads that mimic it."""
        material = self.material
        stress = material.expansion * material.youngs_modulus / (1 - 2 * material.poissons_ratio)
        matrices = [self._assemble(lambda u, v, _, i=i: stress * u * v.grad[i]) for i in AXES]
        return lambda rise: np.column_stack([matrix @ rise for matrix in matrices])

    def conduction(
        self, heated: tuple[int, int], cooled: tuple[int, int], film: float
    ) -> Callable[[np.ndarray], np.ndarray]:
        """The function from a nodal heat flux to the steady rise over the coolant's temperature."""
        inner, outer = (
            self._face_mass(*face, lambda area: np.linalg.norm(area, axis=0))
            for face in (heated, cooled)
        )
        factors = splu((self.material.conductivity * self._laplacian + film * outer).tocsc())
        return lambda flux: factors.solve(inner @ flux)

    @cached_property
    def _gradient_products(self) -> list[list[sparse.csr_array]]:
        return [
            [self._assemble(lambda u, v, _, i=i, j=j: v.grad[i] * u.grad[j]) for j in AXES]
            for i in AXES
        ]

    @cached_property
    def _laplacian(self) -> sparse.csr_array:
        return sum(self._gradient_products[i][i] for i in AXES)

    def _face_mass(self, axis: int, end: int, weight: Callable) -> sparse.csr_array:
        """Integrated on the cube's face, which stays regular where the body's is pinched."""
        facets = self._cube.facets_satisfying(lambda x: x[axis] == end)
        basis = skfem.FacetBasis(self._cube, skfem.ElementHex2(), facets=facets, intorder=5)
        slopes = np.array([basis.interpolate(x).grad for x in self._positions.T])
        area = np.cross(slopes[:, (axis + 1) % 3], slopes[:, (axis + 2) % 3], axis=0)
        density = weight(area if end else -area)
        return self._assemble(lambda u, v, _: density * u * v, basis)

    def _assemble(self, form: Callable, basis: skfem.FacetBasis | None = None) -> sparse.csr_array:
        return self._tie.T @ skfem.BilinearForm(form).assemble(basis or self._basis) @ self._tie
