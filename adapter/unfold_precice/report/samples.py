"""A field on both sides of a mapping: its round-trip error and its balances."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, as_floats
from ..comparison.round_trip import round_trip_errors
from ..errors import require_choice
from ..interface import Interface
from ..settings import OTHER
from .figures import SIDES, carried, placed_points


class Loads(NamedTuple):
    """Forces at the fluid's `points` and on the solid's nodes, each in its own frame.

    are_applied: whether the solid gets these forces, and not the pressure that they come from.
    """

    points: Floats
    fluid: Floats
    solid: Floats
    are_applied: bool = True


class Sample(NamedTuple):
    """A field to report on.

    values: on the side that is not `to`.
    mapped: the values on `to`, if they are known already.
    interface: the field's own mapping, if that is not the page's.
    areas: what each of `values` stands for, if they are not nodal.
    loads: for a pressure, its nodal forces on both sides.
    """

    name: str
    values: ArrayLike
    to: str = "solid"
    constraint: str = "consistent"
    mapped: Floats | None = None
    interface: Interface | None = None
    areas: Floats | None = None
    loads: Loads | None = None


class Examined(NamedTuple):
    """`values` by side; `errors` of the round trip, on `source`."""

    interface: Interface
    source: str
    values: dict[str, Floats]
    errors: Floats | None
    figures: dict[str, Any]


def examine(sample: Sample, interface: Interface) -> Examined:
    require_choice("side", sample.to, SIDES)
    interface, source = sample.interface or interface, OTHER[sample.to]
    given, mapped = as_floats("Values", sample.values), sample.mapped
    if mapped is None:
        mapped = getattr(interface, f"to_{sample.to}")(given, sample.constraint)
    values = {source: given, sample.to: mapped}
    errors, round_trip = None, None
    # Nodal forces belong to their mesh, and a shell's net load cannot be split up again.
    two_sided = sample.to == "solid" and interface.quality("solid").two_sided.any()
    if sample.constraint != "conservative" and not two_sided:
        errors, round_trip = _round_trip(interface, source, given, mapped)
    figures = {
        "name": sample.name,
        "to": sample.to,
        "constraint": sample.constraint,
        "as_forces": bool(sample.loads and sample.loads.are_applied),
        "range": {side: _range(values[side]) for side in SIDES},
        "round_trip": round_trip,
        "balances": _balances(sample, interface, values),
    }
    return Examined(interface, source, values, errors, figures)


def magnitudes(values: Floats) -> Floats:
    """Scalars keep their sign."""
    return values if values.ndim == 1 else np.linalg.norm(values, axis=1)


def _range(values: Floats) -> list[float]:
    return [float(magnitudes(values).min()), float(magnitudes(values).max())]


def _round_trip(
    interface: Interface, source: str, given: Floats, mapped: Floats
) -> tuple[Floats, dict[str, Any]]:
    if source == "fluid":
        back = interface.to_fluid(mapped, rigid=False)
    else:
        back = carried(interface, mapped, "solid")
    covered = interface.quality(source).covered
    trip = round_trip_errors(given, np.where(covered, back.T, given.T).T)
    spread = max(np.linalg.norm(np.ptp(given, axis=0)), 1e-6 * np.abs(given).max()) or 1.0
    return trip.absolute, {
        "largest": float(trip.absolute.max()),
        "rms_over_range": float(trip.rms / spread),
        "largest_relative": float(np.nan_to_num(trip.largest_relative)),
        "nodes_near_zero": trip.near_zero,
    }


def _balances(
    sample: Sample, interface: Interface, values: dict[str, Floats]
) -> list[dict[str, Any]]:
    if sample.loads:
        return _force_balances(interface, sample.loads)
    is_vector = values["fluid"].shape[1:] == (interface.fluid.dimension,)
    if sample.constraint == "conservative" and is_vector:
        return _force_balances(
            interface, Loads(interface.fluid.points, values["fluid"], values["solid"])
        )
    if sample.constraint == "conservative":
        return [_balance("Sum", values["fluid"], values["solid"])]
    if values["fluid"].ndim > 1 or interface.quality("solid").two_sided.any():
        return []
    given = {} if sample.areas is None else {OTHER[sample.to]: sample.areas}
    fluid_part, solid_part = (given.get(s, interface.areas(s)) * values[s] for s in SIDES)
    return [_balance("Integral over the area", fluid_part, solid_part)]


def _force_balances(interface: Interface, loads: Loads) -> list[dict[str, Any]]:
    """In the fluid's frame, with moments about the mean of its nodes."""
    origin, transform = loads.points.mean(axis=0), interface.settings.transform
    solid = loads.solid @ transform.turn(len(origin)).T if transform else loads.solid

    def moments(points: Floats, forces: Floats) -> Floats:
        arms, pulls = (np.pad(v, ((0, 0), (0, 3 - len(origin)))) for v in (points - origin, forces))
        return np.cross(arms, pulls)[:, 0 if len(origin) == 3 else 2 :]

    on_solid = moments(placed_points(interface, "solid"), solid)
    return [
        _balance("Force", loads.fluid, solid),
        _balance("Moment", moments(loads.points, loads.fluid), on_solid),
    ]


def _balance(quantity: str, fluid_parts: Floats, solid_parts: Floats) -> dict[str, Any]:
    """The difference is relative to the total, or to a tenth of its parts where those cancel."""
    fluid, solid = np.atleast_1d(fluid_parts.sum(axis=0)), np.atleast_1d(solid_parts.sum(axis=0))
    scale = max(np.linalg.norm(fluid), np.abs(magnitudes(fluid_parts)).sum() / 10) or 1.0
    return {
        "quantity": quantity,
        "fluid": fluid.tolist(),
        "solid": solid.tolist(),
        "difference": float(np.linalg.norm(solid - fluid) / scale),
    }
