"""Tecplot's ASCII files: ordered and finite-element zones, each of which is a set.

meshio stops after the first zone, and VTK rounds to single precision.
"""

import re
from itertools import product
from math import prod
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ..model import Block, Model, joined
from .columns import point_model
from .text import read_text

_ELEMENTS = {
    "LINESEG": ("line", 2),
    "TRIANGLE": ("triangle", 3),
    "QUADRILATERAL": ("quad", 4),
    "TETRAHEDRON": ("tetra", 4),
    "BRICK": ("hexahedron", 8),
}
_ORDERED = ("vertex", "line", "quad", "hexahedron")
_OPTION = re.compile(r'(\w+)\s*=\s*("[^"]*"|\([^)]*\)|[^\s,]+)')
_OTHER_RECORD = re.compile(r"\n[ \t]*(?:TEXT|GEOMETRY|\w+AUXDATA|CUSTOMLABELS)\b", re.IGNORECASE)
_FIRST_NUMBERS = re.compile(r"(?<!=)\n[ \t]*[-+.\d]")


def read(path: Path) -> Model:
    text = re.sub(r"\n[ \t]*#.*", "", "\n" + read_text(path))
    head, *zones = re.split(r"\n[ \t]*ZONE\b", text, flags=re.IGNORECASE)
    listing = re.search(r"VARIABLES\s*=(.*?)(?:\n\s*\w+\s*=|\Z)", head, re.IGNORECASE | re.DOTALL)
    if not listing or not zones:
        raise InputError("it is cut short, or not a Tecplot file: it needs VARIABLES and a ZONE")
    words = re.findall(r'"([^"]*)"|([^\s,]+)', _OTHER_RECORD.split(listing[1])[0])
    names = [(quoted or plain).strip() for quoted, plain in words]
    parts: list[tuple[str, Model]] = []
    columns: list[dict[int, Floats]] = []
    for number, zone in enumerate(zones, 1):
        start = _FIRST_NUMBERS.search(zone)
        if not start:
            raise InputError(f"it is cut short: zone {number} has no values")
        header, body = zone[: start.start()], _OTHER_RECORD.split(zone[start.start() :])[0]
        options = {key.upper(): value.strip('"') for key, value in _OPTION.findall(header)}
        title = options.get("T", "").strip() or f"zone {number}"
        parts.append((title, _zone(names, options, _numbers(body), columns, parts)))
    return joined(parts)


def _numbers(text: str) -> Floats:
    if "*" in text:  # 3*1.5 stands for 1.5 1.5 1.5
        text = re.sub(r"(\d+)\*([^\s,]+)", lambda run: f"{run[2]} " * int(run[1]), text)
    return np.array(text.replace(",", " ").replace("D", "E").split(), float)


def _zone(
    names: list[str],
    options: dict[str, str],
    numbers: Floats,
    earlier_columns: list[dict[int, Floats]],
    earlier_zones: list[tuple[str, Model]],
) -> Model:
    """Appends the zone's columns to `earlier_columns`, from which later zones may share."""
    kind = (options.get("ZONETYPE") or options.get("ET") or "ORDERED").upper().removeprefix("FE")
    packing = (options.get("DATAPACKING") or options.get("F") or "").upper()
    columns = {
        column: earlier_columns[int(zone or 0) - 1][column]
        for column, zone in _per_variable(options.get("VARSHARELIST", "")).items()
    }
    passive = _per_variable(options.get("PASSIVEVARLIST", ""))
    stored = [c for c in range(len(names)) if c not in columns and c not in passive]
    places = _per_variable(options.get("VARLOCATION", ""))
    on_cells = {column for column, place in places.items() if place.upper() == "CELLCENTERED"}
    if kind == "ORDERED":
        sizes = [int(options.get(axis, 1)) for axis in "KJI"]
        if "I" not in options:
            sizes[2] = len(numbers) // len(stored)
        nodes, cells, width = prod(sizes), prod(max(size - 1, 1) for size in sizes), 0
    elif kind in _ELEMENTS:
        nodes = int(options.get("NODES") or options["N"])
        cells = int(options.get("ELEMENTS") or options["E"])
        width = 0 if "CONNECTIVITYSHAREZONE" in options else _ELEMENTS[kind][1]
    else:
        raise InputError(f"it has a zone of type {kind}. Save it with triangles or quadrilaterals")
    ends = np.cumsum([cells if column in on_cells else nodes for column in stored])
    if len(numbers) != ends[-1] + cells * width:
        raise InputError(
            f"it is cut short or damaged: zone {len(earlier_zones) + 1} has {len(numbers)} "
            f"numbers, but its header calls for {ends[-1] + cells * width}"
        )
    *values, connections = np.split(numbers, ends)
    if "BLOCK" not in packing and not on_cells:
        values = list(numbers[: ends[-1]].reshape(nodes, -1).T)
    columns |= zip(stored, values, strict=True)
    earlier_columns.append(columns)
    model = point_model({names[c]: columns[c] for c in sorted(columns) if c not in on_cells})
    model.cell_data = {names[c]: columns[c] for c in sorted(columns) if c in on_cells}
    if kind == "ORDERED":
        model.blocks = _ordered_cells(sizes, model.points.shape[1])
    elif width:
        model.blocks = [Block(_ELEMENTS[kind][0], connections.astype(int).reshape(-1, width) - 1)]
    else:
        model.blocks = earlier_zones[int(options["CONNECTIVITYSHAREZONE"]) - 1][1].blocks
    return model


def _per_variable(listing: str) -> dict[int, str]:
    """([1-2,4]=A, [5]) gives "A" for the columns 0, 1 and 3, and "" for column 4."""
    found: dict[int, str] = {}
    if listing and "[" not in listing:
        return dict(enumerate(re.findall(r"\w+", listing)))
    for spans, value in re.findall(r"\[([^\]]*)\](?:\s*=\s*(\w+))?", listing):
        for first, last in re.findall(r"(\d+)(?:\s*-\s*(\d+))?", spans):
            found |= dict.fromkeys(range(int(first) - 1, int(last or first)), value)
    return found


def _ordered_cells(sizes: list[int], dimension: int) -> list[Block]:
    grid = np.arange(prod(sizes)).reshape(sizes).squeeze()
    if grid.ndim == 0 or (grid.ndim == 1 and dimension == 3):  # a list of points, in no order
        return []
    ends = product((slice(None, -1), slice(1, None)), repeat=grid.ndim)
    corners = np.column_stack([grid[end].ravel() for end in ends])
    return [Block(_ORDERED[grid.ndim], corners[:, [0, 1, 3, 2, 4, 5, 7, 6][: 2**grid.ndim]])]
