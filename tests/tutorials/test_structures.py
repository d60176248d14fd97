import numpy as np
import pytest

from tutorials.models.body import Body
from tutorials.models.material import Material
from tutorials.models.plate import Plate

YOUNG, POISSON, EXPANSION, CONDUCTIVITY = 1e11, 0.3, 1e-5, 50
INNER, OUTER = 0.1, 0.12


@pytest.fixture(scope="module")
def tube():
    def shape(along, across, around):
        ring = (INNER + (OUTER - INNER) * across) * np.exp(2j * np.pi * around)
        return np.column_stack([along, ring.real, ring.imag])

    return Body(shape, (8, 1, 12), Material(YOUNG, POISSON, EXPANSION, CONDUCTIVITY))


def growth_at_free_end(tube, loads):
    bore = tube.numbers[-1, 0]
    displacement = tube.elasticity(tube.face_nodes(0, 0))(loads)
    return np.linalg.norm(displacement[bore, 1:], axis=1)


def test_a_cantilever_under_pressure_bends_as_a_beam():
    def shape(*places):
        return np.column_stack(places) * (0.1, 1, 0.01)

    beam = Body(shape, (1, 6, 1), Material(YOUNG, 0))
    loads = beam.pressure_loads((2, 0))(np.full(len(beam.points), 100.0))
    tip = beam.elasticity(beam.face_nodes(1, 0))(loads)[beam.face_nodes(1, 1), 2]
    assert tip == pytest.approx(100 / (8 * YOUNG * 0.01**3 / 12), rel=0.01)


def test_a_tube_under_pressure_grows_as_lame_found(tube):
    loads = tube.pressure_loads((1, 0))(np.full(len(tube.points), 1e6))
    exact = 1e6 * INNER / YOUNG * ((OUTER**2 + INNER**2) / (OUTER**2 - INNER**2) + POISSON)
    assert growth_at_free_end(tube, loads) == pytest.approx(exact, rel=0.01)


def test_a_warm_tube_expands_freely(tube):
    loads = tube.thermal_loads()(np.full(len(tube.points), 100.0))
    assert growth_at_free_end(tube, loads) == pytest.approx(100 * EXPANSION * INNER, rel=0.01)


def test_heat_crosses_a_tube_by_the_logarithmic_law(tube):
    rise = tube.conduction((1, 0), (1, 1), film=2000)(np.full(len(tube.points), 1e5))
    exact = 1e5 * INNER * (np.log(OUTER / INNER) / CONDUCTIVITY + 1 / (2000 * OUTER))
    assert rise[tube.face_nodes(1, 0)] == pytest.approx(exact, rel=0.002)


def test_a_plate_with_a_load_along_its_edge_bends_as_a_beam():
    plate = Plate(np.linspace(0, 1, 5), np.linspace(0, 1, 3), 0.01, Material(YOUNG, 0))
    y = (np.arange(100) + 0.5) / 100
    edge = np.column_stack([np.ones_like(y), y, np.zeros_like(y)])
    deflection = plate.displacement(edge, np.tile([0, 0, 0.01], (100, 1)))[:, 2]
    assert deflection == pytest.approx(1 / (3 * YOUNG * 0.01**3 / 12), rel=1e-4)
