"""Carry the same transfers by our mapping and by each of preCICE's."""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from unfold_precice import InputError, Interface
from unfold_precice.arrays import Floats

from ..measuring import stored
from ..reference import Mapping, Transfer, run_precice
from .cases import Case

Mapped = list[Floats | None]  # for each transfer; None where the mapping stopped
NEAREST, PROJECTION, SPLINES = "nearest-neighbor", "projection", "TPS"
CELLS, BARE = "cells", "bare"
_RADII = (0.02, 0.05, 0.2, 1.0)  # of the body's size


def by_us(case: Case, transfers: Sequence[Transfer]) -> dict[str, Mapped]:
    """With default settings, with the cells that the case has and as bare points."""
    results: dict[str, Mapped] = {}
    for form in (CELLS, BARE) if case.has_cells else (BARE,):
        try:
            interface = Interface(case.fluid.mesh(form == CELLS), case.solid.mesh(form == CELLS))
            results[form] = [
                getattr(interface, f"to_{transfer.to}")(transfer.values, transfer.constraint)
                for transfer in transfers
            ]
        except InputError as error:
            print(f"Refused ({form}): {error}", file=sys.stderr)
            results[form] = [None] * len(transfers)
    return results


def by_precice(case: Case, transfers: Sequence[Transfer], store: Path | None) -> dict[str, Mapped]:
    """By the name of each setting. `store` keeps the results for later runs."""
    settings = {
        NEAREST: Mapping("nearest-neighbor"),
        PROJECTION: Mapping("nearest-projection"),
        SPLINES: Mapping.thin_plate_splines(),
        **{f"C6 {radius:g}": Mapping.compact_c6(radius * case.fluid.size) for radius in _RADII},
    }
    inputs = [settings, case.fluid.points, case.fluid.simplices]
    inputs += [case.solid.points, case.solid.simplices]
    inputs += [part for one in transfers for part in (one.to, one.constraint, one.values)]
    return stored(
        store,
        inputs,
        lambda: {
            name: [_mapped(case, mapping, transfer) for transfer in transfers]
            for name, mapping in settings.items()
        },
    )


def _mapped(case: Case, mapping: Mapping, transfer: Transfer) -> Floats | None:
    """One run for each transfer, so that a singular matrix one way does not cost the other."""
    searched = transfer.to if transfer.constraint == "conservative" else transfer.source
    if mapping.tag == "nearest-projection" and not getattr(case, searched).cells:
        return None
    outcome = run_precice(case.fluid, case.solid, mapping, [transfer])
    return outcome.values[0] if outcome and np.isfinite(outcome.values[0]).all() else None
