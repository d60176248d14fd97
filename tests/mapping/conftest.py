import pytest

from unfold_precice import Interface


@pytest.fixture(params=[True, False], ids=["cells", "bare"], scope="session")
def cells(request):
    return request.param


@pytest.fixture(scope="session")
def connect(cells):
    """Builds the Interface of two samples, with their cells and as bare points."""
    return lambda fluid, solid, **settings: Interface(
        fluid.mesh(cells), solid.mesh(cells), **settings
    )
