"""What must hold on any pair, tried on pairs that hypothesis draws."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.geometry import (
    blade,
    displacement,
    imbalance,
    nozzle,
    plate,
    relative_error,
    section,
)
from tests.mapping.pairs import noise, turn
from unfold_precice import Interface

seeded = settings(max_examples=25, derandomize=True, deadline=None, database=None)
layouts = st.sampled_from(["quads", "triangles", "unstructured"])


@st.composite
def blades(draw):
    shape = {
        "thickness": draw(st.floats(0.02, 0.15)),
        "camber": draw(st.floats(0, 0.08)),
        "twist": draw(st.floats(-45, 45)),
        "blunt": draw(st.sampled_from([0, 0.2])),
    }
    cap, counts = draw(st.booleans()), st.tuples(st.integers(30, 70), st.integers(10, 24))
    return [blade(draw(counts), draw(layouts), cap=cap, seed=seed, **shape) for seed in (1, 2)]


def two_of(build, counts):
    return st.lists(st.builds(build, counts, layouts), min_size=2, max_size=2)


@st.composite
def pairs(draw):
    samples = draw(
        blades()
        | two_of(nozzle, st.integers(200, 900))
        | two_of(plate, st.integers(30, 500))
        | st.lists(st.builds(section, st.integers(24, 300)), min_size=2, max_size=2)
    )
    scale = 10.0 ** draw(st.integers(-6, 6))
    rotation = turn(draw(st.integers(0, 180)), samples[0].points.shape[1])
    shift = scale * draw(st.sampled_from([0, 30]))
    fluid, solid = (sample.moved(shift, scale, rotation).shuffled() for sample in samples)
    return fluid, solid, Interface(*(one.mesh(draw(st.booleans())) for one in (fluid, solid)))


@seeded
@given(pairs())
def test_constants_arrive_by_small_weights(pair):
    *_, interface = pair
    for matrix in map(interface.matrix, ("solid", "fluid")):
        assert matrix.sum(axis=1) == pytest.approx(1, abs=1e-11)
        assert abs(matrix).sum(axis=1).max() <= 5 + 1e-9


@seeded
@given(pairs())
def test_force_and_moment_are_kept(pair):
    fluid, solid, interface = pair
    forces = noise(*fluid.points.shape)
    loads = interface.to_solid(forces, "conservative")
    assert max(imbalance(fluid.points, forces, solid.points, loads)) < 1e-10


@seeded
@given(pairs())
def test_smooth_motion_arrives(pair):
    fluid, solid, interface = pair
    moved = interface.to_fluid(displacement(solid.points, fluid.points))
    assert relative_error(moved, displacement(fluid.points, fluid.points)) < 3e-3


@seeded
@given(st.integers(1, 40), st.sampled_from([2, 3]), st.integers(0, 99))
def test_any_cloud_maps_onto_itself(count, dimension, seed):
    points, order = noise(count, dimension, seed=seed), np.argsort(noise(count))
    values = noise(count, seed=seed + 1)
    assert Interface(points, points[order]).to_solid(values) == pytest.approx(values[order])
