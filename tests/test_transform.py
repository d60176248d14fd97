import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from benchmarks.geometry import displacement, joined, plate, section
from unfold_precice import InputError, Interface, Transform


def test_angles_turn_about_the_fixed_axes_in_order():
    expected = Rotation.from_euler("xyz", [10, 20, 30], degrees=True).as_matrix()
    assert Transform(rotation=[10, 20, 30]).turn(3) == pytest.approx(expected)
    assert Transform(rotation=90).apply(np.array([[1.0, 0]]))[0] == pytest.approx([0, 1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"scale": 0}, "positive"),
        ({"shift": [np.nan, 0, 0]}, "finite"),
        ({"shift": [1, 2]}, "needs 3 numbers"),
        ({"rotation": [1, 2]}, "not 2 numbers"),
        ({"rotation": 2 * np.eye(3)}, "not orthogonal"),
    ],
)
def test_bad_transforms_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Transform(**arguments).apply(np.eye(3))


def test_the_matrices_act_in_each_mesh_s_own_frame():
    fluid, solid = section(80).points, section(40).points
    transform = Transform(1e-3, 30)
    own = 1000 * solid @ transform.turn(2)
    interface, motion = Interface(fluid, own, transform=transform), displacement(own, own)
    moved = interface.matrix("fluid", rigid=True) @ motion.ravel()
    assert moved == pytest.approx(interface.to_fluid(motion).ravel())
    loads = interface.matrix("solid", "conservative", rigid=True) @ fluid.ravel()
    assert loads == pytest.approx(interface.to_solid(fluid, "conservative").ravel())


def test_loads_about_a_large_rotation_keep_their_moment_in_other_units():
    sheet, solid = plate((7, 7)), 1000 * plate((5, 5)).points
    fluid = joined(sheet.moved([0, 0, 0.02]), sheet.moved([0, 0, -0.02])).points
    interface = Interface(fluid, solid, transform=Transform(1e-3))
    turn = Transform(rotation=[60, 20, 0]).turn(3)
    forces = np.random.default_rng(0).normal(size=fluid.shape)
    loads = interface.to_solid(forces, "conservative", about=solid @ turn.T - solid)
    expected = np.cross(fluid @ turn.T, forces).sum(axis=0)
    assert np.cross(1e-3 * solid @ turn.T, loads).sum(axis=0) == pytest.approx(expected)
