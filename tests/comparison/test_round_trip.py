import numpy as np

from unfold_precice.comparison.round_trip import round_trip_errors


def test_errors_are_halved_and_values_near_zero_left_out():
    errors = round_trip_errors(np.array([100.0, -50, 0.5, 0]), np.array([104.0, -40, 8.5, 0]))
    np.testing.assert_allclose(errors.absolute, [2, 5, 4, 0])
    np.testing.assert_allclose(errors.relative, [0.02, 0.1, np.nan, np.nan])
    assert (errors.near_zero, errors.largest_relative) == (2, 0.1)


def test_vectors_count_by_their_length():
    errors = round_trip_errors(np.array([[0.0, 10]]), np.array([[3.0, 14]]))
    assert (errors.rms, errors.largest_relative) == (2.5, 0.25)


def test_a_zero_field_has_no_relative_error():
    errors = round_trip_errors(np.zeros(3), np.zeros(3))
    assert errors.near_zero == 3
    assert np.isnan(errors.largest_relative)
