"""The pairs that are timed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ..accuracy import real
from ..accuracy.cases import Case, Cases
from ..geometry import Sample, blade, nozzle

SIZES = {"2k": 2_043, "20k": 20_430, "200k": 204_300, "1M": 1_021_500}
_FLUID_SHARE = 0.717  # as in the paper's blade
_REAL_PAIRS = ("naca2312_wing", "aste_blade", "rotor37", "kratos_blade", "elastic_tube_3d")


def _stretched_blade(nodes: int) -> Sample:
    """Cells 20 times longer along the span than the plain blade's."""
    rows = round((nodes / 30) ** 0.5)
    return blade((nodes // rows, rows))


_BODIES: dict[str, Callable[[int], Sample]] = {
    "blade": blade,
    "nozzle": partial(nozzle, turn=1.0),
    "stretched": _stretched_blade,
}


def pair(body: str, size: str, order: str) -> Case:
    fluid = round(_FLUID_SHARE * SIZES[size])
    case = Case(_BODIES[body](fluid), _BODIES[body](SIZES[size] - fluid))
    return case.shuffled() if order == "shuffled" else case


def generated(sizes: list[str], full: bool) -> Cases:
    """Unless `full`, the slowest runs that add least are left out."""
    return {
        f"{body}-{size}-{order}": partial(pair, body, size, order)
        for size in sizes
        for body in _BODIES
        for order in ("grid", "shuffled")
        if full
        or (body != "stretched" and (size != "1M" or order == "shuffled"))
        or (size == "200k" and order == "shuffled")
    }


def real_pairs(folder: Path) -> Cases:
    cases = real.field_cases(folder)
    return {name: cases[name] for name in _REAL_PAIRS}
