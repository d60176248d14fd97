"""Small fluid and solid samples that several test modules share."""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy.spatial.transform import Rotation

from benchmarks.geometry import (
    bifurcation,
    blade,
    blade_volume,
    joined,
    mid_surface,
    nozzle,
    plate,
    section,
    sphere,
    strip,
    tube,
    wingbox,
)
from unfold_precice import Interface

WING = {"thickness": 0.12, "camber": 0.02, "twist": 10.0, "shock": 0.0}


def with_mixed_orientation(sample):
    random = np.random.default_rng(3)
    flips = [random.random((len(block), 1)) < 0.5 for block in sample.cells]
    blocks = (np.where(f, b[:, ::-1], b) for f, b in zip(flips, sample.cells, strict=True))
    return replace(sample, cells=tuple(blocks))


def with_sorted_corners(sample):
    """As preCICE exports triangles."""
    return replace(sample, cells=(np.sort(sample.simplices, axis=1),))


def swept(sample):
    """A blade bent back and aside, so that its tip leans and its rows lie in no planes."""
    x, _, z = sample.points.T
    height = z / 2
    change = np.column_stack([0.3 * height**2, 0.3 * height**3, 0.1 * x * (height - 0.3)])
    return replace(sample, points=sample.points + change)


def _cut_off_edge():
    """The fluid lacks the last half cell of the trailing edge."""
    shape = {"twist": 0.0, "taper": 1.0, "camber": 0.0, "thickness": 0.12, "clustering": 0.0}
    fluid, solid = blade((80, 60), **shape), blade((52, 21), **shape)
    points = fluid.points.copy()
    points[:, 0] = np.minimum(points[:, 0], 0.588)
    return replace(fluid, points=points), solid


def _several_bodies(nodes):
    ball = sphere(nodes, 0.5).moved([2, 0, 1])
    return joined(blade(2 * nodes), ball, tube(nodes).moved([-2, 0, 0]))


def _long_cells(counts):
    return plate(counts).moved(scale=[1, 500 * (counts[1] - 1) / (counts[0] - 1), 1])


def _two_sheets(gap, nodes=(21, 21)):
    return joined(plate(nodes).moved([0, 0, gap]), plate(nodes).flipped().moved([0, 0, -gap]))


def _blades(**shape):
    return blade((80, 30), **shape), blade((52, 21), **shape)


ON_EACH_OTHER = {
    "blade": _blades,
    "thin-blade": lambda: _blades(thickness=0.02),
    "unstructured-blade": lambda: _blades(layout="unstructured"),
    "face-centres": lambda: (blade((80, 30), "centres"), blade((52, 21))),
    "blunt-edge": lambda: _blades(blunt=0.2),
    "tip-cap": lambda: _blades(cap=True),
    "stretched-plate": lambda: (_long_cells((41, 21)), _long_cells((31, 16))),
    "stretched-blade": lambda: (blade((400, 9), span=4), blade((260, 7), span=4)),
    "mixed-orientation": lambda: tuple(map(with_mixed_orientation, _blades())),
    "lost-orientation": lambda: tuple(map(with_sorted_corners, _blades())),
    "opposite-orientation": lambda: (_blades()[0].flipped(), _blades()[1]),
    "nozzle": lambda: (nozzle(2000, turn=1), nozzle(1100, "unstructured", turn=1)),
    "sphere": lambda: (sphere(1500), sphere(700)),
    "bifurcation-with-slivers": lambda: (bifurcation(0.07), bifurcation(0.1)),
    "several-bodies": lambda: (_several_bodies(1200), _several_bodies(700)),
    "section": lambda: (section(200), section(74)),
    "blunt-section": lambda: (section(200, blunt=0.2), section(74, blunt=0.2)),
    "strip": lambda: (strip(200, depth=0.1), strip(74, depth=0.1)),
}

WITH_DEPTH = {
    "thinner-solid": lambda: (blade((80, 30)), blade((52, 21), thickness=0.054)),
    "cut-off-edge": _cut_off_edge,
    "finer-solid": lambda: (blade((40, 15)), blade((84, 29))),
    "gapped-tubes": lambda: (tube(1200, radius=0.52), tube(700)),
    "wingbox": lambda: (blade((60, 30), **WING), wingbox(**WING)),
    "volume": lambda: (blade((60, 30), **WING), blade_volume(**WING)),
    "strip-centres": lambda: (strip(200, "centres"), strip(74)),
}

SHELLS = {
    "flat-shell": lambda: (_two_sheets(0.01), plate((12, 14))),
    "cambered-shell": lambda: (blade((80, 30), thickness=0.04), mid_surface()),
    "spherical-shell": lambda: (
        joined(sphere(1500, 1.01), sphere(1400, 0.99).flipped()),
        sphere(600),
    ),
}

EVERY_PAIR = ON_EACH_OTHER | WITH_DEPTH | SHELLS


@cache
def pair(name):
    fluid, solid = EVERY_PAIR[name]()
    return fluid.shuffled(1), solid.shuffled(2)


@cache
def built(name, cells):
    """The fluid, the solid and their Interface, which tests must not remesh."""
    fluid, solid = pair(name)
    return fluid, solid, Interface(fluid.mesh(cells), solid.mesh(cells))


@cache
def built_throughout(name, cells):
    """As `built`, but nodes buried under the skin take the nearest pressure."""
    if name not in ("wingbox", "volume"):
        return built(name, cells)
    fluid, solid = pair(name)
    return fluid, solid, Interface(fluid.mesh(cells), solid.mesh(cells), uncovered="nearest")


def noise(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def turn(degrees, dimension=3):
    """A rotation about a skew axis."""
    axis = np.array([1, 2, 2]) / 3 if dimension == 3 else np.array([0, 0, 1])
    return Rotation.from_rotvec(degrees * axis, degrees=True).as_matrix()[:dimension, :dimension]
