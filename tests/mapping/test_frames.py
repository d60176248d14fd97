"""Meshes that do not lie on each other are refused, or placed by a stated transform."""

import re

import numpy as np
import pytest

from benchmarks.geometry import blade, displacement, plate, relative_error, section, sphere, tube
from tests.mapping.pairs import built, noise, turn
from unfold_precice import InputError, Transform

QUARTER_TURN = np.array([[0, 0, 1], [0, 1, 0], [-1, 0, 0.0]])


def refusal(connect, fluid, solid):
    with pytest.raises(InputError) as caught:
        connect(fluid, solid).to_solid(fluid.pressure)
    return str(caught.value)


def numbers(text):
    found = re.findall(r"-?\d[\d,]*\.?\d*(?:e[-+]?\d+)?", text)
    return np.array([float(number.replace(",", "")) for number in found])


@pytest.mark.parametrize("ratio", [10, 1000, 0.001, 25.4])
def test_other_units_are_refused_with_the_ratio(ratio, connect):
    message = refusal(connect, tube(600), tube(400).moved(scale=ratio))
    assert np.isclose(numbers(message)[:, None], [ratio, 1 / ratio], rtol=0.02, atol=0).any()
    assert re.search("unit|scale", message)


def test_another_frame_is_refused_with_both_boxes(connect):
    fluid, solid = blade(900, span=2.75), blade(500, span=2.75).moved(turn=QUARTER_TURN)
    message = refusal(connect, fluid, solid)
    assert np.isclose(numbers(message), 2.75, rtol=0.02).sum() >= 2
    assert re.search("turn|rotat|axes|frame", message)


MISMATCHES = {
    "shifted-far": lambda: (blade(900), blade(500).moved([5, 0, 0])),
    "shifted-half-a-chord": lambda: (blade(900), blade(500).moved([0, 0.5, 0])),
    "axes-swapped": lambda: (blade(900), blade(500).moved(turn=np.eye(3)[[1, 0, 2]])),
    "another-body": lambda: (tube(600), sphere(400).moved([0, 0, 2])),
    "tiny-solid-inside": lambda: (sphere(600), sphere(400, 0.001)),
    "section-in-millimetres": lambda: (section(100), section(60).moved(scale=1000)),
}


@pytest.mark.parametrize("name", MISMATCHES)
def test_meshes_that_do_not_match_are_refused(name, connect):
    assert refusal(connect, *MISMATCHES[name]())


@pytest.mark.parametrize("name", ["blade", "section"])
def test_a_stated_transform_carries_scalars_motion_and_forces(name, cells, connect):
    fluid, solid, plain = built(name, cells)
    dimension = fluid.points.shape[1]
    rotation, shift = turn(90, dimension), np.array([3.0, -1, 2])[:dimension]
    own_frame = solid.moved(-shift).moved(scale=1000, turn=rotation.T)
    interface = connect(fluid, own_frame, transform=Transform(1e-3, rotation, shift))
    expected = plain.to_solid(fluid.pressure)
    assert relative_error(interface.to_solid(fluid.pressure), expected) < 3e-4
    motion = displacement(solid.points, fluid.points)
    assert interface.to_fluid(1000 * motion @ rotation) == pytest.approx(
        plain.to_fluid(motion), abs=1e-5
    )
    forces = noise(len(fluid), dimension)
    total = interface.to_solid(forces, "conservative").sum(axis=0)
    assert total == pytest.approx(forces.sum(axis=0) @ rotation, abs=1e-9)


@pytest.fixture
def patch_on_plate():
    return plate((10, 10)).moved(scale=0.1**0.5), plate((21, 21))


def test_uncovered_nodes_are_counted_and_located(patch_on_plate, connect):
    patch, whole = patch_on_plate
    interface = connect(patch, whole)
    covered, reach = interface.quality("solid").covered, whole.points.max(axis=1)
    assert covered[reach < 0.31].all()
    assert not covered[reach > 0.5].any()
    with pytest.raises(InputError, match=rf"\b{(~covered).sum()}\b"):
        interface.to_solid(patch.pressure)


def test_a_call_that_needs_no_uncovered_node_works(patch_on_plate, connect):
    patch, whole = patch_on_plate
    interface = connect(patch, whole)
    assert interface.to_fluid(np.sin(whole.points @ [2, 3, 0])) == pytest.approx(
        np.sin(patch.points @ [2, 3, 0]), abs=1e-3
    )
    loads = interface.to_solid(np.ones((len(patch), 3)), "conservative")
    assert loads.sum(axis=0) == pytest.approx(len(patch))
    assert not loads[whole.points.max(axis=1) > 0.7].any()


def test_forces_on_uncovered_nodes_are_not_dropped_in_silence(patch_on_plate, connect):
    patch, whole = patch_on_plate
    with pytest.raises(InputError, match="uncovered"):
        connect(whole, patch).to_solid(np.ones((len(whole), 3)), "conservative")


@pytest.mark.parametrize(("rule", "filled"), [("zero", 0), ("nearest", 7)])
def test_uncovered_nodes_are_filled_by_the_stated_rule(rule, filled, patch_on_plate, connect):
    patch, whole = patch_on_plate
    interface = connect(patch, whole, uncovered=rule)
    expected = np.where(interface.quality("solid").covered, 7, filled)
    assert interface.to_solid(np.full(len(patch), 7.0)) == pytest.approx(expected)


def test_the_nearest_rule_does_not_extrapolate(patch_on_plate, connect):
    patch, whole = patch_on_plate
    mapped = connect(patch, whole, uncovered="nearest").to_solid(patch.points[:, 0])
    assert mapped[whole.points[:, 0] > 0.5] == pytest.approx(0.1**0.5)
