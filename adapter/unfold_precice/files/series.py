"""Time series: the files of each step, and whether their mesh is still the same."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from .mesh_file import MeshFile
from .reading import blaming

_NUMBER = re.compile(r"(\d+(?:\.\d+)?(?:e[-+]\d+)?)")


class Step(NamedTuple):
    time: float
    path: Path


def is_series(path: Path) -> bool:
    return path.suffix.lower() in (".pvd", ".series")


def listed_steps(index: Path) -> list[Step]:
    """The steps of ParaView's .pvd or .series file."""
    from lxml import etree

    with blaming(index):
        content = index.read_bytes()
        if not content.strip():
            raise InputError("the file is empty")
        if index.suffix.lower() == ".pvd":
            root = etree.fromstring(content, etree.XMLParser(resolve_entities=False))
            entries = [(e.get("timestep", 0), e.attrib["file"]) for e in root.iter("DataSet")]
        else:
            entries = [(entry["time"], entry["name"]) for entry in json.loads(content)["files"]]
        steps = sorted(Step(float(time), index.parent / name) for time, name in entries)
        if not steps:
            raise InputError("it lists no files")
        if len({step.time for step in steps}) < len(steps):
            raise InputError("it has several parts at one time. Merge them, or use --series")
    return steps


def numbered_steps(paths: Sequence[Path]) -> list[Step]:
    """In the order of the numbers in their paths. The one number that varies is the time."""
    pieces = [_NUMBER.split(str(path)) for path in paths]
    if len({tuple(parts[::2]) for parts in pieces}) == 1:
        numbers = np.array([parts[1::2] for parts in pieces], float)
        times = numbers[:, np.ptp(numbers, axis=0) > 0]
        if times.shape[1] == 1:
            return sorted(map(Step, times[:, 0].tolist(), paths))
        paths = [path for _, path in sorted(zip(numbers.tolist(), paths, strict=True))]
    return [Step(float(index), path) for index, path in enumerate(paths)]


def is_same_mesh(first: MeshFile, other: MeshFile) -> bool:
    """The same nodes in the same order. With equal cells, they may have moved."""
    if first.mesh.points.shape != other.mesh.points.shape:
        return False
    if not np.array_equal(first.node_ids, other.node_ids):
        return False
    if first.mesh.cells or other.mesh.cells:
        pairs = zip(first.mesh.cells, other.mesh.cells, strict=False)
        alike = len(first.mesh.cells) == len(other.mesh.cells)
        return alike and all(np.array_equal(*pair) for pair in pairs)
    return np.array_equal(first.mesh.points, other.mesh.points)
