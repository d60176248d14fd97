"""All that a file holds, in one form for every format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Indices
from ..errors import InputError


class Block(NamedTuple):
    """Cells of one of `elements.SHAPES`: (m, k) node indices, corners first, in VTK's order."""

    shape: str
    nodes: Indices


class Labels(NamedTuple):
    """The solver's numbers for nodes or elements, and the Abaqus instance of each, if any."""

    numbers: Indices
    instances: Indices | None = None

    def take(self, rows: Indices) -> "Labels":
        return Labels(self.numbers[rows], None if self.instances is None else self.instances[rows])

    def text(self) -> list[str]:
        names = [""] * len(self.numbers) if self.instances is None else self.instances
        return [
            f"{name}.{number}" if name else str(number)
            for name, number in zip(names, self.numbers.tolist(), strict=True)
        ]


@dataclass
class Model:
    """Cells count through the blocks in order.

    face_sets: rows of (cell, face number from 1); a shell's own face has number 0.
    faults: fields that are in the file but cannot be used, and why.
    node_axes: (nodes, (m, 3, 3) rows of unit vectors) where the solver takes loads in local axes.
    solver: "abaqus" or "nastran" if the file is such a deck.
    includes: the other files that were read.
    """

    points: Floats
    blocks: list[Block] = field(default_factory=list)
    node_labels: Labels | None = None
    cell_labels: Labels | None = None
    point_data: dict[str, Floats] = field(default_factory=dict)
    cell_data: dict[str, Floats] = field(default_factory=dict)
    node_sets: dict[str, Indices] = field(default_factory=dict)
    cell_sets: dict[str, Indices] = field(default_factory=dict)
    face_sets: dict[str, Indices] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)
    node_axes: list[tuple[Indices, Floats]] = field(default_factory=list)
    solver: str | None = None
    includes: list[Path] = field(default_factory=list)

    @property
    def cell_starts(self) -> Indices:
        """The first cell of each block, and then the number of cells."""
        return np.cumsum([0, *(len(block.nodes) for block in self.blocks)])

    @cached_property
    def originals(self) -> Indices:
        """For each cell, the first that lists the same nodes. Gmsh repeats one for each group."""
        originals = np.arange(self.cell_starts[-1])
        kinds: dict[tuple[str, int], list[tuple[Indices, Indices]]] = {}
        for (shape, nodes), start in zip(self.blocks, self.cell_starts, strict=False):
            cells = start + np.arange(len(nodes))
            kinds.setdefault((shape, nodes.shape[1]), []).append((nodes, cells))
        for alike in kinds.values():
            nodes, cells = map(np.concatenate, zip(*alike, strict=True))
            keys = nodes @ np.random.default_rng(0).integers(2**62, size=nodes.shape[1])
            _, first, groups = np.unique(keys, return_index=True, return_inverse=True)
            same = (nodes == nodes[first[groups]]).all(axis=1)
            originals[cells[same]] = cells[first[groups]][same]
        return originals


class Numbering:
    """Finds the rows that a solver's numbers stand for."""

    def __init__(self, what: str, numbers: ArrayLike):
        self._what = what
        self._order = np.argsort(numbers, kind="stable")
        self._sorted = np.asarray(numbers, np.int64)[self._order]
        repeated = self._sorted[1:][np.diff(self._sorted) == 0]
        if len(repeated):
            raise InputError(f"{what} {repeated[0]} is defined twice")

    def known(self, numbers: Indices) -> Indices:
        """The rows of those numbers that exist."""
        return self.rows(numbers[np.isin(numbers, self._sorted)])

    def rows(self, numbers: Indices) -> Indices:
        missing = ~np.isin(numbers, self._sorted)
        if missing.any():
            raise InputError(f"{self._what} {numbers[missing][0]} is used but never defined")
        return self._order[np.searchsorted(self._sorted, numbers)]


def joined(parts: Sequence[tuple[str, Model]]) -> Model:
    """One model of several zones or blocks, each of which becomes a set of its name."""
    models = [model for _, model in parts]
    if not models:
        raise InputError("it holds no nodes")
    whole = Model(np.concatenate([model.points for model in models]))
    first_node = first_cell = 0
    for name, model in parts:
        nodes, cells = len(model.points), model.cell_starts[-1]
        whole.blocks += [Block(shape, rows + first_node) for shape, rows in model.blocks]
        if cells:
            extend_set(whole.cell_sets, name, first_cell + np.arange(cells))
        else:
            extend_set(whole.node_sets, name, first_node + np.arange(nodes))
        whole.faults |= model.faults
        first_node, first_cell = first_node + nodes, first_cell + cells
    whole.point_data = _stacked([(model.point_data, len(model.points)) for model in models])
    whole.cell_data = _stacked([(model.cell_data, model.cell_starts[-1]) for model in models])
    return whole


def extend_set(sets: dict[str, Indices], name: str, members: Indices) -> None:
    sets[name] = np.concatenate([sets[name], members]) if name in sets else members


def _stacked(parts: Sequence[tuple[Mapping[str, Floats], int]]) -> dict[str, Floats]:
    """A field is NaN in the parts that lack it."""
    shapes = {name: values.shape[1:] for data, _ in parts for name, values in data.items()}
    return {
        name: np.concatenate(
            [data[name] if name in data else np.full((n, *shape), np.nan) for data, n in parts]
        )
        for name, shape in shapes.items()
    }
