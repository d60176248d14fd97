"""A solver resets its mesh in mid-run, through a bridge and in-process."""

import numpy as np
import pytest

from tests.coupling.cases import INITIAL, REMESHING, assert_same_run, assert_same_values, fsi

SAME_COUNT, MORE_VERTICES = [7, 0.2], [9, 0]


def remeshing(scheme, **changes):
    return fsi(scheme, root=REMESHING, windows=5, **changes)


@pytest.mark.parametrize("scheme", ["parallel-explicit", "parallel-implicit"])
def test_bridge_repeats_the_direct_run_and_doubles_the_solid_iterations(compare, scheme):
    bridged, direct = compare(remeshing(scheme))
    assert_same_values(bridged, direct)
    assert bridged.iterations("Fluid") == direct.iterations("Fluid")
    assert bridged.iterations("Solid") == [2 * count for count in direct.iterations("Solid")]
    assert "rebuilt" not in bridged.log()  # although the solid deforms


def test_bridge_with_initial_data(compare):
    assert_same_values(*compare(remeshing("parallel-implicit", force=INITIAL, motion=INITIAL)))


@pytest.mark.parametrize("form", ["bridge", "in-process"])
def test_both_meshes_change_and_still_match(case, form):
    wrapped, text = form == "in-process", remeshing("parallel-implicit")
    solvers = {"remesh": {3: MORE_VERTICES}, "read_at": [1]}
    converted = case(text).convert(*["--in-process"] * wrapped)
    converted.go(both=solvers | {"wrapped": wrapped})
    direct = case(text).go(both=solvers)
    if wrapped:
        assert_same_run(converted, direct)
    assert_same_values(converted, direct, tolerance=1e-6)
    assert [len(window["wrote"]["Force"]) for window in converted.record("Fluid")] == [
        49,
        49,
        81,
        81,
        81,
    ]


@pytest.mark.parametrize("form", ["bridge", "in-process"])
@pytest.mark.parametrize(
    ("scheme", "solver", "mesh"),
    [
        ("parallel-implicit", "Fluid", MORE_VERTICES),
        ("parallel-implicit", "Solid", SAME_COUNT),
        ("parallel-explicit", "Fluid", SAME_COUNT),
        ("parallel-explicit", "Solid", MORE_VERTICES),
    ],
)
def test_one_rebuild_and_right_values_before_and_after(case, form, scheme, solver, mesh):
    wrapped = form == "in-process"
    run = case(remeshing(scheme, load="consistent")).convert(*["--in-process"] * wrapped)
    run.go(both={"wrapped": wrapped, "gain": 0}, **{solver: {"remesh": {3: mesh}}})
    for log in ("Fluid", "Solid") if wrapped else ("mapper",):
        assert run.log(log).count("mapping built") == run.log(log).count("mapping rebuilt") == 1
    lag = scheme.endswith("explicit")
    for name, data in (("Fluid", "Displacement"), ("Solid", "Force")):
        for number, window in list(enumerate(run.record(name), start=1))[lag:]:
            points = window["points"][f"{name}-Mesh"]
            exact = np.sin(points + points[:, :1] + 0.3 * (number - lag))
            np.testing.assert_allclose(window["read"][data], exact, atol=0.04)


def test_cells_apply_to_the_first_mesh_only(case):
    text = remeshing("parallel-implicit", mapping="nearest-projection")
    log = case(text).convert().go(Solid={"remesh": {3: MORE_VERTICES}}).log()
    before, after = log.split("mapping rebuilt")
    assert "with cells" in before
    assert "with cells" not in after
