"""The sets, surfaces and local load axes of an Abaqus deck."""

import re
from collections.abc import Mapping

import numpy as np

from ...arrays import Floats, Indices
from ...errors import InputError
from ..model import Model, Numbering, extend_set
from .abaqus_part import Keyword, Part, rows_of
from .frames import axes_from


class Sets:
    """Nodes or elements by number and by set. A scope is an instance, or "" for the deck itself."""

    def __init__(self, what: str, numbers: Mapping[str, Indices]):
        starts = np.cumsum([0, *map(len, numbers.values())])
        self._what = what
        self._scopes = {
            scope.upper(): (start, Numbering(what, own))
            for (scope, own), start in zip(numbers.items(), starts, strict=False)
        }
        self._spellings: dict[str, str] = {}
        self.members: dict[str, Indices] = {}

    def rows(self, scope: str, numbers: Indices) -> Indices:
        start, numbering = self._scopes[scope.upper()]
        return start + numbering.rows(numbers)

    def known(self, scope: str, numbers: Indices) -> Indices:
        start, numbering = self._scopes[scope.upper()]
        return start + numbering.known(numbers)

    def add(self, name: str, rows: Indices) -> None:
        extend_set(self.members, self._spellings.setdefault(name.upper(), name), rows)

    def named(self, scope: str, entries: list[str]) -> Indices:
        """The rows of entries such as 7, WET, Blade-1.7 and Blade-1.WET."""
        words = [entry.strip(' \t"') for entry in entries]
        found = [self.known(scope, np.array([word for word in words if word.isdecimal()], int))]
        for word in words:
            instance, _, number = word.rpartition(".")
            if not word or word.isdecimal():
                continue
            if spelling := self._spellings.get(_qualified(scope, word).upper()):
                found.append(self.members[spelling])
            elif number.isdecimal() and instance.upper() in self._scopes:
                found.append(self.known(instance, np.array([int(number)])))
            else:
                raise InputError(f"the {self._what} set {word} is used before it is defined")
        return np.concatenate(found)


def add_groups(model: Model, instances: Mapping[str, Part], nodes: Sets, cells: Sets) -> None:
    for scope in sorted(instances, key=lambda name: not name):  # the deck's own sets use the others
        for keyword, numbers in instances[scope].groups:
            kind, options, _ = keyword
            if kind == "TRANSFORM":
                rows = nodes.named(scope, [options["NSET"]])
                model.node_axes.append((rows, _load_axes(keyword, model.points[rows])))
            elif kind == "SURFACE":
                _add_surface(model, scope, keyword, nodes, cells)
            else:
                sets = nodes if kind == "NSET" else cells
                if numbers is not None:
                    rows = sets.rows(scope, numbers)
                elif kind == "NSET" and "ELSET" in options:
                    rows = _nodes_of(model, cells.named(scope, [options["ELSET"]]))
                else:
                    rows = _listed(sets, options.get("INSTANCE", scope), keyword)
                sets.add(_qualified(scope, options[kind]), rows)
    model.node_sets, model.cell_sets = nodes.members, cells.members


def _qualified(scope: str, name: str) -> str:
    return f"{scope}.{name}" if scope else name


def _listed(sets: Sets, scope: str, keyword: Keyword) -> Indices:
    lines = rows_of(keyword.body)
    if "GENERATE" not in keyword.options:
        return sets.named(scope, [entry for line in lines for entry in line])
    spans = [np.arange(int(a), int(b) + 1, int("".join(step) or 1)) for a, b, *step in lines]
    return sets.known(scope, np.concatenate([np.empty(0, int), *spans]))


def _nodes_of(model: Model, cells: Indices) -> Indices:
    blocks = zip(model.blocks, model.cell_starts, strict=False)
    inside = [nodes[np.isin(start + np.arange(len(nodes)), cells)] for (_, nodes), start in blocks]
    return np.unique(np.concatenate([rows.ravel() for rows in inside]))


def _add_surface(model: Model, scope: str, keyword: Keyword, nodes: Sets, cells: Sets) -> None:
    name, lines = _qualified(scope, keyword.options["NAME"]), rows_of(keyword.body)
    kind = keyword.options.get("TYPE", "ELEMENT").upper()
    if kind == "NODE":
        nodes.add(name, nodes.named(scope, [line[0] for line in lines]))
    elif kind == "ELEMENT" and "COMBINE" not in keyword.options:
        by_number: dict[int, list[str]] = {}
        for entry, *label in lines:
            face = re.fullmatch(r"S([1-6])", "".join(label[:1]).strip().upper())
            by_number.setdefault(int(face[1]) if face else 0, []).append(entry)
        for number, entries in by_number.items():
            rows = cells.named(scope, entries)
            extend_set(model.face_sets, name, np.column_stack([rows, np.full(len(rows), number)]))


def _load_axes(keyword: Keyword, points: Floats) -> Floats:
    """NaN where the axes are not known, so that only a force on such a node is refused."""
    first, second = np.array(rows_of(keyword.body)[0][:6], float).reshape(2, 3)
    kind, axes = keyword.options.get("TYPE", "R").upper(), np.full((len(points), 3, 3), np.nan)
    if kind == "R":
        axes[:] = axes_from(first, second)
    elif kind == "C":
        off_axis = np.cross(second - first, points - first).any(axis=1)
        axes[off_axis] = axes_from(second - first, points[off_axis] - first)[:, [1, 2, 0]]
    return axes
