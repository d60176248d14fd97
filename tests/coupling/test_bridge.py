"""On matching meshes, a bridged case repeats the direct run."""

import pytest

from tests.coupling.cases import INITIAL, SCHEMES, assert_same_run, assert_same_values, fsi

SUBSTEPS = ' substeps="true"'


@pytest.mark.parametrize("first", ["Fluid", "Solid"])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_scheme_in_either_order(compare, scheme, first):
    assert_same_run(*compare(fsi(scheme, first)))


@pytest.mark.parametrize("scheme", ["serial-explicit", "serial-implicit", "parallel-implicit"])
def test_subcycling_with_even_and_uneven_steps(compare, scheme):
    text = fsi(scheme, force=SUBSTEPS, motion=SUBSTEPS)
    assert_same_run(*compare(text, Fluid={"shares": [1] * 7}, Solid={"shares": [3, 3, 3, 1]}), 1e-7)


def test_subcycling_with_steps_that_are_no_simple_fractions(compare):
    runs = compare(fsi(), Fluid={"shares": [1, 2**0.5]}, Solid={"shares": [0.31831, 1, 0.5772]})
    assert_same_values(*runs, tolerance=1e-6)  # ten times the convergence limit


def test_steady_data_does_not_hide_substeps_from_the_acceleration(compare):
    steady = {"shares": [1] * 4, "pace": 0, "memory": 0}
    assert_same_run(*compare(fsi("parallel-implicit"), Fluid=steady), tolerance=1e-7)


def test_substeps_that_show_too_late_stop_the_run_and_can_be_stated(case):
    text, hidden = fsi("parallel-implicit"), {"shares": [1] * 3, "forcing": 0}
    stopped = case(text).convert()
    with pytest.raises(AssertionError, match='Set substeps="3" on <bridge>'):
        stopped.go(Fluid=hidden)
    stated = case(text).convert().edit("<bridge", '<bridge substeps="3"').go(Fluid=hidden)
    assert_same_run(stated, case(text).go(Fluid=hidden), tolerance=1e-7)


@pytest.mark.parametrize("degree", [0, 1])
def test_subcycling_without_substeps(compare, degree):
    ends_only = ' substeps="false"'
    text = fsi(force=ends_only, motion=ends_only, data=f' waveform-degree="{degree}"')
    assert_same_run(*compare(text, both={"shares": [1, 2]}))


def test_cubic_waveforms(compare):
    text = fsi("serial-implicit", data=' waveform-degree="3"')
    assert_same_run(*compare(text, Fluid={"shares": [1, 2, 1, 3]}, Solid={"shares": [1] * 5}))


@pytest.mark.parametrize("scheme", SCHEMES)
def test_initial_data_both_ways(compare, scheme):
    bridged, direct = compare(fsi(scheme, force=INITIAL, motion=INITIAL), both={"shares": [1, 1]})
    assert_same_values(bridged, direct)
    discarded = scheme == "parallel-implicit"
    first, *later = direct.iterations("Solid")
    assert bridged.iterations("Solid") == [first + discarded, *later]
    assert bridged.iterations("Fluid") == direct.iterations("Fluid")


@pytest.mark.parametrize("data", ["force", "motion"])
@pytest.mark.parametrize("scheme", ["serial-explicit", "parallel-explicit", "parallel-implicit"])
def test_initial_data_one_way(compare, scheme, data):
    assert_same_run(*compare(fsi(scheme, **{data: INITIAL})))


@pytest.mark.parametrize(
    ("scheme", "motion"),
    [("serial-explicit", ""), ("serial-implicit", ""), ("serial-implicit", INITIAL)],
)
def test_first_participant_sets_the_window(compare, scheme, motion):
    text = fsi(scheme, size='method="first-participant"', motion=motion)
    assert_same_run(*compare(text, Fluid={"own_steps": 0.05}, Solid={"shares": [1, 1]}))


def test_last_window_cut_short_and_waiting_in_finalize(compare):
    text = fsi(root=' wait-in-finalize="true"')
    assert_same_run(*compare(text.replace('max-time-windows value="4"', 'max-time value="0.25"')))


def test_window_that_hits_the_iteration_limit(compare):
    text = fsi("parallel-implicit").replace('max-iterations value="40"', 'max-iterations value="3"')
    assert_same_run(*compare(text))
