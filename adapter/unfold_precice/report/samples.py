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


class Sample(NamedTuple):
    """A field to report on.

    values: on the side that is not `to`.
    mapped: the values on `to`, if they are known already.
    interface: the field's own mapping, if that is not the page's.
    areas: what each of `values` stands for, if they are not nodal.
    forces: for a pressure, two sets of forces on the solid's nodes: one with the fluid's totals,
        and the one that the solid gets. They are one array if it is loaded by those forces.
    """

    name: str
    values: ArrayLike
    to: str = "solid"
    constraint: str = "consistent"
    mapped: Floats | None = None
    interface: Interface | None = None
    areas: Floats | None = None
    forces: tuple[Floats, Floats] | None = None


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
        "as_forces": bool(sample.forces and sample.forces[0] is sample.forces[1]),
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
    if sample.forces:
        return _force_balances(interface, [("solid", forces) for forces in sample.forces])
    is_vector = values["fluid"].shape[1:] == (interface.fluid.dimension,)
    if sample.constraint == "conservative" and is_vector:
        return _force_balances(interface, [(side, values[side]) for side in SIDES])
    if sample.constraint == "conservative":
        return [_balance("Sum", values["fluid"], values["solid"])]
    if values["fluid"].ndim > 1 or interface.quality("solid").two_sided.any():
        return []
    given = {} if sample.areas is None else {OTHER[sample.to]: sample.areas}
    fluid_part, solid_part = (given.get(s, interface.areas(s)) * values[s] for s in SIDES)
    return [_balance("Integral over the area", fluid_part, solid_part)]


def _force_balances(interface: Interface, loads: list[tuple[str, Floats]]) -> list[dict[str, Any]]:
    """Of two (side, nodal forces), in the fluid's frame and about the mean of its nodes."""
    origin, transform = interface.fluid.points.mean(axis=0), interface.settings.transform
    forces, moments = [], []
    for side, given in loads:
        turns = (
            transform.turn(len(origin)).T if transform and side == "solid" else np.eye(len(origin))
        )
        forces.append(given @ turns)
        arms, pulls = (
            np.pad(vectors, ((0, 0), (0, 3 - len(origin))))
            for vectors in (placed_points(interface, side) - origin, forces[-1])
        )
        moments.append(np.cross(arms, pulls)[:, 0 if len(origin) == 3 else 2 :])
    return [_balance("Force", *forces), _balance("Moment", *moments)]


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
