"""STL, in which each named `solid` is a patch. meshio drops the names, and fails on blank lines."""

import re
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ..model import Block, Model, extend_set

_HEADER_BYTES = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])


def read(path: Path) -> Model:
    content = path.read_bytes()
    facets = int.from_bytes(content[_HEADER_BYTES - 4 : _HEADER_BYTES], "little")
    if len(content) == _HEADER_BYTES + facets * _FACET.itemsize:
        return _welded(np.frombuffer(content, _FACET, offset=_HEADER_BYTES)["corners"])
    text = content.decode("utf-8-sig", "replace").replace("\r", "\n")
    if not text.rstrip().rpartition("\n")[2].lstrip().lower().startswith("endsolid"):
        raise InputError("it is cut short: it has neither 'endsolid' nor the size of a binary STL")
    parts = re.split(r"(?i)\n[ \t]*solid\b(.*)", "\n" + text)
    corners = [re.findall(r"vertex\s+(\S+)\s+(\S+)\s+(\S+)", body.lower()) for body in parts[2::2]]
    model = _welded(np.array([corner for solid in corners for corner in solid], float))
    starts = np.cumsum([0, *map(len, corners)]) // 3
    for name, start, stop in zip(parts[1::2], starts, starts[1:], strict=False):
        if name.strip():
            extend_set(model.cell_sets, name.strip(), np.arange(start, stop))
    return model


def _welded(corners: Floats) -> Model:
    """Equal corners become one node, numbered where it first appears."""
    points = corners.reshape(-1, 3)
    _, first, nodes = np.unique(points, axis=0, return_index=True, return_inverse=True)
    kept, numbers = np.unique(first, return_inverse=True)
    return Model(points[kept], [Block("triangle", numbers[nodes].reshape(-1, 3))])
