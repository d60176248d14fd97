"""NumPy archives: `points`, cells by kind, `node_ids`, and fields as `field_NAME`."""

from pathlib import Path
from zipfile import is_zipfile

import numpy as np

from ...errors import InputError
from ..model import Block, Labels, Model
from ..names import listed

# Where an archive has quadratic faces, its linear ones are those same faces split up.
_CELLS = (
    {"triangles6": "triangle", "quads8": "quad", "quads9": "quad", "edges3": "line"},
    {"triangles": "triangle", "quads": "quad", "edges": "line"},
)


def read(path: Path) -> Model:
    if not is_zipfile(path):
        raise InputError("it is cut short, or not a NumPy archive")
    with np.load(path) as archive:
        arrays = dict(archive)
    if "points" not in arrays or arrays["points"].shape[1:] not in ((2,), (3,)):
        raise InputError(f"it needs 'points' of shape (n, 2) or (n, 3). It has: {listed(arrays)}")
    model = Model(arrays["points"])
    kinds = next((kinds for kinds in _CELLS if kinds.keys() & arrays.keys()), {})
    model.blocks = [Block(kinds[name], arrays[name]) for name in kinds if name in arrays]
    if "node_ids" in arrays:
        model.node_labels = Labels(arrays["node_ids"])
    for key, values in arrays.items():
        name, count = key.removeprefix("field_"), values.shape[:1]
        if key.endswith("_nodes") and values.dtype.kind in "iu":
            model.node_sets[key.removesuffix("_nodes")] = values
        elif key in ("points", "node_ids") or any(key in kinds for kinds in _CELLS):
            continue
        elif count == (len(model.points),):
            model.point_data[name] = values
        elif count == (model.cell_starts[-1],):
            model.cell_data[name] = values
        else:
            model.faults[name] = f"its shape {values.shape} fits neither the nodes nor the cells"
    return model
