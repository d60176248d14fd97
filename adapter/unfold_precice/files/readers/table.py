"""Tables of points with values, as CFX, Fluent, SU2, OpenFOAM, ParaView and spreadsheets save."""

import csv
import re
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ..model import Block, Model, joined
from ..names import split_unit
from .columns import coordinate_columns, point_model
from .text import read_text

_SEPARATORS = (",", ";", "\t", "|", None)
_WORD = re.compile(r'"([^"]*)"|([^\s\[(]+(?:\s*(?:\[[^\]]*\]|\([^)]*\)))?\S*)')
_SECTION = re.compile(r"\[([A-Za-z ]+)\][\s,;]*")
_NUMBER = re.compile(r"[-+\u2212]?[.,]?\d")
_COMMENT = re.compile(r'[ "]*#(?![A-Z/0]+[!?]|N/A|#+"?[,;\t])')  # but no spreadsheet's error
_DECIMAL_COMMA = re.compile(r"(?<!\d)0,\d|\d{4},\d|\d,(?!\d{3}(?![\deE]))\d")  # never thousands
_BLANK = ' \t,;|"\xa0'
_MOST_TITLE_ROWS = 200


class Row(NamedTuple):
    line: int
    text: str


def read(path: Path) -> Model:
    return parse(read_text(path))


def parse(text: str) -> Model:
    lines = enumerate(text.split("\n"), 1)
    rows = [Row(number, line) for number, line in lines if line.strip(_BLANK)]
    marks = [i for i, row in enumerate(rows) if row.text[0] == "[" and _SECTION.fullmatch(row.text)]
    if not any(rows[mark].text.lower().startswith("[data]") for mark in marks):
        model = _points(rows)
        stated = re.match(r"#.*(?:POINT|FACE)_DATA\s+(\d+)", text)  # OpenFOAM's
        if stated and int(stated[1]) != len(model.points):
            raise InputError(f"it states {stated[1]} rows but has {len(model.points)}")
        return model
    name, parts = "", []
    for start, stop in pairwise([*marks, len(rows)]):  # CFX's sections
        section, body = rows[start].text.strip(_BLANK).lower(), rows[start + 1 : stop]
        if section == "[name]" and body:
            name = body[0].text.strip(_BLANK)
        elif section == "[data]":
            parts.append((name, _points(body)))
        elif section == "[faces]" and parts:
            parts[-1][1].blocks = _faces(body)
    return joined(parts)


def _points(rows: list[Row]) -> Model:
    names, separator, start = _header(rows)
    header = rows[start - 1].text
    body = [row for row in rows[start:] if row.text != header and not _COMMENT.match(row.text)]
    texts = [row.text for row in body]
    faults: dict[str, str] = {}
    try:
        columns = list(
            np.loadtxt(texts, delimiter=separator, quotechar='"', ndmin=2, comments=None).T
        )
    except ValueError:
        columns = []
    if len(columns) != len(names):
        columns, faults = _cell_by_cell(body, names, separator)
    for axis in coordinate_columns(names):
        if names[axis] in faults:
            raise InputError(faults[names[axis]])
    named: dict[str, Floats] = {}
    for name, values in zip(names, columns, strict=True):
        if name in named and not np.array_equal(named[name], values):
            faults[name] = "two different columns have this name"
        named.setdefault(name, values)
    model = point_model(named)
    model.point_data = {n: v for n, v in model.point_data.items() if n and n not in faults}
    model.faults = faults
    return model


def _header(rows: list[Row]) -> tuple[list[str], str | None, int]:
    """The names, the separator and the first row of numbers: x and y stand above numbers."""
    found_names = False
    for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        for separator in _SEPARATORS:
            names = _names(row.text.lstrip("#% "), separator)
            if not (axes := coordinate_columns(names)):
                continue
            found_names = True
            for start, below in enumerate(rows[index + 1 : index + 4], index + 1):  # past units
                cells = _cells(below.text, separator)
                if coordinate_columns(cells):
                    break
                if len(cells) > max(axes) and any(_NUMBER.match(cells[a].strip()) for a in axes):
                    return names, separator, start
    if found_names:
        raise InputError("there are no rows of numbers below its header")
    raise InputError(
        "it is in no known format. A table needs a header that names its columns, such as x,y,z,p"
    )


def _names(text: str, separator: str | None) -> list[str]:
    if separator is None:
        names = [quoted or plain for quoted, plain in _WORD.findall(text)]
    else:
        names = _cells(text, separator)
    return [" ".join(name.split()) for name in names]


def _cells(text: str, separator: str | None) -> list[str]:
    if separator is None:
        return text.split()
    return next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])


def _cell_by_cell(
    body: list[Row], names: list[str], separator: str | None
) -> tuple[list[Floats], dict[str, str]]:
    """For tables with text, gaps or decimal commas. A column that is not all numbers is a fault."""
    width = max(column for column, name in enumerate(names) if split_unit(name)[0]) + 1
    table = []
    for row in body:
        cells = _cells(row.text, separator)
        if len(cells) < width or "".join(cells[len(names) :]).strip():
            raise InputError(
                f"line {row.line} has {len(cells)} values, but the header names {width}. "
                "The file is cut short, or the row is not part of the table"
            )
        table.append(cells + [""] * (len(names) - len(cells)))
    texts = ["\n".join(column) for column in zip(*table, strict=False)][: len(names)]
    numeric = "\n".join(text for text in texts if _NUMBER.match(text.strip()))
    commas = "." not in numeric and (separator == ";" or _DECIMAL_COMMA.search(numeric))
    columns, faults = [], {}
    for name, text in zip(names, texts, strict=True):
        plain = (text.replace(",", ".") if commas else text).replace("\u2212", "-")
        cells = plain.lower().replace("d", "e").split("\n")
        try:
            columns.append(np.array(cells, float))
        except ValueError:
            columns.append(np.full(len(body), np.nan))
            bad = next(index for index, cell in enumerate(cells) if not _is_number(cell))
            value = text.split("\n")[bad].strip()[:40]
            faults[name] = f"line {body[bad].line} has {value!r} for {name!r}, not a plain number"
            if "," in value:
                faults[name] += ". Use one decimal mark throughout, and no mark for thousands"
    return columns, faults


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _faces(rows: list[Row]) -> list[Block]:
    by_width: dict[int, list[list[str]]] = {}
    for row in rows:
        if row.text[0] != "#":
            nodes = re.findall(r"\d+", row.text)
            by_width.setdefault(len(nodes), []).append(nodes)
    if min(by_width, default=3) < 3:
        raise InputError("it is cut short: a face has fewer than three nodes")
    return [Block("polygon", np.array(faces, np.int64)) for faces in by_width.values()]
