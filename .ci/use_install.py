"""Do the main job with a plain install, in a folder that holds a precice-config.xml."""

import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import meshio
import numpy as np

import unfold_precice


def command(line: str, succeeds: bool = True) -> str:
    done = subprocess.run(["unfold-precice", *line.split()], capture_output=True, text=True)
    output = done.stdout + done.stderr
    assert (done.returncode == 0) == succeeds and "Traceback" not in output, f"{line}: {output}"
    return output


def tube(rings: int, count: int) -> np.ndarray:
    x, angle = np.meshgrid(np.linspace(0, 2, rings), np.arange(count) * 2 * np.pi / count)
    return np.column_stack([x.ravel(), np.cos(angle).ravel(), np.sin(angle).ravel()])


def pressure(points: np.ndarray) -> np.ndarray:
    return np.sin(points[:, 0]) * points[:, 1]


assert Path(unfold_precice.__file__).is_relative_to(sys.prefix)
assert version("unfold-precice") in command("--version")

fluid, solid = tube(30, 60), tube(17, 37)
mapped = unfold_precice.Interface(fluid, solid).to_solid(pressure(fluid))
np.testing.assert_allclose(mapped, pressure(solid), atol=0.01)

for name, points in (("fluid.vtu", fluid), ("solid.vtu", solid)):
    vertices = [("vertex", np.arange(len(points))[:, None])]
    fields = {"p": pressure(points)} if points is fluid else {}
    meshio.write_points_cells(name, points, vertices, point_data=fields)
command("map fluid.vtu solid.vtu --data p -o mapped.vtu")
np.testing.assert_allclose(meshio.read("mapped.vtu").point_data["p"], mapped, atol=1e-9)

command("convert precice-config.xml")
assert "pip install pyprecice" in command("run unfold-config.xml", succeeds=False)
assert 'pip install ".[' in command("compare fluid.vtu solid.vtu --data p -o a.png", succeeds=False)
print("works")
