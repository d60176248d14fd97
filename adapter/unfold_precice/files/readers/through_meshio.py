"""What the readers that use meshio share."""

import io
import re
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr
from pathlib import Path
from typing import Any

import numpy as np
from meshio._mesh import topological_dimension

from ...errors import InputError
from ..elements import SHAPES
from ..model import Block, Model

_WIDTHS = {
    "vertex": (1,),
    "line": (2, 3),
    "triangle": (3, 6),
    "quad": (4, 8, 9),
    "tetra": (4, 10),
    "pyramid": (5, 13, 14),
    "wedge": (6, 15, 18),
    "hexahedron": (8, 20, 27),
}

topological_dimension.update(wedge15=3, pyramid13=3)  # meshio reads these, but forgot to list them


def quietly(read: Callable[[str], Any], path: Path) -> tuple[Any, str]:
    """The mesh, and what meshio printed: it skips what it cannot read, and only says so."""
    with redirect_stderr(io.StringIO()) as printed, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        mesh = read(str(path))
    return mesh, " ".join(printed.getvalue().split())


def as_model(mesh: Any) -> Model:
    blocks = []
    for cells in mesh.cells:
        shape = re.sub(r"\d+$", "", cells.type)
        if shape not in SHAPES or (
            shape != "polygon" and cells.data.shape[1] not in _WIDTHS[shape]
        ):
            raise InputError(f"it has {cells.type} cells. Save it with linear or quadratic ones")
        blocks.append(Block(shape, cells.data.astype(np.int64)))
    cell_data = {name: np.concatenate(parts) for name, parts in mesh.cell_data.items()}
    return Model(mesh.points, blocks, point_data=dict(mesh.point_data), cell_data=cell_data)
