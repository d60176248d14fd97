"""Check a pressure and what is said about it, and apply the distribution that fits."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, as_floats, require_finite
from ..build import Build
from ..errors import InputError, require_choice
from ..guards import require_one_sheet
from ..mesh import Mesh
from ..settings import SIDES
from . import WETTED
from .blocks import blocks_of
from .distribution import Distribution, Distributor, shared_equally
from .patches import cell_patches
from .shapes import SolidShapes
from .wetted_side import into_the_fluid


class PressureLoads:
    """Keeps each distribution that it has built."""

    def __init__(self, build: Build, fluid: Mesh, solid: Mesh):
        placement, quality = build.placements["fluid"], build.quality("fluid")
        self._mesh, self._fluid, self._solid = fluid, placement.target, placement.source
        self._doubles = build.nodes("fluid").doubles
        is_beam = self._solid.is_curve and self._mesh.dimension == 3
        shapes = None if is_beam else SolidShapes(self._solid, solid.cells)
        facet = placement.location.facet[np.argsort(placement.nodes)]
        distributor = Distributor(self._fluid, self._solid, shapes, facet, quality)
        self._distributors = {"solid": distributor, "fluid": replace(distributor, shapes=None)}
        self._of_cells: dict[tuple[str, str, str | None], Distribution] = {}
        self._of_faces: dict[str, tuple[Floats, Distribution]] = {}

    def forces(
        self,
        pressure: ArrayLike,
        on: str,
        to: str,
        area_vectors: ArrayLike | None,
        wetted: str | None,
    ) -> tuple[Floats, Floats]:
        """Forces on the solid's nodes, and on fluid nodes that have no solid cell underneath.

        Both are in the fluid's frame. With `to` "fluid", all are on the fluid's nodes.
        """
        require_choice("place of the pressure", on, ("nodes", "faces"))
        require_choice("side", to, SIDES)
        if wetted is not None:
            require_choice("wetted side", wetted, WETTED)
            if area_vectors is not None:
                raise InputError("The area_vectors already say which side is wetted. Omit wetted.")
        if area_vectors is not None or not self._mesh.cells:
            on = "nodes"  # which may be the centres of faces
        values = self._checked(pressure, on)
        if area_vectors is not None:
            distribution = self._for_faces(to, area_vectors)
        else:
            if not self._mesh.cells:
                require_one_sheet(self._doubles, values[:, None], self._mesh)
                values = shared_equally(self._fluid, values[:, None])[:, 0]
            if (to, on, wetted) not in self._of_cells:
                self._of_cells[to, on, wetted] = self._for_cells(to, on, wetted)
            distribution = self._of_cells[to, on, wetted]
        on_solid, on_fluid = self._distributors[to].forces(distribution, values)
        return on_solid[:, : self._mesh.dimension], on_fluid[:, : self._mesh.dimension]

    def _count(self, on: str) -> int:
        return len(self._mesh.points) if on == "nodes" else sum(map(len, self._mesh.cells))

    def _checked(self, pressure: ArrayLike, on: str) -> Floats:
        values, count = as_floats("Pressures", pressure), self._count(on)
        if values.shape not in ((count,), (count, 1)):
            other = "faces" if on == "nodes" else "nodes"
            hint = f' Pass on="{other}".' if values.shape == (self._count(other),) else ""
            raise InputError(
                f"Expected one pressure for each of the fluid's {count} {on}, not shape "
                f"{values.shape}.{hint}"
            )
        require_finite("Pressures", values)
        return values.ravel()

    def _for_faces(self, to: str, given: ArrayLike) -> Distribution:
        vectors = as_floats("Area vectors", given)
        if vectors.shape != self._mesh.points.shape:
            raise InputError(
                f"Area vectors must have shape {self._mesh.points.shape}, not {vectors.shape}: "
                "the fluid's points are then the centres of its faces, with one vector each."
            )
        if to not in self._of_faces or not np.array_equal(vectors, self._of_faces[to][0]):
            require_finite("Area vectors", vectors)
            in_space = np.pad(vectors, [(0, 0), (0, 3 - self._mesh.dimension)])
            self._of_faces[to] = vectors.copy(), self._distributors[to].of_faces(in_space)
        return self._of_faces[to][1]

    def _for_cells(self, to: str, on: str, wetted: str | None) -> Distribution:
        fluid, cells, depth = self._fluid, self._mesh.cells, self._depth()
        two_sided = self._distributors[to].quality.two_sided[fluid.given_of[fluid.facets[:, 0]]]
        signs = into_the_fluid(fluid, self._solid, two_sided, wetted)
        blocks = blocks_of(fluid, cells)[0]
        groups = [cell_patches(block, fluid.given_points, signs, on, depth) for block in blocks]
        return self._distributors[to].of_patches(groups, self._count(on))

    def _depth(self) -> Floats:
        """What gives a curve its area: unit depth in 2D, the solid's in a quasi-2D case."""
        if not self._fluid.is_curve:
            return np.zeros(3)
        if self._mesh.dimension == 2:
            return self._fluid.plane_normal
        if self._solid.section is None:
            raise InputError(
                "The fluid's points form a curve, which has no area for pressure to act on. "
                "Give the fluid its cells, or pass area_vectors."
            )
        return self._fluid.plane_normal * np.linalg.norm(self._solid.section.depth)
