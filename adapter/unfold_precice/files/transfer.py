"""Carry fields from one file's mesh to another's, building each mapping once."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..interface import Interface
from ..mesh import Mesh
from .face_pressures import ShellLoads, check_resultant, face_pressures, require_faces
from .mesh_file import Field, MeshFile
from .names import find
from .requests import Request, completed
from .results import Result
from .series import is_same_mesh
from .shells import mean_of_faces

logger = logging.getLogger(__name__)

_AREA_VECTORS = ("area_vector", "area", "Sf", "face-area")  # OpenFOAM's and Fluent's names


class Mapped(NamedTuple):
    """A field before and after, and the mapping between."""

    request: Request
    interface: Interface
    given: Field
    result: Result


class Transfer:
    """`build(fluid, solid)` makes a mapping; values on nodes and on faces need one each."""

    def __init__(
        self, source: MeshFile, target: MeshFile, to: str, build: Callable[[Mesh, Mesh], Interface]
    ):
        self.source, self.target, self.to = source, target, to
        self._build = build
        self._interfaces: dict[str, Interface] = {}
        self._has_moved = False

    def advance(self, source: MeshFile) -> None:
        """Take the next step of a series."""
        if not is_same_mesh(self.source, source):
            logger.info("%s has another mesh, so the mapping is built again.", source.path)
            self._interfaces.clear()
        elif not self._has_moved and source.mesh != self.source.mesh:
            self._has_moved = True
            logger.warning("The mesh moves. Pressure acts on the shape that it has at first.")
        self.source = source

    def interface(self, on: str = "nodes") -> Interface:
        if on not in self._interfaces:
            meshes = self.source.mesh if on == "nodes" else self.source.centres, self.target.mesh
            self._interfaces[on] = self._build(*meshes[:: 1 if self.to == "solid" else -1])
            if logger.isEnabledFor(logging.INFO):
                logger.info("%s", self._interfaces[on].summary())
        return self._interfaces[on]

    def take(self, request: Request, for_deck: bool = False) -> tuple[Request, Field]:
        """The completed request, and its values. Fails early: it builds nothing."""
        # A finite-volume solver's own values are on faces; those on its nodes are averages.
        on_skin = any(faces.numbers.any() for faces in self.source.faces)
        prefer = "faces" if self.to == "solid" and not on_skin else "nodes"
        field = self.source.field(request.name, prefer)
        field = field._replace(values=(field.values - request.subtract) * request.multiply)
        if for_deck and request.load == "pressure":
            require_faces(self.target)
        return completed(request, field, self.source.mesh.dimension, for_deck), field

    def map(self, request: Request, field: Field, for_deck: bool = False) -> Mapped:
        if request.load == "forces" and field.values.ndim == 1:
            forces = Result("force", self.forces(request, field), "forces")
            return Mapped(request, self.interface(), field, forces)
        values = self.values(request, field)
        on_faces = None
        if for_deck and request.load == "pressure":
            on_faces = self._face_pressures(request, field, values)
        result = Result(field.name, values, request.load, on_faces)
        return Mapped(request, self.interface(field.on), field, result)

    def values(self, request: Request, field: Field) -> Floats:
        interface, constraint = self.interface(field.on), request.constraint or "consistent"
        given, face = field.values, request.face
        if self.to == "fluid":
            mapped = interface.to_fluid(given, constraint, rigid=request.rigid)
        elif request.is_temperature and constraint == "consistent" and not face:
            mapped = mean_of_faces(interface, given)
        else:
            mapped = interface.to_solid(given, constraint, rigid=request.rigid, face=face)
        if field.on == "faces" and constraint == "scaled-consistent":
            # The centres stop half a face short of the rim; the integral is that of whole faces.
            areas, sizes = interface.areas(self.to), np.abs(mapped) + np.finfo(float).tiny ** 0.5
            mapped += sizes * (self.face_areas() @ given - areas @ mapped) / (areas @ sizes)
        return mapped

    def face_areas(self) -> Floats:
        """Of the source, in the fluid's units."""
        return self.source.face_areas * (self._area_scale("faces") if self.to == "fluid" else 1)

    def forces(self, request: Request, pressure: Field, to: str = "solid") -> Floats:
        values, vectors = pressure.values, self._area_vectors(request)
        if pressure.on == "faces":
            values = values[self.source.face_of_cell]
        return self.interface().pressure_to_forces(
            values, pressure.on, area_vectors=vectors, wetted=request.wetted, to=to
        )

    def unit_forces(self, request: Request, pressure: Field) -> Floats:
        """Of a pressure of 1: each solid node's share of the wetted area, as a vector."""
        return self.forces(request, pressure._replace(values=np.ones_like(pressure.values)))

    def _area_vectors(self, request: Request) -> Floats | None:
        if request.area_vectors and self.source.faces:
            raise InputError(f"{self.source.path} has faces, so it needs no --area-vectors.")
        if request.area_vectors:
            return self.source.field(request.area_vectors).values
        if self.source.faces or request.wetted:
            return None
        names = filter(None, (find(name, self.source.field_names) for name in _AREA_VECTORS))
        fields = (self.source.field(name).values for name in names)
        return next((v for v in fields if v.shape == self.source.mesh.points.shape), None)

    def _area_scale(self, on: str) -> float:
        """The fluid's units of area in one of the solid's."""
        transform = self.interface(on).settings.transform
        return transform.scale ** (self.target.mesh.dimension - 1) if transform else 1.0

    def _face_pressures(self, request: Request, field: Field, nodal: Floats) -> Floats:
        """In the solid's units of area, so that they give the same force."""

        def shell_loads() -> ShellLoads:
            forces, unit = self.forces(request, field), self.unit_forces(request, field)
            return ShellLoads(forces, unit / scale, self.interface().quality("solid").two_sided)

        scale = self._area_scale(field.on)
        pressures = face_pressures(self.target, nodal * scale, shell_loads)
        with suppress(InputError):  # where the wetted side is unknown, so is the fluid's force
            check_resultant(self.target, pressures, self.forces(request, field))
        return pressures
