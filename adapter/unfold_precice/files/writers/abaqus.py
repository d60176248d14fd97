"""Load includes for CalculiX and Abaqus, to go inside a *STEP.

Numbers have 13 digits, because CalculiX reads only 20 characters of each.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ..mesh_file import MeshFile
from ..results import Result
from .decks import element_labels, heading, node_labels


def write(path: Path, target: MeshFile, results: Sequence[Result]) -> None:
    lines = heading("**", results)
    for result in results:
        if result.face_pressures is not None:
            lines += ["*DLOAD", *_pressures(target, result.face_pressures)]
        elif result.load == "forces":
            lines += ["*CLOAD", *_forces(target, result.values)]
        else:
            nodes = zip(node_labels(target).text(), result.values.tolist(), strict=True)
            lines += ["*TEMPERATURE", *(f"{node}, {value:.12e}" for node, value in nodes)]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _forces(target: MeshFile, forces: Floats) -> Iterator[str]:
    """Zeros are written too: in a later step, a load that is left out stays as it was."""
    local = _in_local_axes(target, forces).tolist()
    for node, force in zip(node_labels(target).text(), local, strict=True):
        for axis, value in enumerate(force, 1):
            yield f"{node}, {axis}, {value:.12e}"


def _in_local_axes(target: MeshFile, forces: Floats) -> Floats:
    local, dimension = forces.copy(), forces.shape[1]
    for nodes, axes in target.model.node_axes:
        _, here, there = np.intersect1d(target.nodes, nodes, return_indices=True)
        local[here] = np.einsum("nij,nj->ni", axes[there, :dimension, :dimension], forces[here])
    if np.isnan(local).any():
        node = target.node_ids[np.isnan(local).any(axis=1)][0]
        raise InputError(
            f"Node {node} of {target.path} has a spherical *TRANSFORM, or lies on the axis of a "
            "cylindrical one. Use --load pressure, or take the node out of that set."
        )
    return local


def _pressures(target: MeshFile, pressures: Floats) -> Iterator[str]:
    elements = element_labels(target, "abaqus").text()
    numbers = np.concatenate([faces.numbers for faces in target.faces]).tolist()
    for element, number, pressure in zip(elements, numbers, pressures.tolist(), strict=True):
        yield f"{element}, P{number or ''}, {pressure:.12e}"
