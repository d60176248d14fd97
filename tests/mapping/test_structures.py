"""Structures inside the skin, and structures with too few nodes or dimensions."""

import numpy as np
import pytest

from benchmarks.geometry import blade, displacement, imbalance, plate, relative_error, wingbox
from tests.mapping.pairs import WING, built, built_throughout, noise
from unfold_precice import InputError, Interface


@pytest.mark.parametrize("name", ["wingbox", "volume"])
def test_the_skin_follows_the_structure_smoothly(name, cells):
    fluid, solid, interface = built(name, cells)
    exact = displacement(fluid.points, fluid.points)
    miss = interface.to_fluid(displacement(solid.points, fluid.points)) - exact
    start, end = fluid.simplices[:, :2].T
    lengths = np.linalg.norm(fluid.points[end] - fluid.points[start], axis=1)
    false_strain = np.linalg.norm(miss[end] - miss[start], axis=1) / lengths
    assert relative_error(exact + miss, exact) < 0.01
    assert false_strain.max() < 0.04  # half the true slope at the tip


@pytest.mark.parametrize("name", ["wingbox", "volume"])
def test_loads_go_to_the_nearest_skin(name, cells):
    fluid, solid, interface = built(name, cells)
    above_the_box = (fluid.face == 1) & (np.abs(fluid.points[:, 0]) < 0.1)
    loads = interface.to_solid(np.outer(fluid.areas * above_the_box, [0, -1, 0]), "conservative")
    assert -loads[solid.face == 1, 1].sum() > 0.9 * fluid.areas[above_the_box].sum()
    assert np.abs(loads).sum() < 2 * fluid.areas[above_the_box].sum()


@pytest.mark.parametrize("name", ["wingbox", "volume"])
def test_the_skin_of_the_structure_gets_the_pressure_above_it(name, cells):
    fluid, solid, interface = built_throughout(name, cells)
    skin = solid.face != 0
    assert relative_error(interface.to_solid(fluid.pressure)[skin], solid.pressure[skin]) < 0.01


@pytest.mark.parametrize("name", ["wingbox", "volume"])
def test_buried_nodes_get_no_pressure_without_a_stated_rule(name, cells):
    fluid, solid, interface = built(name, cells)
    covered = interface.quality("solid").covered
    assert covered[solid.face != 0].all()
    with pytest.raises(InputError, match=rf"\b{(~covered).sum()}\b"):
        interface.to_solid(fluid.pressure)


def test_a_wingbox_outside_its_wing_is_refused(connect):
    fluid, solid = blade((60, 30), **WING), wingbox(**WING).moved([0, 0.4, 0])
    with pytest.raises(InputError):
        connect(fluid, solid).to_solid(np.ones((len(fluid), 3)), "conservative")


def test_a_flat_structure_moves_points_off_its_plane_rigidly(connect):
    fluid, solid = plate((12, 12)).moved([0, 0, 0.03]), plate((7, 8))
    spin = np.array([0.3, -0.2, 0.5])
    moved = connect(fluid, solid).to_fluid(np.cross(spin, solid.points))
    assert moved == pytest.approx(np.cross(spin, fluid.points), abs=1e-10)


def beam_in_a_strip():
    beam = np.outer(np.linspace(0, 1, 11), [1, 0, 0])
    return plate((21, 3)).moved([0, -0.03, 0], [1, 0.06, 1]).points, beam


def test_a_straight_structure_keeps_the_rigid_motion_that_it_determines():
    wetted, beam = beam_in_a_strip()
    spin = np.array([0, 0.2, 0.5])
    moved = Interface(wetted, beam).to_fluid(np.cross(spin, beam) + 1)
    assert moved == pytest.approx(np.cross(spin, wetted) + 1, abs=1e-10)


def test_a_straight_structure_does_not_lose_a_torque_in_silence():
    wetted, beam = beam_in_a_strip()
    with pytest.raises(InputError, match="line|straight|axis"):
        Interface(wetted, beam).to_solid(np.cross([1, 0, 0], wetted), "conservative")


@pytest.mark.parametrize(
    "counts", [((2, 2), (2, 2)), ((2, 2), (3, 4)), ((3, 3), (2, 2)), ((5, 2), (2, 3))]
)
def test_a_handful_of_nodes_carry_linear_fields_and_balances(counts, connect):
    fluid, solid = map(plate, counts)
    interface, forces = connect(fluid, solid), noise(len(fluid), 3)
    assert interface.to_solid(fluid.points @ [1, 2, 0]) == pytest.approx(
        solid.points @ [1, 2, 0], abs=1e-10
    )
    loads = interface.to_solid(forces, "conservative")
    assert max(imbalance(fluid.points, forces, solid.points, loads)) < 1e-10


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_one_two_or_three_matching_nodes_copy_their_values(count, dimension):
    points, values = noise(count, dimension), noise(count, dimension, seed=1)
    interface = Interface(points, points[::-1])
    assert interface.to_fluid(values[::-1]) == pytest.approx(values)
    assert interface.to_solid(values[:, 0]) == pytest.approx(values[::-1, 0])
