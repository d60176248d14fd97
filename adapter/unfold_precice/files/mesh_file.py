"""The interface in a file: its mesh, the solver's numbers, and its fields."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices, require_finite
from ..errors import InputError
from ..mesh import Mesh
from . import polygons
from .dual import dual_cells
from .model import Labels, Model
from .names import find, listed, vectors_among
from .selection import select
from .skin import area_vectors, outer_faces


class Field(NamedTuple):
    """Values `on` "nodes" or "faces"."""

    name: str
    values: Floats
    on: str = "nodes"


class MeshFile:
    """What `read_mesh` returns.

    mesh: the surface, with its nodes in the file's order.
    nodes: where each of them is in `model`, which holds all of the file.
    faces: the file's own faces. A polygon is several cells of `mesh`; see `face_of_cell`.
    """

    def __init__(self, path: Path, model: Model, sets: Sequence[str], dimension: int):
        self.path, self.model, self.sets = path, model, tuple(sets)
        points = np.pad(model.points, ((0, 0), (0, 1)))[:, :dimension]
        self.nodes, self.faces = select(model, outer_faces(model, points), sets, dimension)
        points = points[self.nodes]
        split = [polygons.mesh_cells(block, points) for block in self.faces]
        self.mesh = Mesh(points, [cells for cells, _ in split])
        pieces = np.repeat([n for _, n in split], [len(block.nodes) for block in self.faces] or 0)
        self.face_of_cell: Indices = np.repeat(np.arange(len(pieces)), pieces.astype(int))

    @property
    def files(self) -> list[Path]:
        """The file and all that it includes."""
        return [self.path, *self.model.includes]

    @cached_property
    def node_labels(self) -> Labels:
        """The solver's own node numbers; where the file has none, its order counted from 1."""
        labels = self.model.node_labels
        return Labels(self.nodes + 1) if labels is None else labels.take(self.nodes)

    @property
    def node_ids(self) -> Indices:
        return self.node_labels.numbers

    @cached_property
    def centres(self) -> Mesh:
        """The face centres, where values on faces sit."""
        points = np.concatenate([polygons.centres(b, self.mesh.points) for b in self.faces])
        return Mesh(points, dual_cells(self.faces, self.mesh.points))

    @property
    def face_areas(self) -> Floats:
        vectors = [area_vectors(self.mesh.points, faces.corners) for faces in self.faces]
        return np.linalg.norm(np.concatenate(vectors), axis=1)

    @property
    def field_names(self) -> list[str]:
        return list({**self._data["nodes"], **self._data["faces"]})

    def field(self, name: str, prefer: str = "nodes") -> Field:
        """`prefer` decides where a name stands both on "nodes" and on "faces"."""
        found = find(name, [*self.field_names, *self.model.faults])
        if found is None:
            raise InputError(
                f"{self.path} has no field {name!r}. It has: {listed(self.field_names)}."
            )
        if found in self.model.faults:
            raise InputError(f"Cannot read {found!r} in {self.path}: {self.model.faults[found]}.")
        places = [on for on, data in self._data.items() if found in data]
        on = prefer if prefer in places else places[0]
        rows = self.nodes if on == "nodes" else np.concatenate([b.cells for b in self.faces])
        values: Floats = np.asarray(self._data[on][found][rows], float).reshape(len(rows), -1)
        require_finite(f"The values of {found!r} in {self.path}", values)
        if values.shape[1] == 3 and self.mesh.dimension == 2 and _in_plane(values):
            values = values[:, :2]
        return Field(found, values[:, 0] if values.shape[1] == 1 else values, on)

    def mesh_for(self, field: Field) -> Mesh:
        """The mesh whose nodes carry the field's values."""
        return self.mesh if field.on == "nodes" else self.centres

    @cached_property
    def _data(self) -> dict[str, dict[str, Floats]]:
        stored = {
            "nodes": self.model.point_data,
            "faces": self.model.cell_data if self.faces else {},
        }
        return {on: {**vectors_among(data), **data} for on, data in stored.items()}


def _in_plane(vectors: Floats) -> bool:
    return bool(np.abs(vectors[:, 2]).max() <= 1e-9 * np.abs(vectors).max())
