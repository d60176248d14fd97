import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from sklearn.manifold import LocallyLinearEmbedding

from benchmarks.study.speed import plain_cloud
from tests.unfolding.algorithms.clouds import angle_between, cylinder
from unfold_precice.unfolding.algorithms.alignment import hlle, lle, ltsa


# scikit-learn leaves a point out of its own patch in HLLE and LTSA, so those differ a little.
@pytest.mark.parametrize(
    ("algorithm", "method", "tolerance"),
    [(lle, "standard", 1e-6), (hlle, "hessian", 2e-3), (ltsa, "ltsa", 2e-3)],
)
def test_agrees_with_scikit_learn_on_plain_neighbours(algorithm, method, tolerance):
    points, _ = cylinder()
    model = LocallyLinearEmbedding(n_neighbors=12, method=method, eigen_solver="dense")
    assert angle_between(algorithm(plain_cloud(points)), model.fit_transform(points)) < tolerance


@pytest.mark.parametrize("algorithm", [hlle, ltsa])
@settings(max_examples=8, deadline=None, derandomize=True)
@given(seed=st.integers(0, 999), power=st.integers(-6, 6))
def test_a_plane_comes_back_exactly_at_any_scale_and_attitude(algorithm, seed, power):
    _, flat = cylinder(14, 10, seed)
    points = 10.0**power * Rotation.random(random_state=seed).apply(np.pad(flat, ((0, 0), (0, 1))))
    assert angle_between(algorithm(plain_cloud(points)), flat) < 1e-7


@pytest.mark.parametrize("algorithm", [hlle, ltsa])
def test_a_cylinder_unrolls_better_as_it_is_refined(algorithm):
    errors = []
    for columns in (24, 48):
        points, flat = cylinder(columns, columns // 2)
        errors.append(angle_between(algorithm(plain_cloud(points)), flat))
    assert errors[1] < errors[0] / 2 < 0.005


@pytest.mark.parametrize("algorithm", [hlle, ltsa])
def test_a_spiral_unrolls_to_its_arc_length(algorithm):
    turn = np.linspace(0, 3 * np.pi, 300)
    points = np.c_[(2 + turn) * np.cos(turn), (2 + turn) * np.sin(turn), 0 * turn]
    length = np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]
    assert angle_between(algorithm(plain_cloud(points, 6, 1)), length[:, None]) < 1e-3
