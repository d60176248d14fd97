"""Weights stay small, and the bounded option does not overshoot."""

import numpy as np
import pytest
from scipy.spatial import KDTree

from benchmarks.geometry import plate, relative_error
from tests.mapping.pairs import ON_EACH_OTHER, WITH_DEPTH, built, built_throughout, noise, pair


@pytest.mark.parametrize("name", ON_EACH_OTHER | WITH_DEPTH)
def test_scalar_rows_sum_to_one_and_absolutely_to_five_at_most(name, cells):
    *_, interface = built_throughout(name, cells)
    for to in ("solid", "fluid"):
        matrix = interface.matrix(to)
        assert matrix.sum(axis=1) == pytest.approx(1, abs=1e-12)
        assert abs(matrix).sum(axis=1).max() <= 5 + 1e-9


@pytest.mark.parametrize("name", ["blade", "tip-cap", "bifurcation-with-slivers", "section"])
def test_bounded_values_stay_within_those_they_come_from(name, cells, connect):
    fluid, solid = pair(name)
    interface, values = connect(fluid, solid, bounded=True), noise(len(fluid))
    sources = built(name, cells)[2].matrix("solid")
    drawn, mapped = values[sources.indices], interface.to_solid(values)
    assert (mapped <= np.maximum.reduceat(drawn, sources.indptr[:-1]) + 1e-12).all()
    assert (mapped >= np.minimum.reduceat(drawn, sources.indptr[:-1]) - 1e-12).all()


def test_a_bounded_jump_does_not_overshoot_either_way(connect):
    fluid, solid = plate(900, "unstructured"), plate(500)
    interface = connect(fluid, solid, bounded=True)
    for carry, source in ((interface.to_solid, fluid), (interface.to_fluid, solid)):
        mapped = carry(np.where(source.points @ [1, 0.3, 0] > 0.6, 900.0, 300.0))
        assert (mapped.min(), mapped.max()) == pytest.approx((300, 900), rel=1e-12)


def test_bounded_stays_accurate_on_smooth_fields(connect):
    fluid, solid = pair("nozzle")
    mapped = connect(fluid, solid, bounded=True).to_solid(fluid.pressure)
    nearest = fluid.pressure[KDTree(fluid.points).query(solid.points)[1]]
    assert relative_error(mapped, solid.pressure) < relative_error(nearest, solid.pressure) / 10


def test_fall_backs_are_recorded_where_they_happen(connect):
    few, many = plate((3, 3)), plate((15, 15))
    between = ~np.isin(many.points[:, :2], (0, 0.5, 1)).all(axis=1)
    assert connect(few, many).quality("solid").fallback[between].all()
    assert connect(plate((20, 20)), many).quality("solid").fallback.astype(bool).mean() < 0.3
