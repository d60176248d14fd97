"""Nastran bulk data in small, large and free fields. Properties and SET1 cards are its sets.

meshio ignores coordinate systems and includes, and needs BEGIN BULK.
"""

import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

import numpy as np

from ...arrays import Floats, Indices
from ...errors import InputError
from ..model import Block, Labels, Model, Numbering
from .frames import axes_from, cartesian
from .text import with_includes

Card = list[str]

_INCLUDE = re.compile(r"^[ \t]*INCLUDE\s+(?P<name>'[^']*'|\S+)", re.IGNORECASE | re.MULTILINE)
_SHORT_EXPONENT = re.compile(r"(?<=[\d.])(?=[-+])")  # 1.5-3 is 1.5E-3
_ELEMENTS = {  # the shape, its corners, and the most nodes that it may have
    **dict.fromkeys(("CBAR", "CBEAM", "CROD"), ("line", 2, 2)),
    **dict.fromkeys(("CTRIA3", "CTRIAR"), ("triangle", 3, 3)),
    **dict.fromkeys(("CQUAD4", "CQUADR", "CSHEAR"), ("quad", 4, 4)),
    **dict.fromkeys(("CPYRAM", "CPYRA"), ("pyramid", 5, 13)),
    "CTRIA6": ("triangle", 3, 6),
    "CQUAD8": ("quad", 4, 8),
    "CQUAD": ("quad", 4, 8),
    "CTETRA": ("tetra", 4, 10),
    "CPENTA": ("wedge", 6, 15),
    "CHEXA": ("hexahedron", 8, 20),
}
_VTK_ORDER = {
    15: [*range(9), 12, 13, 14, 9, 10, 11],
    20: [*range(12), 16, 17, 18, 19, 12, 13, 14, 15],
}


def read(path: Path, outputs: Collection[Path]) -> Model:
    text, includes = with_includes(path, _INCLUDE, outputs)
    cards = _cards(_bulk_data(text.upper()))
    if not cards["GRID"]:
        raise InputError("it has no GRID cards")
    numbers = np.array([card[0] for card in cards["GRID"]], np.int64)
    nodes = Numbering("GRID", numbers)
    model = Model(_positions(cards), node_labels=Labels(numbers), solver="nastran")
    model.includes = includes
    heads: list[Indices] = [np.empty((0, 2), np.int64)]
    for name, (shape, corners, most) in _ELEMENTS.items():
        by_width: dict[int, list[Card]] = defaultdict(list)
        for card in cards[name]:
            complete = len(card) >= 2 + most and all(map(str.strip, card[2 + corners : 2 + most]))
            width = most if complete else corners
            by_width[width].append([card[0], card[1].strip() or card[0], *card[2 : 2 + width]])
        for width, rows in by_width.items():
            table = _integers(name, rows)
            cells = nodes.rows(table[:, 2:])[:, _VTK_ORDER.get(width, slice(None))]
            model.blocks.append(Block(shape, cells))
            heads.append(table[:, :2])
    elements, properties = np.concatenate(heads).T
    model.cell_labels = Labels(elements)
    order = np.argsort(properties, kind="stable")
    ids, starts = np.unique(properties[order], return_index=True)
    for number, cells in zip(ids, np.split(order, starts[1:]), strict=False):
        model.cell_sets[f"property-{number}"] = cells
    for card in cards["SET1"]:
        model.node_sets[f"set-{int(card[0])}"] = np.flatnonzero(_in_list(numbers, card[1:]))
    return model


def _bulk_data(text: str) -> str:
    text = re.sub(r"\$.*", "", text)
    if re.search(r"\n[ \t]*BEGIN\s+(?:BULK\s+)?SUPER", text):
        raise InputError("it has part superelements. Save the wetted part as a deck of its own")
    *control, bulk = re.split(r"BEGIN\s+BULK.*", text, maxsplit=1)
    bulk, end, _ = bulk.partition("ENDDATA")
    if control and not end:
        raise InputError("it is cut short: it has BEGIN BULK but no ENDDATA")
    return bulk


def _cards(bulk: str) -> dict[str, list[Card]]:
    """The data fields of the cards of each name, with continuation lines joined."""
    cards: dict[str, list[Card]] = defaultdict(list)
    card: Card = []
    for line in bulk.expandtabs(8).split("\n"):
        if not line or line.isspace():
            continue
        if "," in line:
            name, *fields = line.split(",")
            fields = (fields + [""] * 8)[: 4 if "*" in name else 8]
        else:
            name = line[:8]
            width = 16 if "*" in name else 8
            fields = [line[start : start + width] for start in range(8, 72, width)]
        name = name.strip()
        if not name or name[0] in "+*":
            card += fields
        elif name[0] == "=":
            raise InputError("it replicates cards with '='. Use the solver's punched echo")
        else:
            card = fields
            cards[name.rstrip("* ")].append(card)
    return cards


def _integers(name: str, rows: list[Card]) -> Indices:
    try:
        return np.array(rows, np.int64)
    except ValueError as error:
        raise InputError(f"a {name} card is cut short or damaged ({error})") from error


def _real(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return float(_SHORT_EXPONENT.sub("E", text.strip().replace("D", "E")) or 0)


def _positions(cards: dict[str, list[Card]]) -> Floats:
    grids = cards["GRID"]
    if len(grids[-1]) < 5:
        raise InputError(f"it is cut short in GRID {grids[-1][0].strip()}")
    default = next((card[1].strip() for card in cards["GRDSET"]), "") or "0"
    systems = np.array([card[1].strip() or default for card in grids], np.int64)
    points = np.array([_real(text) for card in grids for text in card[2:5]]).reshape(-1, 3)
    defined = {int(card[0]): (kind, card) for kind in "RCS" for card in cards[f"CORD2{kind}"]}

    def in_basic(system: int, local: Floats, above: tuple[int, ...] = ()) -> Floats:
        if system == 0:
            return local
        if system not in defined or system in above:
            raise InputError(f"no CORD2R, CORD2C or CORD2S card defines coordinate system {system}")
        kind, card = defined[system]
        marks = np.reshape([_real(text) for text in card[2:11]], (3, 3))
        origin, on_z, in_xz = in_basic(int(card[1].strip() or 0), marks, (*above, system))
        axes = axes_from(on_z - origin, in_xz - origin)[[1, 2, 0]]
        return origin + cartesian(kind, local) @ axes

    for system in np.unique(systems):
        points[systems == system] = in_basic(int(system), points[systems == system])
    return points


def _in_list(numbers: Indices, fields: Card) -> Indices:
    text = " ".join(fields)
    inside = np.isin(numbers, np.array(re.findall(r"\d+", text), np.int64))
    for first, last in re.findall(r"(\d+)\s+THRU\s+(\d+)", text):
        inside |= (numbers >= int(first)) & (numbers <= int(last))
    return inside
