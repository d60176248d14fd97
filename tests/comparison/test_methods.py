import numpy as np
import pytest

from benchmarks.geometry import nozzle
from benchmarks.study.cases import cylinder_case
from unfold_precice import InputError, Interface, Transform
from unfold_precice.comparison.methods import compare
from unfold_precice.comparison.names import USUAL_METHODS

FLUID, SOLID = nozzle((20, 30)), nozzle((15, 22))


def test_errors_are_those_of_a_round_trip_by_hand():
    outcomes = compare(FLUID.points, SOLID.points, FLUID.pressure, ["hlle", "atlas"], fit_nodes=20)
    papers = {"unfolding": "hlle", "interpolation": "quadratic-least-squares", "fit_nodes": 20}
    for outcome, settings in zip(outcomes, (papers, {}), strict=True):
        interface = Interface(FLUID.points, SOLID.points, **settings)
        back = interface.to_fluid(interface.to_solid(FLUID.pressure))
        expected = np.abs(FLUID.pressure - back) / (2 * FLUID.pressure)
        np.testing.assert_allclose(outcome.errors.relative, expected, atol=1e-9)


def test_every_method_takes_vectors_and_a_stated_frame():
    solid, values = SOLID.moved(scale=1000).mesh(), FLUID.points + 1
    outcomes = list(compare(FLUID.mesh(), solid, values, transform=Transform(1e-3)))
    assert tuple(each.method for each in outcomes) == USUAL_METHODS
    assert all(each.errors.largest_relative < 0.04 for each in outcomes)


def test_a_refused_method_keeps_its_measure_and_the_others_go_on():
    fluid, solid, _ = cylinder_case(0.5)
    folded, sound = compare(fluid.mesh(), solid.mesh(), fluid.pressure, ["mds", "ltsa"])
    assert folded.errors is None and "folds" in folded.refusal
    assert folded.measure.folded.mean() > 0.1
    assert sound.errors.largest_relative < 0.01 and sound.measure.sound


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"methods": ["kriging"]}, "Unknown method"),
        ({"unfolding": "lle"}, "in `methods`"),
        ({"fit_nodes": 2}, "fit nodes"),
        ({"values": FLUID.pressure[1:]}, "600"),
        ({"solid": 1000 * SOLID.points}, "1000|1,000|0.001"),
    ],
)
def test_input_that_no_method_could_use_is_refused_at_once(wrong, message):
    with pytest.raises(InputError, match=message):
        compare(**{"fluid": FLUID.points, "solid": SOLID.points, "values": FLUID.pressure, **wrong})
