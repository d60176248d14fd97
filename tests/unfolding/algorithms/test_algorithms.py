import sys

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.manifold import Isomap

from benchmarks.study.speed import plain_cloud
from tests.unfolding.algorithms.clouds import angle_between, cylinder
from unfold_precice.optional import MissingDependency
from unfold_precice.settings import FIT_UNFOLDINGS, UNFIT_UNFOLDINGS, Settings
from unfold_precice.unfolding.algorithms import chosen_algorithm


def embed(name, cloud, **settings):
    return chosen_algorithm(Settings(unfolding=name, **settings))(cloud)


@pytest.mark.parametrize("name", FIT_UNFOLDINGS + UNFIT_UNFOLDINGS)
@pytest.mark.parametrize("dimension", [1, 2])
def test_gives_the_same_finite_coordinates_every_time(name, dimension):
    cloud = plain_cloud(cylinder(12, 5)[0], 8, dimension)
    first = embed(name, cloud)
    assert first.shape == (60, dimension)
    assert np.linalg.matrix_rank(first - first.mean(axis=0)) == dimension
    np.testing.assert_allclose(embed(name, cloud), first, atol=1e-6 * np.ptp(first))


def test_isomap_is_scikit_learns():
    points, _ = cylinder()
    theirs = Isomap(n_neighbors=12).fit_transform(points)
    np.testing.assert_allclose(
        pdist(embed("isomap", plain_cloud(points))), pdist(theirs), atol=1e-6
    )


def test_landmark_isomap_nears_isomap_as_the_share_grows():
    cloud = plain_cloud(cylinder()[0])
    whole = embed("isomap", cloud)
    few, many, every = (
        angle_between(embed("landmark-isomap", cloud, landmark_share=share), whole)
        for share in (0.01, 0.5, 1)
    )
    assert every < 1e-8 < many < few < 0.05


@pytest.mark.parametrize(("name", "tolerance"), [("mds", 1e-9), ("spe", 1e-3), ("sammon", 0.05)])
def test_distance_methods_keep_the_distances_of_a_plane(name, tolerance):
    _, flat = cylinder(16, 10)
    coordinates = embed(name, plain_cloud(np.pad(flat, ((0, 0), (1, 0)))))
    ratios = pdist(coordinates) / pdist(flat)
    assert ratios.std() / ratios.mean() < tolerance


@pytest.mark.parametrize("name", ["kernel-pca", "diffusion-maps", "laplacian-eigenmaps"])
def test_spectral_methods_follow_the_axes_of_a_rectangle(name):
    _, flat = cylinder(16, 12)
    coordinates = embed(name, plain_cloud(np.pad(flat, ((0, 0), (1, 0)))))
    assert angle_between(coordinates, flat) < 0.35


def test_without_scikit_learn_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.manifold", None)
    with pytest.raises(MissingDependency, match=r"\[paper\]"):
        embed("t-sne", plain_cloud(cylinder(12, 5)[0]))
