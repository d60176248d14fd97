"""What the report shows of a field that has been mapped from file to file."""

from contextlib import suppress

from ..arrays import Floats
from ..errors import InputError
from ..files.requests import is_pressure
from ..files.transfer import Mapped, Transfer
from ..report import Sample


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
        return sample._replace(forces=(item.result.values, item.result.values))
    named = request.load == "pressure" or is_pressure(field.name) and not request.load
    if (
        named
        and field.values.ndim == 1
        and (transfer.to, sample.constraint) == ("solid", "consistent")
    ):
        with suppress(InputError):  # where the wetted side is unknown, the plain integral serves
            return sample._replace(forces=_forces(transfer, item))
    return sample


def _forces(transfer: Transfer, item: Mapped) -> tuple[Floats, Floats] | None:
    """The exact nodal forces of the fluid's pressure, and those of the mapped pressure."""
    if item.interface.quality("solid").two_sided.any():
        return None
    mapped = item.result.values[:, None] * transfer.unit_forces(item.request, item.given)
    return transfer.forces(item.request, item.given), mapped
