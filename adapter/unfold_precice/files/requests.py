"""What is to be done with each field, from the options and, where they are silent, its name."""

import re
from dataclasses import dataclass, replace

from ..errors import InputError
from .mesh_file import Field
from .names import split_unit

_PRESSURE = re.compile(r"p|p[_ ]?(mean|kinematic|static)|static\(p\)|(?!.*coef).*pressure.*", re.I)
_TEMPERATURE = re.compile(r"t|t[_ ]?(mean|wall)|temp|.*temperature.*", re.IGNORECASE)
_FORCE = re.compile(r"forces?", re.IGNORECASE)


@dataclass(frozen=True)
class Request:
    """One field to map. Its values become `(values - subtract) * multiply` first.

    load: "forces" (of a pressure or of force vectors), "pressure" or "temperature".
    """

    name: str
    constraint: str | None = None
    load: str | None = None
    is_pressure: bool = False
    rigid: bool | None = None
    face: str | None = None
    wetted: str | None = None
    area_vectors: str | None = None
    subtract: float = 0.0
    multiply: float = 1.0

    @property
    def is_temperature(self) -> bool:
        by_name = not self.load and _TEMPERATURE.fullmatch(split_unit(self.name)[0])
        return self.load == "temperature" or bool(by_name)


def is_pressure(name: str) -> bool:
    return any(map(_PRESSURE.fullmatch, (name, split_unit(name)[0])))


def completed(request: Request, field: Field, dimension: int, for_deck: bool) -> Request:
    """The request with its constraint set, and its load too if a solver deck is written."""
    scalar, vector = field.values.ndim == 1, field.values.shape[1:] == (dimension,)
    plain, load, constraint = split_unit(field.name)[0], request.load, request.constraint
    if request.is_pressure and not scalar:
        raise InputError(f"{field.name!r} has {field.values.shape[1]} components: not a pressure.")
    if constraint is None:
        forces = vector and (load == "forces" or _FORCE.fullmatch(plain))
        constraint = "conservative" if forces else "consistent"
    if load is None and for_deck:
        if vector and constraint == "conservative" or scalar and is_pressure(field.name):
            load = "forces"
        elif scalar and replace(request, name=field.name).is_temperature:
            load = "temperature"
        else:
            raise InputError(
                f"It is not clear what load {field.name!r} is. Say so with --load: forces (from "
                "a pressure, or from force vectors), pressure or temperature."
            )
    if load and not (scalar or vector and load == "forces"):
        raise InputError(
            f"{field.name!r} has {field.values.shape[1]} components, so it cannot give {load}."
        )
    needed = "conservative" if vector else "consistent"
    if load and constraint != needed:
        raise InputError(f"To give {load}, {field.name!r} must be {needed}. Omit --constraint.")
    if request.face and load == "forces" and scalar:
        raise InputError("Nodal forces are those of both faces. Omit --face.")
    return replace(request, name=field.name, constraint=constraint, load=load)
