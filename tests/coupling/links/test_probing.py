from functools import partial

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from unfold_precice.coupling.links.probing import is_straight, noise_level, sample_times
from unfold_precice.coupling.waveform import Waveform


def probed(read, expected=(1.0,)):
    return sample_times(partial(is_straight, read, noise=noise_level(read, expected, 1)), expected)


def through(times, samples):
    return lambda time: np.array([np.interp(time, times, column) for column in samples.T])


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.floats(0.05, 1), min_size=1, max_size=8), st.integers(0, 99), st.integers(-9, 9))
def test_any_steps_are_found_at_any_scale(steps, seed, exponent):
    times = np.cumsum([0, *steps]) / np.sum(steps)
    read = through(times, np.random.default_rng(seed).normal(size=(len(times), 5)) * 10.0**exponent)
    assert np.abs(np.subtract.outer(times[1:], probed(read))).min(axis=1).max() < 1e-6


def test_equal_steps_are_found_exactly_and_then_only_confirmed():
    times, calls = np.arange(51) / 50, []
    waveform = through(times, np.c_[np.sin(times), times**2])
    found = probed(waveform)
    np.testing.assert_allclose(found, times[1:], rtol=1e-15)
    assert probed(lambda time: calls.append(time) or waveform(time), found) == found
    assert len(set(calls)) == 2 * 50 + 1


def test_data_that_returns_to_its_start_is_not_taken_for_steady():
    assert probed(through([0, 0.25, 0.5, 0.75, 1], np.c_[[0, 1, 0, -1, 0]])) == [0.25, 0.5, 0.75, 1]


def test_a_curve_is_given_up_on():
    assert probed(lambda time: np.array([time**2])) is None


def test_waveform_is_linear_inside_and_constant_beyond():
    waveform = Waveform([0.5, 1.0], [np.array([2.0]), np.array([4.0])])
    assert [waveform.at(time)[0] for time in (0, 0.5, 0.75, 1, 1 + 1e-12)] == [2, 2, 3, 4, 4]
