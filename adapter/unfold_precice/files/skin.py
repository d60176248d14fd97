"""The faces of a model that a fluid can wet: its surface cells and the skin of its volume."""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Indices
from .elements import REVERSED, SHAPES, face_columns
from .model import Model


class Faces(NamedTuple):
    """Faces of one shape and order.

    cells: the model's cell whose data each face carries.
    elements, numbers: the cell that takes a pressure there, and on which of its faces, from 1.
        A shell is its own element, with number 0.
    """

    shape: str
    nodes: Indices
    cells: Indices
    elements: Indices
    numbers: Indices

    def take(self, rows: Indices) -> "Faces":
        return Faces(self.shape, *(column[rows] for column in self[1:]))

    @property
    def corners(self) -> Indices:
        return self.nodes[:, : SHAPES[self.shape].corners or None]


def outer_faces(model: Model, points: Floats) -> list[Faces]:
    """Faces of volume cells point outwards. A model with neither kind gives its lines."""
    dimension = points.shape[1]
    own = _cells_of_dimension(model, dimension - 1)
    sides = [side for cells in _cells_of_dimension(model, dimension) for side in _sides(cells)]
    if not sides:
        return _merged(own or _cells_of_dimension(model, 1))
    centres = np.concatenate([points[nodes].mean(axis=1) for _, nodes in model.blocks])
    groups = _groups_of_equal_corners([*sides, *own])
    side_groups, own_groups = groups[: len(sides)], groups[len(sides) :]
    count = 1 + max(group.max(initial=0) for group in groups)
    shared = np.bincount(np.concatenate(side_groups), minlength=count)
    # A surface cell that lies on the skin lends it data and names, and is not a second face.
    twins = np.full(count, -1)
    for faces, group in zip(own, own_groups, strict=True):
        twins[group] = faces.cells
    skin = []
    for faces, group in zip(sides, side_groups, strict=True):
        outer = shared[group] == 1
        faces, twin = faces.take(outer), twins[group[outer]]
        faces = faces._replace(cells=np.where(twin < 0, faces.cells, twin))
        skin.append(_turned_outwards(faces, points, centres[faces.elements]))
    apart = [faces.take(shared[group] != 1) for faces, group in zip(own, own_groups, strict=True)]
    return _merged([*skin, *apart])


def area_vectors(points: Floats, corners: Indices) -> Floats:
    """Of flat faces through the corners. An edge in 2D has its normal on its right."""
    rays = points[corners[:, 1:]] - points[corners[:, :1]]
    if points.shape[1] == 2:
        return rays[:, 0, ::-1] * [1, -1]
    return np.cross(rays[:, :-1], rays[:, 1:]).sum(axis=1) / 2


def _cells_of_dimension(model: Model, dimension: int) -> list[Faces]:
    found = []
    for (shape, nodes), start in zip(model.blocks, model.cell_starts, strict=False):
        if SHAPES[shape].dimension == dimension and len(nodes):
            cells = start + np.arange(len(nodes))
            faces = Faces(shape, nodes, cells, cells, np.zeros(len(nodes), np.int8))
            found.append(faces.take(model.originals[cells] == cells))
    return _merged(found)


def _sides(cells: Faces) -> list[Faces]:
    sides = []
    for number, (shape, columns) in enumerate(face_columns(cells.shape, cells.nodes.shape[1]), 1):
        numbers = np.full(len(cells.nodes), number, np.int8)
        side = Faces(shape, cells.nodes[:, columns], cells.cells, cells.cells, numbers)
        distinct = (~_repeats(np.sort(side.corners, axis=1))).sum(axis=1)
        sides.append(side.take(distinct >= SHAPES[cells.shape].dimension))  # collapsed: no area
    return sides


def _repeats(ordered: Indices) -> Flags:
    return np.diff(ordered, axis=1, prepend=-1) == 0


def _groups_of_equal_corners(blocks: list[Faces]) -> list[Indices]:
    """For each block, a number for each face that it shares with the faces on the same corners."""
    keys = []
    for faces in blocks:
        ordered = np.sort(faces.corners, axis=1).astype(np.int64)
        ordered = np.pad(np.where(_repeats(ordered), 0, ordered + 1), ((0, 0), (2, 0)))
        highest = np.sort(ordered, axis=1)[:, -4:]
        keys.append(highest[:, ::2] << 32 | highest[:, 1::2])
    stacked = np.concatenate(keys)
    order = np.lexsort(stacked.T)
    groups = np.empty(len(order), np.int64)
    groups[order] = np.cumsum(np.diff(stacked[order], axis=0, prepend=-1).any(axis=1))
    return np.split(groups, np.cumsum([len(key) for key in keys])[:-1])


def _turned_outwards(faces: Faces, points: Floats, inside: Floats) -> Faces:
    outwards = points[faces.nodes].mean(axis=1) - inside
    inverted = (area_vectors(points, faces.corners) * outwards).sum(axis=1) < 0
    reverse = faces.nodes[:, REVERSED[faces.shape, faces.nodes.shape[1]]]
    return faces._replace(nodes=np.where(inverted[:, None], reverse, faces.nodes))


def _merged(blocks: list[Faces]) -> list[Faces]:
    kinds: dict[tuple[str, int], list[Faces]] = {}
    for faces in blocks:
        if len(faces.nodes):
            kinds.setdefault((faces.shape, faces.nodes.shape[1]), []).append(faces)
    return [
        Faces(shape, *map(np.concatenate, zip(*(faces[1:] for faces in alike), strict=True)))
        for (shape, _), alike in kinds.items()
    ]
