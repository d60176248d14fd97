import numpy as np
import pytest

from benchmarks.geometry import blade
from unfold_precice import InputError
from unfold_precice.coupling.volumes import require_surfaces


@pytest.mark.parametrize("dimension", [2, 3])
def test_two_volumes_are_refused(dimension):
    grid = np.stack(np.meshgrid(*[np.arange(15.0)] * dimension), axis=-1).reshape(-1, dimension)
    with pytest.raises(InputError, match="volume coupling"):
        require_surfaces(grid, 14 * np.random.default_rng(0).random((3000, dimension)))


@pytest.mark.parametrize("nodes", [200, 3000])
def test_a_thin_body_is_no_volume(nodes):
    volume = np.random.default_rng(0).random((3000, 3))
    assert require_surfaces(blade(nodes).points, volume) is None
