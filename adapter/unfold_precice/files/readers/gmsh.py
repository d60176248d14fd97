"""Gmsh meshes of versions 2.2 and 4.1, in which each physical group is a set."""

import re
from pathlib import Path

import meshio
import numpy as np
from meshio.gmsh import _gmsh22, _gmsh41

from ...arrays import Indices
from ...errors import InputError
from ..elements import SHAPES
from ..model import Labels, Model, Numbering
from .through_meshio import as_model, quietly


def read(path: Path) -> Model:
    content = path.read_bytes()
    if not re.search(rb"\n\$End(Elements|\w*Data|Periodic|Ghost\w+|Param\w+)\s*\Z", content[-200:]):
        raise InputError("it is cut short: its last section has no end, or it has no elements")
    version, binary, size = content.partition(b"$MeshFormat")[2][:100].decode("latin-1").split()[:3]
    if not version.startswith(("2", "4.1")):
        raise InputError(f"it has Gmsh's format {version}. Save it in format 4.1 or 2.2")
    mesh, _ = quietly(meshio.gmsh.read, path)
    model = as_model(mesh)
    with path.open("rb") as file:  # meshio reads the node numbers, but does not return them
        file.seek(content.index(b"\n", content.index(b"\n$Nodes") + 1) + 1)
        if version.startswith("2"):
            numbers = _gmsh22._read_nodes(file, binary == "0")[1].astype(np.int64)
        else:
            numbers = _gmsh41._read_nodes(file, binary == "0", int(size))[1] + 1
    model.node_labels = Labels(numbers)
    model.cell_sets = _physical_groups(mesh, model)
    model.point_data.pop("gmsh:dim_tags", None)
    model.cell_data = {n: v for n, v in model.cell_data.items() if not n.startswith("gmsh:")}
    for name, values in model.point_data.items():
        order = np.arange(len(values)) + 1 if binary == "1" else _numbers_of_data(content, name)
        model.point_data[name] = values[Numbering("node", order).rows(numbers)]
    return model


def _numbers_of_data(content: bytes, name: str) -> Indices:
    """The nodes that a field lists, which meshio takes to be in the order of the mesh."""
    start = rb'\$NodeData\s+\d+\s+"%s"' % re.escape(name.encode())
    body = re.split(start, content)[-1].partition(b"$EndNodeData")[0]
    rows = map(bytes.split, body.splitlines())
    return np.array([row[0] for row in rows if len(row) > 1 and row[0].isdigit()], np.int64)


def _physical_groups(mesh: meshio.Mesh, model: Model) -> dict[str, Indices]:
    if "gmsh:physical" not in model.cell_data:
        return {}
    tags, starts = model.cell_data["gmsh:physical"], model.cell_starts
    dimensions = np.repeat([SHAPES[shape].dimension for shape, _ in model.blocks], np.diff(starts))
    groups = {}
    for name, (tag, dimension) in mesh.field_data.items():
        if name in mesh.cell_sets:  # only these know of cells in several groups
            parts = zip(starts, mesh.cell_sets[name], strict=False)
            groups[name] = np.concatenate([start + cells.astype(int) for start, cells in parts])
        else:
            groups[name] = np.flatnonzero((tags == tag) & (dimensions == dimension))
    if not groups:
        groups = {str(tag): np.flatnonzero(tags == tag) for tag in np.unique(tags[tags > 0])}
    return groups
