"""Abaqus and CalculiX decks: nodes, elements, sets, surfaces, includes, parts and instances.

meshio drops the node and element numbers, and keeps only the last *NODE block.
"""

import copy
import re
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from ...arrays import Floats, Indices
from ...errors import InputError
from ..model import Block, Labels, Model
from .abaqus_part import Keyword, Part, rows_of
from .abaqus_sets import Sets, add_groups
from .frames import unit
from .text import with_includes

_INCLUDE = re.compile(
    r"^[ \t]*\*(?:INCLUDE|NODE|ELEMENT)\s*,.*?\bINPUT\s*=(?P<name>[^,\n]+).*",
    re.IGNORECASE | re.MULTILINE,
)
_SKIPPED_LINES = re.compile(r"\n[ \t]*\*(?:\*|INCLUDE\b).*", re.IGNORECASE)


def read(path: Path, outputs: Collection[Path]) -> Model:
    text, includes = with_includes(path, _INCLUDE, outputs)
    top = part = Part()
    parts: dict[str, Part] = {}
    instances = {"": top}
    placement = ""
    for keyword in _keywords(text):
        name, options, body = keyword
        if name == "PART":
            part = parts[options["NAME"].upper()] = Part()
        elif name == "INSTANCE":
            part = instances[options["NAME"]] = copy.deepcopy(parts[options["PART"].upper()])
            placement = body
        elif name in ("ENDPART", "ENDINSTANCE"):
            part.points = [_placed(points, placement) for points in part.points]
            part, placement = top, ""
        else:
            part.add(keyword)
    if part is not top:
        raise InputError("it is cut short inside a part or an instance")
    if len(instances) == 1 and len(parts) == 1 and not top.points:
        instances = {"": next(iter(parts.values()))}
    model = _assembled(instances)
    model.includes = includes
    return model


def _keywords(text: str) -> Iterator[Keyword]:
    for section in re.split(r"\n[ \t]*\*", _SKIPPED_LINES.sub("", "\n" + text))[1:]:
        line, _, body = section.partition("\n")
        while line.rstrip().endswith(",") and re.match(r"[ \t]*[A-Za-z ]+=", body):
            more, _, body = body.partition("\n")
            line += more
        name, *entries = line.split(",")
        pairs = (entry.partition("=") for entry in entries)
        options = {key.strip().upper(): value.strip().strip('"') for key, _, value in pairs}
        yield Keyword("".join(name.split()).upper(), options, body)


def _placed(points: Floats, placement: str) -> Floats:
    """An instance is moved by its first line, then turned about the axis on its second."""
    for row in rows_of(placement):
        numbers = np.array(row, float)
        if len(numbers) == 7:
            start, axis = numbers[:3], unit(numbers[3:6] - numbers[:3])
            points = start + Rotation.from_rotvec(axis * numbers[6], True).apply(points - start)
        else:
            points = points + np.pad(numbers, (0, 3 - len(numbers)))
    return points


def _assembled(instances: dict[str, Part]) -> Model:
    points = [block for part in instances.values() for block in part.points]
    if not points:
        raise InputError("it has no *NODE lines")
    node_numbers = {name: part.node_numbers() for name, part in instances.items()}
    cell_numbers = {name: part.element_numbers() for name, part in instances.items()}
    model = Model(np.concatenate(points), [], _labels(node_numbers), _labels(cell_numbers))
    model.solver = "abaqus"
    nodes, cells = Sets("node", node_numbers), Sets("element", cell_numbers)
    for scope, part in instances.items():
        model.blocks += [
            Block(shape, nodes.rows(scope, table[:, 1:])) for shape, table in part.elements
        ]
    add_groups(model, instances, nodes, cells)
    planar = model.blocks and all(part.planar for part in instances.values())
    if planar and not np.ptp(model.points[:, 2]):  # Gmsh calls any surface's cells plane
        model.points = model.points[:, :2]
    return model


def _labels(numbers: dict[str, Indices]) -> Labels:
    names = np.repeat(np.array(list(numbers), object), [len(n) for n in numbers.values()])
    return Labels(np.concatenate(list(numbers.values())), names if len(numbers) > 1 else None)
