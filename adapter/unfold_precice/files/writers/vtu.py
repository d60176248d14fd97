"""Results for ParaView: the target's surface as VTU, and a time series of them as PVD."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

import meshio
import numpy as np

from ...arrays import Floats
from ..mesh_file import MeshFile
from ..results import Result

_CURVES = {2: "line", 3: "line3"}
_SURFACES = {2: "line", 3: "triangle", 4: "quad", 6: "triangle6", 8: "quad8", 9: "quad9"}


def write(path: Path, target: MeshFile, results: Sequence[Result]) -> None:
    mesh = target.mesh
    kinds = _CURVES if mesh.dimension == 2 else _SURFACES
    cells = [(kinds[block.shape[1]], block) for block in mesh.cells]
    cells = cells or [("vertex", np.arange(len(mesh.points))[:, None])]

    def in_space(values: Floats) -> Floats:
        planar = values.shape[1:] == (2,) and mesh.dimension == 2
        return np.pad(values, ((0, 0), (0, 1))) if planar else values

    data = {_attribute(result.name): in_space(result.values) for result in results}
    data.setdefault("node_id", target.node_ids)
    points = target.model.points[target.nodes]
    meshio.vtu.write(path, meshio.Mesh(in_space(points), cells, data), compression=None)


def write_collection(path: Path, steps: Sequence[tuple[float, Path]]) -> None:
    entries = "".join(
        f'    <DataSet timestep="{time!r}" file="{_attribute(file.name)}"/>\n'
        for time, file in steps
    )
    path.write_text(
        '<?xml version="1.0"?>\n<VTKFile type="Collection" version="0.1">\n'
        f"  <Collection>\n{entries}  </Collection>\n</VTKFile>\n"
    )


def _attribute(text: str) -> str:
    """meshio puts names into the XML as they are, in the locale's encoding."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return escape(printable).encode("ascii", "xmlcharrefreplace").decode()
