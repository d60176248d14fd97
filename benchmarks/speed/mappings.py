"""Set-up, step and memory of one mapping, each measured in a process of its own."""

import multiprocessing
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from math import nan
from pathlib import Path
from statistics import median
from time import perf_counter
from timeit import repeat

from unfold_precice import InputError
from unfold_precice.arrays import Floats

from ..accuracy.cases import Case
from ..geometry import blade, displacement
from ..measuring import peak_megabytes, stored
from ..reference import Mapping, Transfer, run_precice

_OUR_STEPS = 25
_PRECICE_STEPS = 4


@dataclass(frozen=True)
class Cost:
    setup_seconds: float
    step_seconds: float
    megabytes: float
    conservative_step_seconds: float = nan


def our_cost(case: Case, threads: int | None) -> Cost | None:
    """On bare points. `threads` is None for the default."""
    motion = displacement(case.solid.points, case.fluid.points)
    arguments = case.fluid.points, case.solid.points, case.fluid.pressure, motion, threads
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        try:
            return process.submit(_measure, *arguments).result()
        except InputError as error:
            print(f"Refused: {error}", file=sys.stderr)
            return None


def _measure(
    fluid: Floats, solid: Floats, pressure: Floats, motion: Floats, threads: int | None
) -> Cost:
    from unfold_precice import Interface, set_threads

    set_threads(threads)
    small = blade(700), blade(300)  # loads the compiled kernels, as importing loads preCICE
    warm = Interface(small[0].points, small[1].points)
    warm.to_solid(small[0].pressure)
    warm.to_fluid(small[1].points)

    start = perf_counter()
    interface = Interface(fluid, solid)
    on_solid, on_fluid = interface.to_solid(pressure), interface.to_fluid(motion)
    setup = perf_counter() - start
    step = _median_seconds(lambda: (interface.to_solid(pressure), interface.to_fluid(motion)))
    megabytes = peak_megabytes()
    conservative = _median_seconds(
        lambda: (
            interface.to_fluid(on_solid, "conservative"),
            interface.to_solid(on_fluid, "conservative"),
        )
    )
    return Cost(setup, step, megabytes, conservative)


def _median_seconds(job: Callable[[], object]) -> float:
    return median(repeat(job, number=1, repeat=_OUR_STEPS))


def projection_cost(case: Case, store: Path | None) -> Cost | None:
    """With cells, which it needs."""
    if not (case.fluid.cells and case.solid.cells):
        return None
    return _precice_cost(case, Mapping("nearest-projection"), store)


def rbf_cost(case: Case, store: Path | None) -> Cost | None:
    """With the first settings that run, tried as preCICE's error messages advise."""
    spacing = case.fluid.size / len(case.fluid) ** 0.5
    mappings = [Mapping.compact_c6(spacings * spacing) for spacings in (5, 0.5, 0.02)]
    mappings[1:] = [replace(one, attributes='project-to-input="false"') for one in mappings]
    costs = (_precice_cost(case, mapping, store) for mapping in mappings)
    return next(filter(None, costs), None)


def _precice_cost(case: Case, mapping: Mapping, store: Path | None) -> Cost | None:
    def measure() -> Cost | None:
        motion = displacement(case.solid.points, case.fluid.points)
        transfers = [Transfer("solid", case.fluid.pressure), Transfer("fluid", motion)]
        outcome = run_precice(case.fluid, case.solid, mapping, transfers, _PRECICE_STEPS)
        if outcome is None:
            return None
        step = outcome.step_seconds
        return Cost(outcome.setup_seconds + step, step, outcome.megabytes)

    return stored(store, [mapping, case.fluid.points, case.solid.points], measure)
