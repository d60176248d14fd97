"""Pressure on blades: coarse noses, shocks, other shapes and overhangs, beside real preCICE."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from benchmarks.geometry import blade, joined, plate, relative_error, tube
from benchmarks.reference import Mapping, Transfer, run_precice
from tests.mapping.pairs import built, pair, swept
from unfold_precice import Interface
from unfold_precice.quality import FALLBACKS

SPATIAL = FALLBACKS.index("spatial")


def unstructured(fluid, solid, **shape):
    return blade(fluid, "unstructured", seed=1, **shape), blade(solid, "unstructured", **shape)


def smooth(fluid, solid, layout="quads", **shape):
    return blade(fluid, layout, shock=0, **shape), blade(solid, shock=0, **shape)


def with_solid(fluid_counts, solid):
    return blade(fluid_counts, shock=0), solid


# Each with the least gain over the better of projection and thin-plate splines.
HARD = {
    "thin-coarse-nose": (lambda: unstructured((74, 41), (40, 30), thickness=0.02, shock=0), 15),
    "shock-on-unstructured": (lambda: unstructured((120, 70), (60, 40)), 5),
    "thin-nose-of-centres": (lambda: smooth((74, 41), (54, 27), "centres", thickness=0.02), 8),
    "swept-centres": (
        lambda: tuple(map(swept, smooth((100, 60), (70, 45), "centres", thickness=0.02))),
        3,
    ),
    "thinner": (lambda: with_solid((120, 60), blade((60, 40), thickness=0.054, shock=0)), 4),
    "thicker": (lambda: with_solid((120, 60), blade((60, 40), thickness=0.066, shock=0)), 2),
    "shifted": (lambda: with_solid((120, 60), blade((60, 40), shock=0).moved([1e-3, 1e-3, 0])), 2),
}


@cache
def precice_error(name):
    fluid, solid = HARD[name][0]()
    rivals = [Mapping.thin_plate_splines(), Mapping("nearest-neighbor")]
    rivals += [Mapping("nearest-projection")] * bool(fluid.cells)
    outcomes = (
        run_precice(fluid, solid, one, [Transfer("solid", fluid.pressure)]) for one in rivals
    )
    return min(relative_error(one.values[0], solid.pressure) for one in outcomes if one)


@pytest.mark.parametrize("name", HARD)
def test_pressure_beats_the_mappings_that_need_no_radius(name, connect):
    build, least_gain = HARD[name]
    fluid, solid = (sample.shuffled() for sample in build())
    error = relative_error(connect(fluid, solid).to_solid(fluid.pressure), solid.pressure)
    assert least_gain * error < precice_error(name)


def test_randomly_placed_nodes_keep_the_full_order(connect):
    fluid, solid = plate((40, 40)), plate((25, 25))
    is_inner = ((fluid.points[:, :2] > 0) & (fluid.points[:, :2] < 1)).all(axis=1)
    points = fluid.points.copy()
    points[is_inner, :2] = np.random.default_rng(0).uniform(0.01, 0.99, (is_inner.sum(), 2))
    fallbacks = connect(replace(fluid, points=points).bare(), solid).quality("solid").fallback
    assert fallbacks.astype(bool).mean() < 0.1


def test_only_a_blade_gets_wide_rows(connect):
    def widest(fluid, solid):
        return np.diff(connect(fluid, solid).matrix("solid").indptr).max()

    assert widest(tube(1200), tube(700)) == 24
    assert widest(*pair("blade")) == 40


def wave(points):
    return np.sin(3 * points[:, 0] + points[:, 2])


def test_a_field_continues_past_an_edge_that_the_fluid_lacks(cells):
    fluid, solid, interface = built("cut-off-edge", cells)
    past = solid.points[:, 0] > fluid.points[:, 0].max()
    at_edge = wave(np.minimum(solid.points, fluid.points.max(axis=0)))
    exact, mapped = wave(solid.points), interface.to_solid(wave(fluid.points))
    assert np.abs(mapped - exact)[past].max() < 0.1 * np.abs(at_edge - exact)[past].max()
    is_spatial = interface.quality("solid").fallback == SPATIAL
    assert is_spatial[past].mean() > 0.8 and not is_spatial[~past].any()


@pytest.mark.parametrize("shift", [0.002, 0.008])
@pytest.mark.parametrize("thickness", [0.02, 0.06])
def test_no_stagnation_peak_is_continued_past_a_nose(shift, thickness, connect):
    fluid, solid = smooth((100, 150), (70, 45), thickness=thickness, twist=0)
    mapped = connect(fluid, solid.moved([-shift, 0, 0])).to_solid(fluid.pressure)
    assert mapped.max() < fluid.pressure.max() + 0.03 * np.ptp(fluid.pressure)


def test_an_overhang_draws_nothing_from_the_next_body():
    fluid, solid = pair("cut-off-edge")
    behind = [1.02, 0, 0]
    interface = Interface(*(joined(one, one.moved(behind)).mesh() for one in (fluid, solid)))
    mapped = interface.to_solid(np.repeat([0.0, 1], len(fluid)))
    assert mapped == pytest.approx(np.repeat([0, 1], len(solid)), abs=1e-12)


def test_a_gap_straight_off_a_wall_is_no_overhang(cells):
    *_, interface = built("gapped-tubes", cells)
    assert all((interface.quality(side).fallback != SPATIAL).all() for side in ("solid", "fluid"))
