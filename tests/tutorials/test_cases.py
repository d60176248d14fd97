"""Each case, run as a user runs it, against a reference that does not use the unfolded mapping."""

import json
import subprocess
import sys
from pathlib import Path

import meshio
import numpy as np
import pytest

from tutorials.models.blade import PANELS, Blade
from tutorials.models.panel_method import panel_forces
from tutorials.models.surface import corners
from tutorials.tools.pictures import read_result

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run(tmp_path):
    def run(case):
        command = [sys.executable, "-m", "tutorials", case, "--results", tmp_path]
        # `timeout` ends it with SIGTERM, on which it stops its solvers.
        subprocess.run(["timeout", "900", *command], cwd=ROOT, check=True)
        assert (tmp_path / case / "picture.png").stat().st_size > 10_000
        return json.loads((tmp_path / case / "figures.json").read_text()), tmp_path / case

    return run


def field_error(results, name):
    """RMS on the fluid's nodes against the run on matching meshes, over the field's range."""
    ours, exact = (
        read_result(results / run, "fluid").point_data[name] for run in ("unfolded", "matching")
    )
    return np.sqrt(np.mean((ours - exact) ** 2)) / np.ptp(exact)


def test_the_blade_bends_as_on_matching_meshes(run):
    runs, results = run("flexible-blade")
    exact = runs["matching"]
    for ours in (runs["unfolded"], runs["unfolded-with-cells"]):
        assert ours["tip_deflection_mm"] == pytest.approx(exact["tip_deflection_mm"], rel=0.02)
        assert ours["lift"] == pytest.approx(exact["lift"], rel=0.005)
        assert ours["iterations"] <= exact["iterations"] + 2
    assert field_error(results, "Pressure") < 0.002
    assert {"nearest-neighbor", "nearest-projection", "rbf-thin-plate-splines"} < set(runs)


def test_the_nozzle_heats_and_grows_as_on_matching_meshes(run):
    runs, results = run("nozzle")
    for figure in ("heat_kw", "hottest_k", "throat_growth_um"):
        assert runs["unfolded"][figure] == pytest.approx(runs["matching"][figure], rel=0.01)
    for field in ("Pressure", "Heat-Flux", "Temperature", "Displacement"):
        assert field_error(results, field) < 0.003


def test_the_remeshed_flap_reaches_the_monolithic_equilibrium(run):
    runs, _ = run("two-sided-flap")
    ours, exact = runs["unfolded"], runs["monolithic"]
    assert ours["fluid_nodes"] == [295, 793]
    assert ours["deflection_mm"] == pytest.approx(exact["deflection_mm"], rel=0.02)
    assert ours["normal_force"] == pytest.approx(exact["normal_force"], rel=0.01)
    assert ours["force_on_plate"] == pytest.approx(ours["normal_force"], rel=0.002)


def test_calculix_carries_the_load_of_the_cfd_file(run):
    runs, results = run("one-way-loads")
    ours, exact = runs["unfolded"], runs["reference"]
    for total in ("force", "moment"):
        assert ours[total] == pytest.approx(exact[total], abs=2e-4 * np.abs(exact[total]).max())
    assert ours["deflection_mm"] == pytest.approx(exact["deflection_mm"], rel=0.02)
    assert "<html" in (results / "unfolded/mapper-unfold/report.html").read_text()

    solid = read_result(results / "unfolded", "solid")
    y = solid.points[:, 1]
    section = np.isclose(y, y[np.abs(y - 0.4).argmin()])
    stress = np.ptp(solid.point_data["Stress"][section, 1])
    fluid = meshio.read(results / "unfolded/fluid-panel/fluid.vtu")
    assert stress == pytest.approx(beam_stress_range(fluid, y[section][0]), rel=0.1)


def beam_stress_range(fluid, y):
    """M t / I at this station. A NACA four-digit section has I = 0.036 c t (t^2 + camber^2)."""
    blade = Blade()
    grid = blade.surface(*PANELS).grid
    lift = panel_forces(grid, fluid.cell_data["Pressure"][0].reshape(-1, PANELS[1]))[..., 2]
    moment = (lift * np.maximum(corners(grid)[..., 1].mean(axis=2) - y, 0)).sum()
    chord = np.interp(y, (0, blade.span), blade.chord)
    thickness, camber = chord * blade.thickness, chord * blade.camber
    return moment * thickness / (0.036 * chord * thickness * (thickness**2 + camber**2))


@pytest.mark.parametrize("config", sorted(ROOT.glob("tutorials/*/precice-config.xml")))
def test_the_configurations_are_valid_before_conversion(config):
    subprocess.run(["precice-config-validate", config], check=True)
