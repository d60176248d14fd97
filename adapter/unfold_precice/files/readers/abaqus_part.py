"""The nodes and elements of one part of an Abaqus deck, or of a deck without parts."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Indices
from ...errors import InputError
from .frames import cartesian

_VOLUMES = {
    **dict.fromkeys((4, 10), "tetra"),
    **dict.fromkeys((5, 13), "pyramid"),
    **dict.fromkeys((6, 15), "wedge"),
    **dict.fromkeys((8, 20), "hexahedron"),
}
_FACES = {3: "triangle", 6: "triangle", 4: "quad", 8: "quad", 9: "quad"}
_VOLUME = re.compile(r"(?:D?C3D|SC|CSS)(\d+)")
_SHELL = re.compile(r"(?:D?S|STRI|M3D|R3D|SFM3D)(\d)")
_PLANE = re.compile(r"(?:CPS|CPEG?|D?CG?AX|DC2D)(\d)")
_LINE = re.compile(r"B(?P<space>[23])(?P<order>[123])|T(?P<room>[23])D(?P<nodes>[23])")
_GENERATORS = ("NGEN", "NFILL", "NCOPY", "NMAP", "ELGEN", "ELCOPY", "SYSTEM")


class Keyword(NamedTuple):
    name: str
    options: dict[str, str]
    body: str


def rows_of(body: str) -> list[list[str]]:
    """The entries of each data line."""
    return [text.split(",") for line in body.split("\n") if (text := line.strip(" \t,"))]


@dataclass
class Part:
    """elements: for each *ELEMENT, the shape and the rows of (element number, node numbers).

    groups: the keywords that name nodes or elements, kept until all of those are known.
    """

    points: list[Floats] = field(default_factory=list)
    numbers: list[Indices] = field(default_factory=list)
    elements: list[tuple[str, Indices]] = field(default_factory=list)
    groups: list[tuple[Keyword, Indices | None]] = field(default_factory=list)
    planar: bool = True

    def add(self, keyword: Keyword) -> None:
        name, options, body = keyword
        if name in _GENERATORS and body.strip():
            raise InputError(f"it uses *{name}. Save the mesh with every node written out")
        if name in ("NSET", "ELSET", "SURFACE", "TRANSFORM"):
            self.groups.append((keyword, None))
        elif name in ("NODE", "ELEMENT") and body.strip():
            numbers = self._add_nodes(keyword) if name == "NODE" else self._add_elements(keyword)
            group = "NSET" if name == "NODE" else "ELSET"
            if group in options:
                self.groups.append((Keyword(group, {group: options[group]}, ""), numbers))

    def node_numbers(self) -> Indices:
        return np.concatenate([np.empty(0, np.int64), *self.numbers])

    def element_numbers(self) -> Indices:
        return np.concatenate([np.empty(0, np.int64), *(rows[:, 0] for _, rows in self.elements)])

    def _add_nodes(self, keyword: Keyword) -> Indices:
        rows = rows_of(keyword.body.upper().replace("D", "E"))
        if len(rows[-1]) < min(4, *map(len, rows[:-1] or rows)):
            raise InputError(f"it is cut short at node {rows[-1][0]}")
        full = ((*row, "", "", "")[:4] for row in rows)  # coordinates left out are zero
        table = np.array([text.strip() or "0" for row in full for text in row], float).reshape(
            -1, 4
        )
        self.numbers.append(table[:, 0].astype(np.int64))
        system = keyword.options.get("SYSTEM", "R").upper()
        if system == "S":  # Abaqus gives the azimuth, then the elevation
            table[:, 2:] = np.column_stack([90 - table[:, 3], table[:, 2]])
        self.points.append(cartesian(system, table[:, 1:]))
        return self.numbers[-1]

    def _add_elements(self, keyword: Keyword) -> Indices:
        kind = keyword.options.get("TYPE", "").upper()
        shape: str | None
        if found := _VOLUME.match(kind):
            width, planar = int(found[1]), False
            shape = _VOLUMES.get(width)
        elif found := _SHELL.match(kind) or _PLANE.match(kind):
            width, planar = int(found[1]), found.re is _PLANE
            shape = _FACES.get(width)
        elif found := _LINE.match(kind):
            width = int(found["nodes"] or (3 if found["order"] == "2" else 2))
            shape, planar = "line", "2" in (found["space"], found["room"])
        elif kind:
            return np.empty(0, np.int64)  # springs, masses and the like have no surface
        else:
            raise InputError("it is cut short, or an *ELEMENT has no TYPE")
        if shape is None:
            raise InputError(f"it has elements of type {kind}. Use linear or quadratic ones")
        body = keyword.body
        if shape == "line":  # a beam may add a node that orients it
            body = " ".join(" ".join(row[: width + 1]) for row in rows_of(body))
        numbers = np.array(body.replace(",", " ").split(), np.int64)
        if len(numbers) % (width + 1):
            raise InputError(f"it is cut short, or not every {kind} element has {width} nodes")
        table: Indices = numbers.reshape(-1, width + 1)
        if (shape, width) == ("line", 3):
            table = table[:, [0, 1, 3, 2]]
        self.elements.append((shape, table))
        self.planar &= planar
        return table[:, 0]
