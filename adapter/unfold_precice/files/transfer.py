"""Carry fields from one file's mesh to another's, building each mapping once."""

import logging
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..interface import Interface
from ..mesh import Mesh
from .face_pressures import ShellLoads, face_pressures
from .mesh_file import Field, MeshFile
from .requests import Request, completed
from .results import Result
from .series import is_same_mesh

logger = logging.getLogger(__name__)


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

    def advance(self, source: MeshFile) -> None:
        """Take the next step of a series."""
        if not is_same_mesh(self.source, source):
            logger.info("%s has another mesh, so the mapping is built again.", source.path)
            self._interfaces.clear()
        self.source = source

    def interface(self, on: str = "nodes") -> Interface:
        if on not in self._interfaces:
            meshes = self.source.mesh if on == "nodes" else self.source.centres, self.target.mesh
            self._interfaces[on] = self._build(*meshes[:: 1 if self.to == "solid" else -1])
            logger.info("%s", self._interfaces[on].summary())
        return self._interfaces[on]

    def take(self, request: Request, for_deck: bool = False) -> tuple[Request, Field]:
        """The completed request, and its values. Fails early: it builds nothing."""
        # A finite-volume solver's own values are on faces; those on its nodes are averages.
        on_skin = any(faces.numbers.any() for faces in self.source.faces)
        prefer = "faces" if self.to == "solid" and not on_skin else "nodes"
        field = self.source.field(request.name, prefer)
        field = field._replace(values=(field.values - request.subtract) * request.multiply)
        return completed(request, field, self.source.mesh.dimension, for_deck), field

    def map(self, request: Request, field: Field, for_deck: bool = False) -> Mapped:
        if request.load == "forces" and field.values.ndim == 1:
            forces = Result("force", self._forces_of(field), "forces")
            return Mapped(request, self.interface(), field, forces)
        interface = self.interface(field.on)
        constraint = request.constraint or "consistent"
        if self.to == "fluid":
            values = interface.to_fluid(field.values, constraint, rigid=request.rigid)
        else:
            face = request.face
            values = interface.to_solid(field.values, constraint, rigid=request.rigid, face=face)
        on_faces = None
        if for_deck and request.load == "pressure":
            on_faces = face_pressures(self.target, values, lambda: self._shell_loads(field))
            if transform := interface.settings.transform:
                on_faces *= transform.scale ** (interface.solid.dimension - 1)  # the same forces
        return Mapped(request, interface, field, Result(field.name, values, request.load, on_faces))

    def _forces_of(self, pressure: Field) -> Floats:
        values = pressure.values
        if pressure.on == "faces":
            values = values[self.source.face_of_cell]
        return self.interface().pressure_to_forces(values, on=pressure.on)

    def _shell_loads(self, pressure: Field) -> ShellLoads:
        unit = pressure._replace(values=np.ones_like(pressure.values))
        interface = self.interface()
        transform = interface.settings.transform
        area = transform.scale ** (interface.solid.dimension - 1) if transform else 1
        two_sided = interface.quality("solid").two_sided
        return ShellLoads(self._forces_of(pressure) / area, self._forces_of(unit) / area, two_sided)
