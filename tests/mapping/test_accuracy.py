"""Errors on hard geometry, against real preCICE and against theory."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from benchmarks.geometry import blade, displacement, nozzle, plate, relative_error, section, sphere
from benchmarks.reference import Mapping, Transfer, run_precice
from tests.mapping.pairs import ON_EACH_OTHER, built, noise, pair


def motions(fluid, solid):
    return displacement(fluid.points, fluid.points), displacement(solid.points, fluid.points)


@cache
def precice_errors(name, mapping):
    """Of pressure and of displacement; infinite where preCICE stops."""
    fluid, solid = pair(name)
    exact, motion = motions(fluid, solid)
    transfers = [Transfer("solid", fluid.pressure), Transfer("fluid", motion)]
    outcome = run_precice(fluid, solid, mapping, transfers)
    if outcome is None:
        return np.inf, np.inf
    return tuple(map(relative_error, outcome.values, (solid.pressure, exact)))


# The bifurcation's field varies across its gap, and the sections' error is two nodes in a shock.
SPLINES_WIN = ("bifurcation-with-slivers", "section", "blunt-section", "strip")


@pytest.mark.parametrize("name", ON_EACH_OTHER)
def test_pressure_keeps_up_with_precice(name, cells):
    fluid, solid, interface = built(name, cells)
    linear = Mapping("nearest-projection" if cells else "nearest-neighbor")
    rivals = [linear] if name in SPLINES_WIN else [linear, Mapping.thin_plate_splines()]
    best = min(precice_errors(name, one)[0] for one in rivals)
    error = relative_error(interface.to_solid(fluid.pressure), solid.pressure)
    assert error <= 1.5 * max(best, 1e-5)


@pytest.mark.parametrize("name", ON_EACH_OTHER)
def test_displacement_is_never_worse_than_projection(name, cells):
    fluid, solid, interface = built(name, cells)
    exact, motion = motions(fluid, solid)
    error = relative_error(interface.to_fluid(motion), exact)
    assert error <= precice_errors(name, Mapping("nearest-projection"))[1]


REFINED = {
    "plate": lambda n, seed: plate(n * n, "unstructured", seed),
    "nozzle": lambda n, seed: nozzle(2 * n * n, seed=seed),
    "sphere": lambda n, seed: sphere(2 * n * n),
    "section": lambda n, seed: section(8 * n, shock=0),
}


@pytest.mark.parametrize("name", REFINED)
def test_smooth_fields_converge_at_third_order_or_better(name, connect):
    counts, errors = (14, 28, 56), []
    for count in counts:
        fluid, solid = REFINED[name](count, 1), REFINED[name](round(0.77 * count), 2)
        interface, (exact, motion) = connect(fluid, solid), motions(fluid, solid)
        pressure = relative_error(interface.to_solid(fluid.pressure), solid.pressure)
        errors.append([pressure, relative_error(interface.to_fluid(motion), exact)])
    orders = -np.polyfit(np.log(counts), np.log(errors), 1)[0]
    assert orders.min() > 2.7


def test_matching_meshes_copy_their_values(connect):
    sample = blade((40, 15), cap=True)
    shuffled = sample.shuffled()
    interface = connect(sample, shuffled)
    assert interface.to_solid(sample.pressure) == pytest.approx(shuffled.pressure, abs=1e-12)
    assert interface.to_fluid(shuffled.points**2) == pytest.approx(sample.points**2, abs=1e-12)
    loads = interface.to_solid(sample.points**2, "conservative")
    assert loads == pytest.approx(shuffled.points**2, abs=1e-12)


def test_meshes_that_match_but_for_rounding_copy_even_noise(connect):
    sample = blade((60, 25), "unstructured")
    rounded, values = replace(sample, points=sample.points.astype(np.float32)), noise(len(sample))
    assert connect(sample, rounded).to_solid(values) == pytest.approx(values, abs=0.01)


def test_the_depth_of_a_quasi_2d_case_costs_no_accuracy(cells):
    fluid, solid, interface = built("strip-centres", cells)
    assert relative_error(interface.to_solid(fluid.pressure), solid.pressure) < 1e-3
