"""Cells for the bare points that preCICE shows."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from ..arrays import Floats, Indices
from ..errors import InputError
from ..mesh import Mesh

_FILE_PRECISION = 1e-5  # of the largest coordinate: files often keep six digits


@dataclass(frozen=True)
class Nodes:
    """A solver's vertices and, if its cells are known, which node of `template` each one is."""

    points: Floats
    template: Mesh | None = None
    labels: Indices | None = None

    def mesh(self) -> Mesh:
        """With those cells whose nodes are all here."""
        if self.template is None or self.labels is None:
            return Mesh(self.points)
        vertex_of = np.full(len(self.template.points), -1)
        vertex_of[self.labels] = np.arange(len(self.points))
        blocks = [vertex_of[block] for block in self.template.cells]
        return Mesh(self.points, [block[(block >= 0).all(axis=1)] for block in blocks])


def matched(points: Floats, template: Mesh) -> Nodes:
    """Raises InputError if a vertex is not a node of `template`."""
    tolerance = _FILE_PRECISION * np.abs(template.points).max()
    if (
        points.shape == template.points.shape
        and np.abs(points - template.points).max() <= tolerance
    ):
        return Nodes(points, template, np.arange(len(points)))  # keeps coincident sheets apart
    distances, labels = KDTree(template.points).query(points)
    strays = np.flatnonzero(distances > tolerance)
    if len(strays):
        raise InputError(
            f"{len(strays)} of its {len(points)} vertices are not nodes there, first "
            f"{tuple(points[strays[0]].tolist())}"
        )
    return Nodes(points, template, labels)


def exported_mesh(path: Path, dimension: int) -> Mesh | None:
    """preCICE's VTK export of a mesh; `None` if the solver sent no cells."""
    import meshio

    exported = meshio.read(path)
    cells = exported.cells_dict.get("triangle" if dimension == 3 else "line")
    return None if cells is None else Mesh(exported.points[:, :dimension], cells)
