import numpy as np
import pytest
from scipy.spatial.distance import pdist

from benchmarks.study.speed import plain_cloud
from tests.unfolding.algorithms.clouds import cylinder
from unfold_precice.unfolding.algorithms.cloud import Cloud
from unfold_precice.unfolding.joint.measure import measured

FLAT = cylinder(60, 20)[1]
U, V = FLAT.T
CLOUD = Cloud(np.c_[FLAT, 0 * U], plain_cloud(FLAT).neighbours, plain_cloud(FLAT).offsets, 2)


@pytest.mark.parametrize("matrix", [np.eye(2), [[0, 1e-3], [4e-3, 1e-3]], [[-500, 0], [0, 1]]])
def test_a_linear_map_is_taken_out(matrix):
    coordinates, measure = measured(CLOUD, FLAT @ matrix)
    np.testing.assert_allclose(pdist(coordinates), pdist(FLAT), rtol=1e-5)
    assert not measure.spoilt.any()
    assert measure.distortion == pytest.approx(1, abs=1e-5)


def test_a_flap_turned_over_is_folded_and_overlaps_as_much_again():
    _, measure = measured(CLOUD, np.c_[np.abs(U - 0.25 * U.max()), V])
    assert measure.folded.mean() == pytest.approx(0.25, abs=0.02)
    assert 0.4 < measure.overlapped.mean() < 0.52
    assert not measure.sound


def test_a_ring_of_more_than_one_turn_overlaps_without_a_fold():
    ring = (4 + V) * np.exp(2.5j * np.pi * U / U.max())
    _, measure = measured(CLOUD, np.c_[ring.real, ring.imag])
    assert not measure.folded.any()
    assert measure.overlapped.mean() == pytest.approx(0.4, abs=0.06)


def test_distortion_is_the_stretch_about_the_typical_one():
    _, measure = measured(CLOUD, np.c_[np.where(U < 4, U, 4 + 3 * (U - 4)), V])
    assert measure.sound
    assert measure.stretch[U > 4.3].mean() / measure.stretch[U < 3].mean() > 2


@pytest.mark.parametrize("coordinates", [np.c_[U, 2 * U], 0 * FLAT])
def test_a_line_or_a_point_is_folded_everywhere(coordinates):
    assert measured(CLOUD, coordinates)[1].folded.all()
