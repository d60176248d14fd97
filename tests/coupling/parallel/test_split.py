"""The cuts leave no trace, on hard geometry as bare points."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from benchmarks.geometry import (
    blade,
    displacement,
    imbalance,
    mid_surface,
    nozzle,
    section,
    wingbox,
)
from tests.coupling.cases import PATIENCE
from unfold_precice import Interface

PAIRS = {
    "blade": lambda: (blade(), blade(5776)),
    "stretched": lambda: (blade((600, 16)), blade((300, 11))),
    "nozzle": lambda: (nozzle(9000, turn=1.0), nozzle(4000, turn=1.0)),
    "section": lambda: (section(1200), section(700)),
}


def on_three_ranks(folder, **given):
    np.savez(folder / "given.npz", **given)
    script = Path(__file__).with_name("mapped_on_ranks.py")
    launch = ["mpirun", "-n", "3", sys.executable, "-m", "mpi4py", script, folder]
    subprocess.run(launch, check=True, timeout=PATIENCE, stdin=subprocess.DEVNULL)
    return np.load(folder / "mapped.npz")


@pytest.mark.parametrize("name", PAIRS)
def test_three_ranks_are_as_accurate_as_one(tmp_path, name):
    fluid, solid = PAIRS[name]()
    forces = fluid.lumped(fluid.area_vectors) * fluid.pressure[:, None]
    moved, exact = (displacement(side.points, fluid.points) for side in (solid, fluid))
    given = {"pressure": fluid.pressure, "force": forces, "displacement": moved}
    split = on_three_ranks(tmp_path, fluid=fluid.points, solid=solid.points, **given)
    serial = Interface(fluid.points, solid.points)
    for ours, theirs, truth in (
        (split["pressure"], serial.to_solid(fluid.pressure), solid.pressure),
        (split["displacement"], serial.to_fluid(moved), exact),
    ):
        # A share has other charts throughout, so its worst node is another one.
        for norm, factor in ((2, 3), (np.inf, 10)):
            errors = [np.linalg.norm((values - truth).ravel(), norm) for values in (ours, theirs)]
            assert errors[0] <= factor * errors[1]
    assert max(imbalance(fluid.points, forces, solid.points, split["force"])) < 1e-10


@pytest.mark.parametrize("structure", [wingbox, mid_surface])
def test_structures_off_the_wetted_surface(tmp_path, structure):
    fluid, solid = blade(6000), structure().points
    forces = fluid.lumped(fluid.area_vectors) * fluid.pressure[:, None]
    turned, exact = (np.cross([0.1, 0.2, 0.3], points) for points in (solid, fluid.points))
    split = on_three_ranks(
        tmp_path, fluid=fluid.points, solid=solid, force=forces, displacement=turned
    )
    np.testing.assert_allclose(split["displacement"], exact, atol=1e-9)
    assert max(imbalance(fluid.points, forces, solid, split["force"])) < 1e-10
