"""Which nodes and faces of a model are the interface."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Flags, Indices
from ..errors import InputError
from .elements import SHAPES
from .model import Model
from .names import find, listed
from .skin import Faces


def select(
    model: Model, faces: list[Faces], names: Sequence[str], dimension: int
) -> tuple[Indices, list[Faces]]:
    """The nodes, in the file's order, and the faces of the named sets; of all, without names."""
    chosen = np.zeros(len(model.points), bool)
    if names:
        picks = [_members(model, faces, name, chosen) for name in names]
        faces = [
            block.take(np.any(rows, axis=0)) for block, *rows in zip(faces, *picks, strict=True)
        ]
    else:
        # A deck's loose nodes are reference points; a plain surface keeps its whole node list.
        has_volume = any(SHAPES[shape].dimension == dimension for shape, _ in model.blocks)
        chosen[:] = not faces or not (has_volume or model.solver)
    for block in faces:
        chosen[block.nodes] = True
    if not chosen.any():
        raise InputError(f"nothing in {listed(names)} lies on its surface")
    rows = np.cumsum(chosen) - 1
    kept = [block._replace(nodes=rows[block.nodes]) for block in faces if len(block.nodes)]
    return np.flatnonzero(chosen), kept


def _members(model: Model, faces: list[Faces], wanted: str, chosen: Flags) -> list[Flags]:
    """Flag the faces of one set, and mark a node set's nodes in `chosen`."""
    names = {**model.face_sets, **model.node_sets, **model.cell_sets}
    in_instances = [name for name in names if name.casefold().endswith(f".{wanted.casefold()}")]
    name = find(wanted, names) or (in_instances[0] if len(in_instances) == 1 else None)
    if name is None:
        raise InputError(f"it has no set or patch {wanted!r}. It has: {listed(names)}")
    if name in model.face_sets:
        cells, numbers = model.face_sets[name].T
        cells = model.originals[cells]
        whole, single = cells[numbers == 0], cells * 8 + numbers
        return [
            np.isin(block.cells, whole)
            | np.isin(block.elements, whole)
            | np.isin(block.elements * 8 + block.numbers, single)
            for block in faces
        ]
    if name in model.node_sets:
        inside = np.zeros_like(chosen)
        inside[model.node_sets[name]] = True
        chosen |= inside
        return [np.asarray(inside[block.nodes].all(axis=1)) for block in faces]
    cells = model.originals[model.cell_sets[name]]
    return [np.isin(block.cells, cells) | np.isin(block.elements, cells) for block in faces]
