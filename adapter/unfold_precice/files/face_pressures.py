"""A pressure for each face of a deck, in the solver's sign.

On a solid's face a positive pressure pushes inwards. On a shell it pushes along the normal, so
there the sign depends on where the fluid is, which the nodal forces tell.
"""

import logging
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats
from ..errors import InputError
from ..loads.elements import EDGES, FACES
from ..surface.coverage import vector_text
from .mesh_file import MeshFile
from .skin import Faces, area_vectors

logger = logging.getLogger(__name__)

_NOTABLE_MISS = 0.02
_LEAST_WETTED = 0.25  # of the push that a wetted face gets; ribs and spars get next to none


class ShellLoads(NamedTuple):
    """Nodal forces of the pressure and of a unit pressure, and the nodes wetted on both faces."""

    forces: Floats
    unit_forces: Floats
    two_sided: Flags


def require_faces(target: MeshFile) -> None:
    only_beams = all(faces.shape == "line" for faces in target.faces) and target.mesh.dimension == 3
    if not target.model.solver or not target.faces or only_beams:
        raise InputError(
            f"Pressures need the faces and element numbers of a solver's deck, and {target.path} "
            "gives none. Use --load forces."
        )


def face_pressures(
    target: MeshFile, nodal: Floats, shell_loads: Callable[[], ShellLoads]
) -> Floats:
    means = np.concatenate([nodal[faces.nodes] @ _shares(faces) for faces in target.faces])
    shells = np.concatenate([faces.numbers == 0 for faces in target.faces])
    if not shells.any():
        return means
    loads = shell_loads()
    push, net = (
        _normal_tractions(target, loads.unit_forces),
        _normal_tractions(target, loads.forces),
    )
    both = np.concatenate([loads.two_sided[faces.nodes].any(axis=1) for faces in target.faces])
    one_sided = means * np.sign(push) * (np.abs(push) > _LEAST_WETTED)
    return np.where(shells, np.where(both, net, one_sided), means)


def check_resultant(target: MeshFile, pressures: Floats, exact_forces: Floats) -> None:
    """Log the force that the solver will see beside the fluid's, and warn if they differ."""
    pushes = [
        area_vectors(target.mesh.points, faces.corners) * np.where(faces.numbers, -1, 1)[:, None]
        for faces in target.faces
    ]
    total, exact = pressures @ np.concatenate(pushes), exact_forces.sum(axis=0)
    scale = max(np.linalg.norm(exact), np.linalg.norm(exact_forces, axis=1).sum() / 10)
    text = (
        f"The pressures give a force of {vector_text(total)}; the fluid's is {vector_text(exact)}."
    )
    if np.linalg.norm(total - exact) > _NOTABLE_MISS * scale:
        logger.warning("Warning: %s With --load forces they are equal.", text)
    else:
        logger.info("%s", text)


def _shares(faces: Faces) -> Floats:
    """Each node's share of a flat face: the integral of its shape function."""
    element = (EDGES if faces.shape == "line" else FACES)[faces.nodes.shape[1]]
    points, weights = element.rule(2, 2)
    return weights @ element.values(points) / weights.sum()


def _normal_tractions(target: MeshFile, forces: Floats) -> Floats:
    """The forces around each face along its normal, over the area there that faces the same way."""
    points = target.mesh.points
    facing = np.zeros((*points.shape, points.shape[1]))
    normals = []
    for faces in target.faces:
        vectors = area_vectors(points, faces.corners)
        sizes = np.linalg.norm(vectors, axis=1, keepdims=True)
        normals.append(np.divide(vectors, sizes, out=np.zeros_like(vectors), where=sizes > 0))
        np.add.at(
            facing, faces.nodes, np.einsum("k,fi,fj->fkij", _shares(faces), vectors, normals[-1])
        )
    tractions = []
    for faces, normal in zip(target.faces, normals, strict=True):
        along = np.einsum("fki,fi->f", forces[faces.nodes], normal)
        area = np.einsum("fij,fi,fj->f", facing[faces.nodes].sum(axis=1), normal, normal)
        tractions.append(np.divide(along, area, out=np.zeros_like(area), where=area > 0))
    return np.concatenate(tractions)
