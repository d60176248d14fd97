"""Forces, moments, work and rigid motion survive the mapping, whatever the gap."""

import numpy as np
import pytest

from benchmarks.geometry import imbalance, plate, sphere
from tests.mapping.pairs import (
    EVERY_PAIR,
    ON_EACH_OTHER,
    WITH_DEPTH,
    built,
    built_throughout,
    noise,
    turn,
)


@pytest.mark.parametrize("name", EVERY_PAIR)
def test_force_moment_and_work_are_kept(name, cells):
    fluid, solid, interface = built(name, cells)
    forces, motion = noise(*fluid.points.shape), noise(*solid.points.shape, seed=1)
    loads, moved = interface.to_solid(forces, "conservative"), interface.to_fluid(motion)
    assert max(imbalance(fluid.points, forces, solid.points, loads)) < 1e-10
    assert abs(np.vdot(loads, motion) - np.vdot(forces, moved)) < 1e-10 * np.abs(forces).sum()


@pytest.mark.parametrize("name", EVERY_PAIR)
def test_translations_and_small_rotations_arrive_exactly(name, cells):
    fluid, solid, interface = built(name, cells)
    dimension = fluid.points.shape[1]
    spin, shift = noise(dimension, dimension), noise(dimension)
    moved = interface.to_fluid(solid.points @ (spin - spin.T) + shift)
    assert np.abs(moved - fluid.points @ (spin - spin.T) - shift).max() < 1e-10 * fluid.size


@pytest.mark.parametrize("name", [*ON_EACH_OTHER, *WITH_DEPTH, "spherical-shell"])
def test_a_finite_rotation_arrives(name, cells):
    fluid, solid, interface = built(name, cells)
    dimension = fluid.points.shape[1]
    change = turn(60, dimension).T - np.eye(dimension)
    moved = interface.to_fluid(solid.points @ change)
    assert np.abs(moved - fluid.points @ change).max() < 1e-8 * fluid.size


@pytest.mark.parametrize("name", ["blade", "finer-solid", "section", "wingbox"])
def test_a_conservative_scalar_keeps_its_sum_both_ways(name, cells):
    fluid, solid, interface = built_throughout(name, cells)
    for carry, source in ((interface.to_solid, fluid), (interface.to_fluid, solid)):
        heat = 1 + noise(len(source)) ** 2
        assert carry(heat, "conservative").sum() == pytest.approx(heat.sum(), rel=1e-12)


@pytest.mark.parametrize("name", ["blade", "gapped-tubes", "section"])
def test_scaled_consistent_keeps_the_integral(name, cells):
    fluid, solid, interface = built(name, cells)
    areas = {side: interface.areas(side) for side in ("fluid", "solid")}
    for to, origin, source in (("solid", "fluid", fluid), ("fluid", "solid", solid)):
        flux = 3 + source.pressure
        mapped = getattr(interface, f"to_{to}")(flux, "scaled-consistent")
        assert areas[to] @ mapped == pytest.approx(areas[origin] @ flux, rel=1e-10)
        assert areas[origin].sum() == pytest.approx(source.areas.sum(), rel=1e-2)


def test_scaled_consistent_survives_a_field_whose_integral_vanishes(connect):
    fluid, solid = sphere(900), sphere(400)
    interface = connect(fluid, solid)
    areas, height = interface.areas("fluid"), fluid.points[:, 2]
    mapped = interface.to_solid(height - areas @ height / areas.sum(), "scaled-consistent")
    assert mapped == pytest.approx(solid.points[:, 2], abs=0.02)
    assert not interface.to_solid(0 * height, "scaled-consistent").any()


@pytest.mark.parametrize("layout", ["quads", "unstructured", "centres"])
@pytest.mark.parametrize(("fluid_side", "solid_side"), [(15, 30), (16, 31), (20, 23), (40, 17)])
def test_uniform_pressure_gives_each_solid_node_its_share(fluid_side, solid_side, layout, connect):
    fluid, solid = plate((fluid_side, fluid_side), layout), plate((solid_side, solid_side))
    areas = np.full(len(fluid), 1 / len(fluid)) if layout == "centres" else fluid.areas
    forces = np.outer(areas, [0, 0, -1])
    loads = connect(fluid, solid).to_solid(forces, "conservative")
    interior = (np.abs(solid.points[:, :2] - 0.5) < 0.5 - 1.5 / min(fluid_side, solid_side)).all(
        axis=1
    )
    assert -loads[interior, 2] == pytest.approx(solid.areas[interior], rel=0.2)
    assert max(imbalance(fluid.points, forces, solid.points, loads)) < 1e-10


def test_loads_are_smooth_on_a_finer_curved_solid(connect):
    fluid, solid = sphere(400), sphere(1600)
    loads = connect(fluid, solid).to_solid(-fluid.areas[:, None] * fluid.points, "conservative")
    assert -(loads * solid.points).sum(axis=1) == pytest.approx(solid.areas, rel=0.2)


def test_both_planes_of_a_quasi_2d_solid_get_equal_loads(cells):
    fluid, solid, interface = built("strip-centres", cells)
    loads = interface.to_solid(noise(len(fluid), 3) * [1, 1, 0], "conservative")
    back, front = loads[np.lexsort(solid.points.T)].reshape(2, -1, 3)
    assert front[:, :2] == pytest.approx(back[:, :2], abs=1e-8)
