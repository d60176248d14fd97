import subprocess
import sys

import numpy as np
import pytest

from tests.coupling.cases import INITIAL, SCHEMES, assert_same_run, assert_same_values, fsi

WRAPPED = {"wrapped": True}
AREA_ACTION = """<action:multiply-by-area mesh="Solid-Mesh" timing="write-mapping-post">
  <target-data name="Displacement" /></action:multiply-by-area>"""


@pytest.mark.parametrize("scheme", SCHEMES)
def test_both_solvers_with_initial_data_and_substeps(case, scheme):
    text, steps = fsi(scheme, force=INITIAL, motion=INITIAL), {"shares": [1, 2, 1]}
    wrapped = case(text).convert("--in-process").go(both=steps | WRAPPED)
    assert "mapper" not in wrapped.processes
    assert_same_run(wrapped, case(text).go(both=steps))


@pytest.mark.parametrize(("solver", "changes"), [("Fluid", {"motion": INITIAL}), ("Solid", {})])
def test_one_solver_maps_both_ways(case, solver, changes):
    text, steps = fsi(**changes), {"shares": [1, 1]}
    wrapped = case(text).convert("--in-process-for", solver).go(both=steps, **{solver: WRAPPED})
    assert_same_run(wrapped, case(text).go(both=steps))


@pytest.mark.parametrize("options", [["--in-process"], ["--in-process-for", "Fluid"]])
def test_under_mpi_with_an_empty_rank(case, options):
    text, finer = fsi("parallel-explicit"), {"count": 10}
    serial = case(text).convert(*options).go(both=WRAPPED, Fluid=finer)
    parallel = case(text).convert(*options)
    parallel.go(both=WRAPPED, Fluid=finer | {"ranks": 3, "empty_ranks": 1}, Solid={"ranks": 2})
    assert_same_values(parallel, serial)


@pytest.mark.parametrize(
    ("changes", "fluid"),
    [
        ({"size": 'method="first-participant"'}, {"own_steps": 0.05}),
        ({"data": ' waveform-degree="3"', "dimension": 2}, {"shares": [1, 2, 1, 3]}),
        ({"load": "scaled-consistent-surface"}, {}),
        ({"scheme": "serial-explicit", "solid": AREA_ACTION, "mapping": "nearest-projection"}, {}),
    ],
    ids=["first-participant", "cubic", "scaled", "action"],
)
def test_other_features(case, changes, fluid):
    text = fsi(**changes)
    wrapped = case(text).convert("--in-process").go(both=WRAPPED, Fluid=fluid)
    assert_same_values(wrapped, case(text).go(Fluid=fluid), tolerance=1e-6)


def test_each_solver_has_the_cells_of_both(case):
    run = case(fsi()).convert("--in-process", "--cells", "Fluid-Mesh", "--cells", "Solid-Mesh")
    run.go(both=WRAPPED, Fluid={"count": 9})
    for solver in run.solvers:
        assert run.log(solver).count("(with cells)") == 2
        assert "bare points" not in run.log(solver)


def test_watch_point_sees_mapped_data(case):
    text = fsi(solid='<watch-point name="Tip" mesh="Solid-Mesh" coordinate="1;1;0.4" />')
    runs = case(text).convert("--in-process").go(both=WRAPPED), case(text).go()
    logs = [run.folder / "Solid" / "precice-Solid-watchpoint-Tip.log" for run in runs]
    ours, theirs = (np.loadtxt(log, skiprows=2) for log in logs)
    np.testing.assert_allclose(ours[:-1, :4], theirs[:-1, :4])
    np.testing.assert_allclose(
        ours[:, 4:7], [w["read"]["Force"][-1] for w in runs[0].record("Solid")], rtol=1e-6
    )


def test_nan_is_named(case):
    run = case(fsi("parallel-explicit")).convert("--in-process-for", "Fluid")
    with pytest.raises(AssertionError, match="Force from Fluid is NaN .* window 2, .* vertex 3"):
        run.go(Fluid=WRAPPED | {"spoils_in": 2})


def test_unconverted_case_is_told_what_to_run(case):
    script = (
        "from unfold_precice import Participant; Participant('Fluid', 'precice-config.xml', 0, 1)"
    )
    ended = subprocess.run(
        [sys.executable, "-c", script], cwd=case(fsi()).folder, capture_output=True, text=True
    )
    assert "convert precice-config.xml --in-process" in ended.stderr
