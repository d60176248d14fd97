"""The options that say which fields to map and how, for `map` and `report`."""

import argparse
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..loads import WETTED
from ..settings import CONSTRAINTS, FACES, SIDES
from .options import build_interface

if TYPE_CHECKING:
    from ..files import MeshFile
    from ..files.requests import Request
    from ..files.transfer import Transfer
    from ..interface import Interface
    from ..mesh import Mesh

_LOADS = ("forces", "pressure", "temperature")
_PER_FIELD = ("constraint", "load", "face", "subtract", "multiply")


def add_field_options(parser: argparse.ArgumentParser) -> None:
    title = "fields (an option that takes several values takes one, or one for each field)"
    add = parser.add_argument_group(title).add_argument
    several: dict[str, Any] = {"nargs": "+", "action": "extend"}
    add("--data", **several, default=[], metavar="NAME", help="the fields to map")
    add("--to", choices=SIDES, default="solid", help="the side that receives them (default: solid)")
    add(
        "--constraint",
        **several,
        choices=CONSTRAINTS,
        metavar="NAME",
        help=f"{', '.join(CONSTRAINTS)} (default: conservative for forces, else consistent)",
    )
    add(
        "--pressure-to-forces",
        action="store_true",
        help="integrate the pressure on the fluid's faces, and give the solid nodal forces",
    )
    add(
        "--load",
        **several,
        choices=_LOADS,
        metavar="KIND",
        help=f"what a solver deck gets: {', '.join(_LOADS)} (default: by the field's name)",
    )
    add(
        "--face",
        **several,
        choices=FACES,
        metavar="NAME",
        help=f"for shells wetted on both faces: {', '.join(FACES)}",
    )
    add(
        "--rigid",
        action=argparse.BooleanOptionalAction,
        help="whether vectors count as motion or forces, which keep rigid motion and moments",
    )
    add(
        "--wetted",
        choices=WETTED,
        help="where the fluid is, if the meshes do not tell, as in a tube",
    )
    add(
        "--area-vectors",
        metavar="NAME",
        help="for a table of face centres: the field of area vectors, which point out of the fluid",
    )
    add("--subtract", **several, type=float, metavar="X", help="such as the ambient pressure")
    add("--multiply", **several, type=float, metavar="X", help="then this, such as the density")


def field_requests(arguments: argparse.Namespace) -> "list[Request]":
    from ..files.requests import Request

    names = arguments.data
    if len(set(names)) < len(names):
        raise InputError("--data names a field twice.")
    shared = {name: getattr(arguments, name) for name in ("rigid", "wetted", "area_vectors")}
    options = [dict(shared) for _ in names]
    for option in _PER_FIELD:
        values = getattr(arguments, option) or []
        if len(values) not in (0, 1, len(names)) or values and not names:
            raise InputError(f"--{option} has {len(values)} values, but --data has {len(names)}.")
        if not all(isfinite(value) for value in values if isinstance(value, float)):
            raise InputError(f"--{option} must be finite, not {values}.")
        if option in ("subtract", "multiply") and 0 < len(values) < len(names):
            raise InputError(f"Give --{option} a value for each of the {len(names)} fields.")
        for chosen, value in zip(options, values * len(names), strict=False):
            chosen[option] = value
    if arguments.pressure_to_forces:
        chosen = options[_pressure_among(names)]
        if chosen.setdefault("load", "forces") != "forces":
            raise InputError(f"--pressure-to-forces contradicts --load {chosen['load']}.")
        chosen["is_pressure"] = True
    if arguments.to == "fluid" and any({"load", "face"} & chosen.keys() for chosen in options):
        raise InputError("--load, --pressure-to-forces and --face are for the solid. Omit --to.")
    return [Request(name, **o) for name, o in zip(names, options, strict=True)]


def cache_files(arguments: argparse.Namespace) -> list[Path]:
    """The cache, and a second one for when values on nodes and on faces are both mapped."""
    cache = arguments.cache
    return [cache, cache.with_name(f"{cache.stem}-2{cache.suffix}")] if cache else []


def start_transfer(
    arguments: argparse.Namespace, fluid: "MeshFile", solid: "MeshFile"
) -> "Transfer":
    from ..files.transfer import Transfer

    caches = iter(cache_files(arguments))

    def build(*meshes: "Mesh") -> "Interface":
        options = argparse.Namespace(**vars(arguments) | {"cache": next(caches, None)})
        return build_interface(options, *meshes)

    source, target = (fluid, solid) if arguments.to == "solid" else (solid, fluid)
    return Transfer(source, target, arguments.to, build)


def _pressure_among(names: list[str]) -> int:
    from ..files.requests import is_pressure

    found = [index for index, name in enumerate(names) if is_pressure(name) or len(names) == 1]
    if len(found) != 1:
        raise InputError("--pressure-to-forces needs one pressure in --data. Or use --load.")
    return found[0]
