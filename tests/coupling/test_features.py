"""Cells, files, logs and preCICE's own extras in a bridged run."""

import json
import re

import meshio
import numpy as np
import pytest

from tests.coupling.cases import INITIAL, assert_same_run, assert_same_values, fsi
from tests.coupling.shapes import sheet

FINER = {"count": 12, "shift": 0.1}
OBSERVERS = """
    <watch-point name="Tip" mesh="{0}-Mesh" coordinate="1;0.5;0.4207354924039483" />
    <export:vtu directory="exports" />"""


def with_cells(run):
    return set(re.findall(r"(\w+): [\d,]+ nodes \(with cells\)", run.log()))


def test_default_asks_for_no_cells(case):
    run = case(fsi()).convert().go(both={"without_cells": True}, Fluid=FINER)
    assert with_cells(run) == set()


@pytest.mark.parametrize(("dimension", "motion"), [(2, ""), (3, ""), (3, INITIAL)])
def test_cells_are_used_where_the_case_had_them(compare, dimension, motion):
    text = fsi(mapping="nearest-projection", dimension=dimension, motion=motion)
    bridged, direct = compare(text, Fluid={"without_cells": True})
    assert with_cells(bridged) == {"solid"}
    assert_same_values(bridged, direct, tolerance=1e-6)


def test_cells_on_request(case):
    run = case(fsi()).convert("--cells", "Fluid-Mesh").go(Fluid=FINER)
    assert with_cells(run) == {"fluid"}


def test_scaled_consistent(compare):
    assert_same_run(*compare(fsi("serial-explicit", load="scaled-consistent-surface")))


def test_mesh_file_in_another_order_and_with_few_digits(case):
    run = case(fsi()).convert().edit("<bridge", '<mesh name="Solid-Mesh" file="s.vtu" /><bridge')
    points, cells = sheet(3, 7, 0)
    order = np.random.default_rng(1).permutation(len(points))
    blocks = [("triangle", np.argsort(order)[cells])]
    meshio.write_points_cells(run.folder / "s.vtu", points[order].round(6), blocks)
    assert with_cells(run.go()) == {"solid"}
    assert_same_run(run, case(fsi()).go())
    with pytest.raises(AssertionError, match="Solid-Mesh is not the mesh in .*s.vtu"):
        run.go(Solid=FINER)


@pytest.mark.parametrize("motion", ["", INITIAL])
def test_watch_points_and_exports(compare, motion):
    observers = {side.lower(): OBSERVERS.format(side) for side in ("Fluid", "Solid")}
    runs = compare(fsi(motion=motion, **observers), "--cells", "Solid-Mesh")
    for name in ("Fluid", "Solid"):
        logs = [run.folder / name / f"precice-{name}-watchpoint-Tip.log" for run in runs]
        ours, theirs = (np.loadtxt(log, skiprows=2) for log in logs)
        np.testing.assert_allclose(ours[:, : theirs.shape[1]], theirs, rtol=1e-6)
        assert len(list((runs[0].folder / name / "exports").glob(f"{name}-Mesh*.vtu"))) == 5


@pytest.mark.parametrize(("solver", "timing"), [("fluid", "write"), ("solid", "read")])
def test_actions(compare, solver, timing):
    action = f"""<action:multiply-by-area mesh="Solid-Mesh" timing="{timing}-mapping-post">
      <target-data name="Force" /></action:multiply-by-area>"""
    assert_same_run(*compare(fsi("serial-explicit", **{solver: action})))


def test_stated_transform_balances_cache_and_report(case):
    run = case(fsi("serial-explicit")).convert()
    run.edit("<interface", '<interface cache="kept.npz" report="report.html"')
    run.edit("<data", '<transform scale="0.001" /><data')
    solvers = {"Fluid": FINER, "Solid": {"scale": 1000}}
    run.go(mapper=["--log-balances", "--threads", "1"], **solvers)
    lines = re.findall(
        r"window (\d), Force: force .* off by (\S+); moment .* off by (\S+)", run.log()
    )
    assert [window for window, *_ in lines] == ["1", "2", "3", "4"]
    assert np.array(lines, float)[:, 1:].max() < 1e-10
    assert json.loads((run.folder / "report.json").read_text())
    assert "mapping built" in run.log()
    assert "mapping loaded from" in run.go(**solvers).log()


def test_mapper_started_in_the_top_folder_finds_the_solvers(case):
    run = case(fsi()).convert()
    for name in run.solvers:
        run.start_solver(name)
    run.start_mapper(folder=".")
    assert [run.status(name) for name in run.processes] == [0, 0, 0]
