"""Load includes for Nastran's bulk data, in large fields."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ...arrays import Floats, Indices
from ...errors import InputError
from ..mesh_file import MeshFile
from ..results import Result
from ..skin import Faces
from .decks import element_labels, heading, node_labels

_SMALLEST = 1e-99  # sixteen characters leave no room for a three-digit exponent


def write(path: Path, target: MeshFile, results: Sequence[Result], load_set: int = 1) -> None:
    labels = node_labels(target)
    if labels.instances is not None:
        raise InputError(f"{target.path} numbers its nodes by instance, which Nastran cannot.")
    lines, nodes = heading("$", results), labels.numbers.tolist()
    for result in results:
        if result.face_pressures is not None:
            lines += _pressures(target, result.face_pressures, load_set)
        elif result.load == "forces":
            forces = np.pad(result.values, ((0, 0), (0, 3 - result.values.shape[1])))
            lines += (
                f"FORCE*  {load_set:16}{node:16}{0:16}{1.0:16}\n*       {x}{y}{z}"
                for node, loaded, (x, y, z) in zip(
                    nodes, np.abs(forces).max(axis=1) >= _SMALLEST, _reals(forces), strict=True
                )
                if loaded  # Nastran refuses a force without a direction
            )
        else:
            lines += (
                f"TEMP*   {load_set:16}{node:16}{value}\n*"
                for node, (value,) in zip(nodes, _reals(result.values[:, None]), strict=True)
            )
    path.write_text("\n".join(lines) + "\n", encoding="ascii")


def _reals(table: Floats) -> list[list[str]]:
    rows = np.where(np.abs(table) < _SMALLEST, 0, table).tolist()
    return [[f"{value:16.9E}" for value in row] for row in rows]


def _pressures(target: MeshFile, pressures: Floats, load_set: int) -> Iterator[str]:
    elements = element_labels(target, "nastran").numbers.tolist()
    marks = np.concatenate([_face_marks(target, faces) for faces in target.faces]).tolist()
    for element, (value,), (first, second) in zip(
        elements, _reals(pressures[:, None]), marks, strict=True
    ):
        rest = f"{'':39}{first or '':>16}{second or '':>16}".rstrip()
        yield f"PLOAD4* {load_set:16}{element:16}{value}\n*{rest}"


def _face_marks(target: MeshFile, faces: Faces) -> Indices:
    """PLOAD4's G1 and G3 or G4, which pick the face of a solid element; 0 where blank."""
    model, corners = target.model, target.node_ids[faces.corners]
    marks = np.column_stack([corners[:, 0], corners[:, 2] * (faces.shape == "quad")])
    if faces.shape == "triangle" and model.node_labels is not None:
        for (shape, nodes), start in zip(model.blocks, model.cell_starts, strict=False):
            here = np.flatnonzero((faces.elements >= start) & (faces.elements < start + len(nodes)))
            own = model.node_labels.numbers[nodes[faces.elements[here] - start]]
            if shape == "tetra":  # the corner that is not on the face
                marks[here, 1] = own[:, :4].sum(axis=1) - corners[here].sum(axis=1)
            elif shape == "pyramid":  # the two corners on the base
                marks[here] = corners[here][corners[here] != own[:, 4:5]].reshape(-1, 2)
    return marks * (faces.numbers[:, None] > 0)
