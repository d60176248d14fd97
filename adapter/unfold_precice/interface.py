"""The mapping between one fluid mesh and one solid mesh."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from time import perf_counter
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, eye_array, kron

from . import guards, storage
from .arrays import Floats
from .build import Build, Nodes, surfaces_of
from .errors import InputError, require_choice
from .loads.pressure import PressureLoads
from .mesh import Mesh
from .operators.scaling import with_integral
from .operators.transfer import Transfer
from .quality import Quality, describe
from .settings import CONSTRAINTS, FACES, OTHER, SIDES, Settings
from .surface.surface import Surface
from .unfolding.embedding import Chart

Part = TypeVar("Part")


class Interface:
    """Maps values between two meshes of one surface, or of one curve in 2D.

    `fluid` and `solid` are each a `Mesh` or an (n, 2) or (n, 3) array of points, and `settings`
    are the fields of `Settings`. Both meshes are unfolded here, once; each call that maps values
    is then a product with a sparse matrix. `builds` counts the unfoldings, and `setup_seconds`
    is what the latest one took.
    """

    def __init__(self, fluid: Mesh | ArrayLike, solid: Mesh | ArrayLike, **settings: Any):
        self._start(_meshes(fluid=fluid, solid=solid), Settings(**settings), {})
        self._rebuild(self._meshes, {})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Interface":
        """Read what `save` wrote."""
        interface = cls.__new__(cls)
        interface._start(*storage.read(path))
        return interface

    @classmethod
    def cached(
        cls,
        path: str | os.PathLike[str],
        fluid: Mesh | ArrayLike,
        solid: Mesh | ArrayLike,
        **settings: Any,
    ) -> "Interface":
        """Load `path` if it holds these meshes and settings, or else build and save it there."""
        meshes = _meshes(fluid=fluid, solid=solid)
        if storage.holds(path, meshes, Settings(**settings)):
            try:
                return cls.load(path)
            except InputError:
                pass  # damaged further in, so it is rebuilt like a stale one
        interface = cls(**meshes, **settings)
        interface.save(path)
        return interface

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the meshes, settings, charts and operators to one file, whole or not at all."""
        for side in SIDES:
            self._nodes(side)
            self.quality(side)
            self._transfer(side, is_motion=False)
        self._transfer("fluid", is_motion=True)
        self._part("embedding", Build.embedding)
        storage.write(path, self._meshes, self.settings, self._parts)

    @property
    def fluid(self) -> Mesh:
        return self._meshes["fluid"]

    @property
    def solid(self) -> Mesh:
        return self._meshes["solid"]

    def remesh(
        self, fluid: Mesh | ArrayLike | None = None, solid: Mesh | ArrayLike | None = None
    ) -> bool:
        """Replace either mesh. Rebuilds, and returns True, only if one differs.

        The surface of an unchanged mesh is reused. After an error, the old mapping still holds.
        """
        given = {
            side: mesh for side, mesh in (("fluid", fluid), ("solid", solid)) if mesh is not None
        }
        changed = {
            side: mesh for side, mesh in _meshes(**given).items() if mesh != self._meshes[side]
        }
        if changed:
            kept = {side: one for side, one in self._surfaces.items() if side not in changed}
            self._rebuild(self._meshes | changed, kept)
        return bool(changed)

    def to_solid(
        self,
        values: ArrayLike,
        constraint: str = "consistent",
        *,
        rigid: bool | None = None,
        face: str | None = None,
        about: ArrayLike | None = None,
    ) -> Floats:
        """Map (n,) or (n, components) values from the fluid's nodes to the solid's.

        rigid: whether (n, dimension) values are forces or motion, which keep moments and rigid
            motion. By default they are when the constraint is conservative.
        face: what a shell wetted on both faces gets: "net" (front minus back), "front", "back" or
            "sum". By default "net", or "sum" when the constraint is scaled-consistent.
        about: the solid's displacement, for forces that go with `large_rotations`.
        """
        return self._map("solid", values, constraint, rigid, face, about=about)

    def to_fluid(
        self,
        values: ArrayLike,
        constraint: str = "consistent",
        *,
        rigid: bool | None = None,
        large_rotations: bool = False,
    ) -> Floats:
        """Map (n,) or (n, components) values from the solid's nodes to the fluid's.

        rigid: as in `to_solid`; by default they are motion when the constraint is consistent.
        large_rotations: keep a flat shell's thickness under any rotation, by a non-linear step.
        """
        return self._map("fluid", values, constraint, rigid, large_rotations=large_rotations)

    def pressure_to_forces(
        self,
        pressure: ArrayLike,
        on: str = "nodes",
        *,
        area_vectors: ArrayLike | None = None,
        wetted: str | None = None,
        to: str = "solid",
    ) -> Floats:
        """The solid's nodal forces, with the total force and moment of the fluid mesh.

        on: whether `pressure` has a value for each of the fluid's "nodes" or "faces" (its cells).
        area_vectors: (n, dimension), out of the fluid, if the fluid's points are face centres.
        wetted: "outside" or "inside" of a body, or "front" or "back" of the cell normals. By
            default, outside of a body and in front of an open sheet; a tube needs it stated.
        to: "fluid" gives the same load on the fluid's own nodes instead.
        """
        loads = self._part("loads", lambda build: PressureLoads(build, self.fluid, self.solid))
        forces, beyond_cells = loads.forces(pressure, on, to, area_vectors, wetted)
        if to == "fluid":
            return beyond_cells
        if self.settings.transform:
            forces = forces @ self._change_of_frame("solid", "conservative").T
        if beyond_cells.any():
            forces += self.to_solid(beyond_cells, "conservative")
        return forces

    def matrix(
        self, to: str, constraint: str = "consistent", *, rigid: bool = False, face: str = "net"
    ) -> csr_array:
        """The map to "solid" or "fluid", (targets, sources). With `rigid`, it acts on vectors
        flattened node by node. The clipping of `bounded` is not linear, and not part of it."""
        require_choice("side", to, SIDES)
        require_choice("constraint for a matrix", constraint, CONSTRAINTS[:2])
        require_choice("face", face, FACES)
        side = OTHER[to] if constraint == "conservative" else to
        self._require_covered(side, constraint)
        face = "mean" if rigid or constraint == "conservative" else face
        matrix = self._transfer(side, rigid).matrix(face, rigid)
        matrix = csr_array(matrix.T) if constraint == "conservative" else matrix
        if rigid and self.settings.transform:
            turn = self._change_of_frame(to, constraint)
            solid = kron(eye_array(len(self.solid.points)), turn)
            return csr_array(solid @ matrix if to == "solid" else matrix @ solid)
        return matrix

    def quality(self, side: str) -> Quality:
        """Of the nodes of `side`, "fluid" or "solid"."""
        require_choice("side", side, SIDES)
        return self._part(f"quality/{side}", lambda build: build.quality(side))

    def areas(self, side: str) -> Floats:
        """Each node's share of the area, or of a curve's length, in the fluid's units."""
        require_choice("side", side, SIDES)
        return self._nodes(side).areas.copy()

    @property
    def embedding(self) -> Sequence[Chart]:
        """The charts: by default thousands, of some 25 nodes each, that overlap."""
        return self._part("embedding", Build.embedding)

    def summary(self) -> str:
        """A few lines for a log: node counts, gaps, coverage, charts, fall-backs and time."""
        lines = [describe(side, self._meshes[side], self.quality(side)) for side in SIDES[::-1]]
        origin = f"set up in {self.setup_seconds:.2f} s" if self.builds else "loaded from a file"
        return "\n".join([*lines, f"{len(self.embedding):,} charts, {origin}"])

    def _start(self, meshes: dict[str, Mesh], settings: Settings, parts: dict[str, Any]) -> None:
        self.settings, self.builds, self.setup_seconds = settings, 0, 0.0
        self._meshes, self._parts = meshes, parts
        self._surfaces: dict[str, Surface] = {}
        self._build: Build | None = None

    def _rebuild(self, meshes: dict[str, Mesh], kept: dict[str, Surface]) -> None:
        start = perf_counter()
        self._unfold(meshes, kept)
        self._meshes, self._parts = meshes, {}
        self.builds, self.setup_seconds = self.builds + 1, perf_counter() - start

    def _unfold(self, meshes: dict[str, Mesh], kept: dict[str, Surface]) -> Build:
        guards.require_one_dimension(meshes)
        missing = {side: mesh for side, mesh in meshes.items() if side not in kept}
        surfaces = kept | surfaces_of(missing, self.settings.transform)
        self._build = Build(surfaces, meshes["fluid"], self.settings)
        self._surfaces = surfaces
        return self._build

    def _part(self, name: str, make: Callable[[Build], Part]) -> Part:
        """Operators and the like are put together when first used, or come from a saved file."""
        if name not in self._parts:
            start = perf_counter()
            self._parts[name] = make(self._build or self._unfold(self._meshes, {}))
            self.setup_seconds += perf_counter() - start
        return self._parts[name]

    def _nodes(self, side: str) -> Nodes:
        return self._part(f"nodes/{side}", lambda build: build.nodes(side))

    def _transfer(self, to: str, is_motion: bool) -> Transfer:
        name = f"{'motion' if is_motion else 'values'}/{to}"
        return self._part(name, lambda build: build.transfer(to, is_motion))

    def _require_covered(self, side: str, constraint: str) -> None:
        if self.settings.uncovered == "refuse" and len(refused := self._nodes(side).refused):
            raise guards.uncovered(side, self._meshes[side], refused, constraint)

    def _change_of_frame(self, to: str, constraint: str, is_motion: bool = True) -> Floats:
        """The matrix for vectors that arrive on, or leave, the solid. Only motion has a length."""
        transform = self.settings.transform
        assert transform is not None
        turn = transform.turn(self.solid.dimension)
        scale = transform.scale if is_motion and constraint != "conservative" else 1.0
        return turn.T / scale if to == "solid" else turn * scale

    def _map(
        self,
        to: str,
        given: ArrayLike,
        constraint: str,
        rigid: bool | None,
        face: str | None = None,
        about: ArrayLike | None = None,
        large_rotations: bool = False,
    ) -> Floats:
        require_choice("constraint", constraint, CONSTRAINTS)
        source, is_conservative = OTHER[to], constraint == "conservative"
        values = guards.checked_values(given, source, self._meshes)
        columns: Floats = values.reshape(len(values), -1)
        is_vector = values.shape[1:] == (self.solid.dimension,) and rigid in (None, True)
        is_rigid = guards.is_rigid(rigid, is_vector, to, constraint)
        guards.check_options(constraint, is_rigid, face, about is not None, large_rotations)
        side = source if is_conservative else to
        self._require_covered(side, constraint)
        transfer = self._transfer(side, is_rigid)
        turns = is_vector and self.settings.transform is not None
        if turns and to == "fluid":
            columns = columns @ self._change_of_frame(to, constraint, is_rigid).T
        if is_rigid:
            guards.check_free_axes(transfer, columns if is_conservative else None)
        if is_conservative:
            result = transfer.distribute(columns, self._about(about))
        elif is_rigid:
            result = (
                transfer.move_far(columns)
                if large_rotations
                else transfer.interpolate(columns, "mean")
            )
        else:
            result = self._interpolate(to, columns, constraint, face)
        if turns and to == "solid":
            result = result @ self._change_of_frame(to, constraint, is_rigid).T
        return result.reshape(len(result), *values.shape[1:])

    def _about(self, given: ArrayLike | None) -> Floats | None:
        if given is None:
            return None
        motion = guards.checked_values(given, "solid", self._meshes)
        guards.is_rigid(True, motion.shape == self.solid.points.shape, "fluid", "consistent")
        if self.settings.transform:
            return motion @ self._change_of_frame("fluid", "consistent").T
        return motion

    def _interpolate(self, to: str, values: Floats, constraint: str, face: str | None) -> Floats:
        source, target = self._nodes(OTHER[to]), self._nodes(to)
        if to == "solid":
            guards.require_one_sheet(source.doubles, values, self.fluid)
        neighbours = target.neighbours if self.settings.bounded else None
        face = face or ("net" if constraint == "consistent" else "sum")
        result = self._transfer(to, False).interpolate(values, face, neighbours)
        if self.settings.bounded and self.settings.uncovered == "zero":
            result[~self.quality(to).covered] = 0
        if constraint == "consistent":
            return result
        total = np.einsum("n,nc->c", source.areas, values)
        return with_integral(result, total, partial(np.einsum, "n,nc->c", target.areas))


def _meshes(**given: Mesh | ArrayLike) -> dict[str, Mesh]:
    meshes = {}
    for side, mesh in given.items():
        try:
            meshes[side] = mesh if isinstance(mesh, Mesh) else Mesh(mesh)
        except InputError as error:
            raise InputError(f"In the {side} mesh: {error}") from error
    return meshes
