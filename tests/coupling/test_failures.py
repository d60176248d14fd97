"""Every failure ends the mapper with one message, a non-zero status and no process left."""

import os
import re
import signal
import time
from pathlib import Path

import pytest

from tests.coupling.cases import INITIAL, PATIENCE, fsi


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def survivors(run):
    """Living processes of the mapper's session."""
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, _, session = stat.read_text().rpartition(")")[2].split()[:4]
        except OSError:
            continue
        found += [stat] * (int(session) == run.processes["mapper"].pid and state != "Z")
    return found


def last_words(run):
    assert run.status("mapper") != 0
    assert not survivors(run)
    assert "Traceback" not in run.log()
    assert run.log().count("unfold-precice: ") == 1
    return run.log().partition("unfold-precice: ")[2]


def started(run, mapper=(), **options):
    for name in run.solvers:
        run.start_solver(name, **options.get(name, {}))
    run.start_mapper(*mapper)
    return run


def test_missing_peer(case):
    run = case(fsi()).convert().edit("<bridge", '<run wait="0.5" /><bridge')
    run.start_mapper()
    assert "Fluid did not appear" in last_words(run)
    assert "Waiting up to 0.5 s" in run.log()


def test_solver_under_a_wrong_name_ends_the_other(case):
    run = case(fsi()).convert()
    run.start_solver("Fluid")
    run.start_solver("Solid", alias="Soild")
    until(lambda: any((run.folder / "precice-run").glob("*/*/*")))
    run.start_mapper("--wait", "1")
    assert "Solid did not appear" in last_words(run)
    assert run.status("Fluid") != 0


@pytest.mark.parametrize("victim", ["Fluid", "Solid"])
@pytest.mark.parametrize(
    ("scheme", "motion"),
    [
        ("serial-implicit", ""),
        ("serial-explicit", ""),
        ("parallel-explicit", ""),
        ("serial-explicit", INITIAL),
    ],
)
def test_killed_solver(case, victim, scheme, motion):
    run = started(case(fsi(scheme, motion=motion)).convert(), **{victim: {"killed_in": 3}})
    assert f"The coupling with {victim} ended in time window 3" in last_words(run)
    assert all(run.status(name) != 0 for name in run.solvers)


def test_solver_that_dies_before_the_other_is_connected_ends_that_one_too(case):
    run = case(fsi()).convert()
    run.start_solver("Solid")
    until(lambda: any((run.folder / "precice-run").glob("*/*/*[!~]")))
    run.start_solver("Fluid", killed_in=1)
    run.start_mapper()
    assert "Fluid ended in time window 1" in last_words(run)
    assert run.status("Solid") != 0
    assert not any((run.folder / "precice-run").glob("*/*/*"))


def test_stale_precice_run(case):
    run = case(fsi()).convert()
    run.start_solver("Fluid")
    until(lambda: any((run.folder / "precice-run").glob("*/*/*[!~]")))
    run.stop()
    run.start_mapper()
    assert "precice-run is left over" in last_words(run)


def test_nan_from_a_solver(case):
    """A debug build of preCICE stops the solver itself; a release build passes the NaN on."""
    run = started(case(fsi()).convert(), Fluid={"spoils_in": 2})
    assert re.search("Fluid (is NaN or infinite|ended) in time window 2", last_words(run))


@pytest.mark.parametrize("motion", ["", INITIAL])
def test_meshes_in_other_units(case, motion):
    run = started(case(fsi(motion=motion)).convert(), Solid={"scale": 1000})
    assert "Fluid-Mesh (fluid) and Solid-Mesh (solid)" in last_words(run)
    assert all(run.status(name) != 0 for name in run.solvers)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_signal_while_blocked_inside_precice(case, number):
    run = started(case(fsi()).convert(), Fluid={"stalls_in": 1})
    until((run.folder / "Fluid" / "Fluid.stalled").exists)
    os.kill(run.processes["mapper"].pid, number)
    if number == signal.SIGKILL:
        until(lambda: not survivors(run))
    else:
        assert last_words(run).strip() == "interrupted"


def test_crash_of_the_child(case):
    run = started(case(fsi()).convert(), Fluid={"stalls_in": 1})
    until((run.folder / "Fluid" / "Fluid.stalled").exists)
    (child,) = {int(stat.parent.name) for stat in survivors(run)} - {run.processes["mapper"].pid}
    os.kill(child, signal.SIGKILL)
    assert "crashed with status -9" in last_words(run)


def test_iteration_limit_put_in_the_relay(case):
    run = case(fsi()).convert()
    measure = "<absolute-convergence-measure"
    run.edit(measure, f'<max-iterations value="2" />{measure}', run.config)
    assert "did not follow the other scheme" in last_words(started(run))
