from functools import partial

import numpy as np
import pytest

from benchmarks.geometry import nozzle, plate, relative_error, section
from unfold_precice import InputError, Mesh
from unfold_precice.comparison import baselines

LEAST_SQUARES = partial(baselines.least_squares_3d, fit_nodes=14)
ALL = [baselines.nearest_neighbour, baselines.projection, LEAST_SQUARES, baselines.rbf]


@pytest.mark.parametrize(("baseline", "order"), list(zip(ALL, [1, 2, 2.5, 2], strict=True)))
def test_converges_at_its_order(baseline, order):
    target, counts, errors = plate((23, 23), "unstructured", seed=3), [10, 20, 40], []
    for count in counts:
        source = plate((count, count), "unstructured")
        mapped = baseline(source.mesh(), target.points)(source.pressure)
        errors.append(relative_error(mapped, target.pressure))
    assert -np.polyfit(np.log(counts), np.log(errors), 1)[0] > order - 0.25


@pytest.mark.parametrize("baseline", ALL)
@pytest.mark.parametrize("make", [nozzle, section])
def test_maps_vectors_from_bare_and_repeated_points(baseline, make):
    source, target = make(400).points, make(150).points
    source = np.vstack([source, source[:20]])
    assert relative_error(baseline(Mesh(source), target)(source), target) < 0.03


def test_a_large_rbf_is_solved_locally(monkeypatch):
    monkeypatch.setattr(baselines, "_MOST_RBF_CENTRES", 100)
    source, target = nozzle(600), nozzle(100)
    mapped = baselines.rbf(source.mesh(), target.points)(source.pressure)
    assert relative_error(mapped, target.pressure) < 1e-3


def test_a_singular_rbf_is_refused(monkeypatch):
    monkeypatch.setattr(baselines, "_MOST_RBF_CENTRES", 100)
    lines = np.mgrid[:300, :2].reshape(2, -1).T * [1.0, 1000.0]
    with pytest.raises(InputError, match="RBF cannot be solved"):
        baselines.rbf(Mesh(lines), lines[:5])(np.ones(600))
