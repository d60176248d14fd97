import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unfold_precice.interpolation.least_squares import least_squares_weights
from unfold_precice.quality import FALLBACKS
from unfold_precice.unfolding.embedding import Stencils


def fit(sources, targets, fit_nodes=14, size=None):
    """Weights and level names for targets that share one stencil."""
    stencils = Stencils(
        nodes=np.arange(len(sources), dtype=np.int32)[None],
        sizes=np.array([len(sources) if size is None else size], np.int32),
        coordinates=sources[None],
        starts=np.array([0, len(targets)], np.int32),
        targets=np.arange(len(targets), dtype=np.int32),
        target_coordinates=np.asarray(targets, float),
        on_nose=np.zeros(1, bool),
    )
    weights, levels = least_squares_weights(stencils, fit_nodes)
    return weights, [FALLBACKS[level] for level in levels]


def monomials(places):
    u, v = np.transpose(places)
    return np.c_[u * u, v * v, u * v, u, v, np.ones_like(u)]


@pytest.mark.parametrize("fit_nodes", [9, 14, 30])
def test_is_the_papers_formula_on_the_nearest_nodes(fit_nodes):
    random = np.random.default_rng(0)
    sources, targets = random.uniform(-1, 1, (60, 2)), random.uniform(-0.3, 0.3, (5, 2))
    pressure = np.sin(3 * sources).sum(axis=1)
    weights, levels = fit(sources, targets, fit_nodes)
    assert set(levels) == {"none"}
    for target, value in zip(targets, weights @ pressure, strict=True):
        near = np.argsort(np.linalg.norm(sources - target, axis=1))[:fit_nodes]
        design = monomials(sources[near])
        coefficients = np.linalg.inv(design.T @ design) @ design.T @ pressure[near]
        assert value == pytest.approx((monomials([target]) @ coefficients)[0], abs=1e-9)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 9999), st.integers(-6, 6), st.sampled_from([1, 30, 1000]), st.integers(1, 20))
def test_rows_are_bounded_and_exact_to_their_level(seed, power, stretch, count):
    random = np.random.default_rng(seed)
    sources, targets = random.uniform(-1, 1, (count, 2)), random.uniform(-1.5, 1.5, (20, 2))
    scale = 10.0**power * np.array([1, 1 / stretch])
    weights, levels = fit(scale * (sources + 5), scale * (targets + 5))
    assert np.abs(weights).sum(axis=1).max() <= 5 + 1e-9
    misses = np.abs(weights @ monomials(sources) - monomials(targets))
    for row, miss, level in zip(weights, misses, levels, strict=True):
        assert not row.any() if level == "barycentric" else miss[3:].max() < 1e-7
        assert level != "none" or miss.max() < 1e-7


def test_error_falls_with_the_third_power_of_the_spacing():
    sources, spacings = np.random.default_rng(1).uniform(-1, 1, (14, 2)), [0.1, 0.05, 0.025]
    errors = [
        abs(fit(h * sources, [[0, 0]])[0] @ np.exp(h * sources @ [1, 2]) - 1) for h in spacings
    ]
    assert np.polyfit(np.log(spacings), np.log(errors), 1)[0] == pytest.approx(3, abs=0.3)


def test_nodes_on_one_line_serve_only_targets_on_it():
    sources = np.c_[np.arange(14.0), np.zeros(14)]
    weights, levels = fit(sources, [[6.3, 0], [6.3, 1]])
    assert levels == ["none", "barycentric"]
    assert weights[0] @ sources[:, 0] ** 2 == pytest.approx(6.3**2)


def test_nodes_on_two_lines_keep_the_curvature_along_them():
    sources = np.mgrid[:7, :2].reshape(2, -1).T * [1.0, 5.0]
    weights, levels = fit(sources, [[2.5, 2]])
    assert levels == ["linear"]
    assert weights[0] @ sources[:, 0] ** 2 == pytest.approx(2.5**2, rel=1e-3)


@pytest.mark.parametrize(("size", "level"), [(0, "barycentric"), (10, "none")])
def test_padding_gets_no_weight(size, level):
    sources = np.random.default_rng(2).uniform(-1, 1, (14, 2))
    sources[size:] = np.nan
    weights, levels = fit(sources, [[0, 0]], size=size)
    assert levels == [level]
    assert np.isfinite(weights).all() and not weights[:, size:].any()
