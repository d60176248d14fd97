"""SU2 meshes, in which each marker is a patch."""

import re
from pathlib import Path

import meshio
import numpy as np

from ...errors import InputError
from ..model import Model
from .text import read_text
from .through_meshio import as_model, quietly


def read(path: Path) -> Model:
    text = read_text(path)
    names = re.findall(r"(?m)^\s*MARKER_TAG\s*=\s*(\S+)", text)
    markers = re.findall(r"(?m)^\s*NMARK\s*=\s*(\d+)", text)
    if len(markers) > 1:
        raise InputError("it has several zones. Save the wetted zone as a file of its own")
    if not markers or int(markers[0]) != len(names):
        raise InputError("it is cut short: some of its markers are missing")
    model = as_model(quietly(meshio.su2.read, path)[0])
    counts = re.findall(r"(?m)^\s*(?:NELEM|MARKER_ELEMS)\s*=\s*(\d+)", text)
    if len(counts) != len(names) + 1 or sum(map(int, counts)) != model.cell_starts[-1]:
        raise InputError("it is cut short: some of its elements are missing")
    tags, tag = model.cell_data.pop("su2:tag"), 0
    for name in names:
        tag = int(name) if name.isdecimal() else tag + 1  # as meshio numbers them
        model.cell_sets[name] = np.flatnonzero(tags == tag)
    return model
