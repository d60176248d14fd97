"""STL, in which each named `solid` is a patch."""

import re
from pathlib import Path

import meshio
import numpy as np

from ...errors import InputError
from ..model import Model, extend_set
from .through_meshio import as_model, quietly

_HEADER_BYTES, _FACET_BYTES = 84, 50


def read(path: Path) -> Model:
    content = path.read_bytes()
    facets = int.from_bytes(content[_HEADER_BYTES - 4 : _HEADER_BYTES], "little")
    binary = len(content) == _HEADER_BYTES + facets * _FACET_BYTES
    if not binary and not content.rstrip().rpartition(b"\n")[2].lstrip().startswith(b"endsolid"):
        raise InputError("it is cut short: it has neither 'endsolid' nor the size of a binary STL")
    model = as_model(quietly(meshio.stl.read, path)[0])
    if not binary:
        start = 0
        parts = re.split(rb"(?m)^[ \t]*solid\b(.*)$", content)
        for name, body in zip(parts[1::2], parts[2::2], strict=True):
            count = body.count(b"endfacet")
            if name.strip():
                cells = start + np.arange(count)
                extend_set(model.cell_sets, name.decode(errors="replace").strip(), cells)
            start += count
    return model
