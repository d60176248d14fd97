import numpy as np
import pytest

from tutorials.models.nozzle import Gas


def test_the_flow_follows_the_isentropic_tables_and_keeps_its_mass():
    x = np.linspace(-1, 1, 21)
    flow = Gas(pressure=1e6).flow(x, 1 + x**2)
    assert flow.mach[[0, 10, 20]] == pytest.approx([0.3059, 1, 2.1972], abs=1e-4)
    assert flow.pressure[[0, 10, 20]] / 1e6 == pytest.approx([0.9372, 0.5283, 0.0939], abs=1e-4)
    choked = 0.6847 * 1e6 / np.sqrt(1100 * 0.4 / 1.4 * 1500)
    assert flow.mass_flux * flow.area == pytest.approx(choked, rel=1e-4)
