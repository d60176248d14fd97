"""What the report shows of a field that has been mapped from file to file."""

from contextlib import suppress

from ..arrays import Floats
from ..errors import InputError
from ..files.requests import is_pressure
from ..files.transfer import Mapped, Transfer
from ..report.samples import Loads, Sample


def sample_of(transfer: Transfer, item: Mapped) -> Sample:
    request, field = item.request, item.given
    is_integrated = item.result.values.ndim != field.values.ndim
    sample = Sample(
        field.name,
        field.values,
        transfer.to,
        request.constraint or "consistent",
        transfer.values(request, field) if is_integrated else item.result.values,
        transfer.interface(field.on),
        transfer.face_areas() if field.on == "faces" else None,
    )
    if is_integrated:
        return sample._replace(loads=_loads(transfer, item, item.result.values, True))
    named = request.load == "pressure" or is_pressure(field.name) and not request.load
    is_plain = (field.values.ndim, transfer.to, sample.constraint) == (1, "solid", "consistent")
    if named and is_plain and not item.interface.quality("solid").two_sided.any():
        with suppress(InputError):  # where the wetted side is unknown, the plain integral serves
            forces = item.result.values[:, None] * transfer.unit_forces(request, field)
            return sample._replace(loads=_loads(transfer, item, forces, False))
    return sample


def _loads(transfer: Transfer, item: Mapped, on_solid: Floats, are_applied: bool) -> Loads:
    on_fluid = transfer.forces(item.request, item.given, to="fluid")
    return Loads(transfer.source.mesh.points, on_fluid, on_solid, are_applied)
