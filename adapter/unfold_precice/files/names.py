"""Names of fields and sets, as files spell them and as people type them."""

import re
from collections.abc import Collection, Mapping

import numpy as np

from ..arrays import Floats

_UNIT = re.compile(r"\s*(?:\[([^\]]*)\]|\(([^)]*)\))\s*$")
_COMPONENT = (
    re.compile(r"(?P<name>.+?)[ _:.-]*(?P<axis>[xyz])", re.IGNORECASE),
    re.compile(r"(?P<axis>[xyz])[ _-](?P<name>.+)", re.IGNORECASE),
    re.compile(r"(?P<name>.+?)[_:](?P<axis>[012])"),
    re.compile(r"(?P<name>.+?) (?P<axis>[uvw])"),
)
_COORDINATE = re.compile(
    r"(?:initial|points?|coord(?:inate)?s?|pos(?:ition)?|node|face|centroid)?"
    r"([xyz])(?:coord(?:inate)?|location|pos(?:ition)?)?"
    r"|(?:points|coord(?:inate)?s)([012])"
)
_NODE_NUMBER = re.compile(r"(?:global)?(?:node|point|grid)(?:ids?|number|no|label)?|n?id")
_MOST_LISTED = 40


def split_unit(name: str) -> tuple[str, str]:
    """The name and its unit: X [ mm ] gives X and mm."""
    found = _UNIT.search(name)
    if not found or not found.start():
        return name.strip(), ""
    return name[: found.start()].strip(), (found[1] or found[2] or "").strip()


def coordinate_axis(name: str) -> int | None:
    """0, 1 or 2 if this is the name of a coordinate."""
    found = _COORDINATE.fullmatch(_letters(name))
    return _axis(found[1] or found[2]) if found else None


def is_node_number(name: str) -> bool:
    return bool(_NODE_NUMBER.fullmatch(_letters(name)))


def vectors_among(columns: Mapping[str, Floats]) -> dict[str, Floats]:
    """The vectors whose components are columns: U_x, "U X", Ux, U:0, x-U or "U u", and so on."""
    groups: dict[str, dict[int, Floats]] = {}
    for column, values in columns.items():
        for pattern in _COMPONENT:
            if values.ndim == 1 and (found := pattern.fullmatch(split_unit(column)[0])):
                groups.setdefault(found["name"], {})[_axis(found["axis"])] = values
    return {
        name: np.column_stack([parts[axis] for axis in sorted(parts)])
        for name, parts in groups.items()
        if 0 in parts and 1 in parts and name not in columns
    }


def find(wanted: str, names: Collection[str]) -> str | None:
    """The name itself, or else the only one that differs from it in case or unit alone."""
    if wanted in names:
        return wanted
    for plain in (
        lambda name: split_unit(name)[0],
        lambda name: name.casefold(),
        lambda name: split_unit(name)[0].casefold(),
    ):
        alike = [name for name in names if plain(name) == plain(wanted)]
        if len(alike) == 1 and split_unit(wanted)[1] in ("", split_unit(alike[0])[1]):
            return alike[0]
    return None


def listed(names: Collection[str]) -> str:
    shown = ", ".join(map(repr, list(names)[:_MOST_LISTED])) or "none"
    hidden = len(names) - _MOST_LISTED
    return f"{shown} and {hidden} more" if hidden > 0 else shown


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", split_unit(name)[0]).lower()


def _axis(letter: str) -> int:
    return "xyz012uvw".index(letter.lower()) % 3
