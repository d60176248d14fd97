"""The mapper under real MPI, against its serial run, on meshes that do not match."""

import re

import meshio
import numpy as np
import pytest

from tests.coupling.cases import INITIAL, REMESHING, assert_same_run, assert_same_values, fsi
from tests.coupling.shapes import sheet

# The solid ignores its nodal forces, which differ from one set of charts to another.
MESHES = {"Fluid": {"count": 61}, "Solid": {"count": 44, "shift": 0.1, "gain": 0}}
REGION = '<mesh name="Fluid-Mesh" region="0 1 0 1 0 0.5" /><bridge'


def assert_same_motion(run, reference):
    ours, theirs = (one.record("Fluid")[-1]["read"]["Displacement"] for one in (run, reference))
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


def shares(run):
    listed = re.search(r"nodes \+ halo on the first ranks: (.*)", run.log())[1]
    return np.array([entry.split(" + ") for entry in listed.split(", ")], int)


@pytest.mark.parametrize(
    ("ranks", "region", "solver_ranks"), [(2, False, 1), (3, False, 2), (2, True, 2), (3, True, 1)]
)
def test_values_and_totals(case, ranks, region, solver_ranks):
    text = fsi("serial-explicit", windows=2)
    serial, split = case(text).convert().go(**MESHES), case(text).convert()
    if region:
        split.edit("<bridge", REGION)  # on two ranks, a row of fluid vertices lies on the cut
    split.go(mapper_ranks=ranks, both={"ranks": solver_ranks}, **MESHES)
    assert ("Each rank receives its own region" if region else "Rank 0 receives") in split.log()
    assert_same_motion(split, serial)
    for fluid, solid in zip(split.record("Fluid"), split.record("Solid"), strict=True):
        sent, received = fluid["wrote"]["Force"], solid["read"]["Force"]
        np.testing.assert_allclose(received.sum(axis=0), sent.sum(axis=0), rtol=1e-11)
        moments = (
            np.cross(fluid["points"]["Fluid-Mesh"], sent),
            np.cross(solid["points"]["Solid-Mesh"], received),
        )
        np.testing.assert_allclose(*(moment.sum(axis=0) for moment in moments), rtol=1e-9)
    owned, halo = shares(split).T
    assert owned.sum() == 61**2 + 44**2
    assert (owned + halo).max() < 0.85 * owned.sum()


def test_implicit_subcycling_with_a_region_that_leaves_ranks_empty(case):
    text, steps = fsi(), {"shares": [1, 1, 1], "ranks": 2}
    split = case(text).convert().edit("<bridge", REGION.replace("0 1 0 1", "5 9 0 1"))
    assert_same_run(split.go(mapper_ranks=3, both=steps), case(text).go(both=steps), 1e-7)


def test_ranks_joined_by_sockets(case):
    split = case(fsi()).convert().edit("<bridge", REGION)
    for name in ("Relay", "Deputy"):
        opening = f'<participant name="Unfold-Fluid-{name}">'
        split.edit(opening, f"{opening}<intra-comm:sockets />", split.config)
    assert_same_run(split.go(mapper_ranks=2), case(fsi()).go())


def test_papers_method_with_a_plane_that_misses_a_share(case):
    text, meshes = fsi("serial-explicit", windows=2), MESHES | {"Fluid": {"count": 50}}
    paper = '<interface unfolding="ltsa" cutting-plane="0 0.1 0  0 1 0"'
    split = case(text).convert().edit("<interface", paper).go(mapper_ranks=2, **meshes)
    last = split.record("Fluid")[-1]
    points = last["points"]["Fluid-Mesh"]
    exact = np.sin(points + points[:, :1] + 0.3)
    np.testing.assert_allclose(last["read"]["Displacement"], exact, atol=1e-3)


def test_more_ranks_than_there_is_work_for(case):
    text, two_nodes = fsi("parallel-explicit", dimension=2), {"count": 2}
    split = case(text).convert().go(mapper_ranks=3, both=two_nodes)
    assert 0 in shares(split)[:, 0]
    assert_same_run(split, case(text).go(both=two_nodes))


def test_initial_data_and_remeshing(case):
    text = fsi("parallel-implicit", root=REMESHING, motion=INITIAL, load="consistent")
    solvers = {"Fluid": {"count": 21, "remesh": {3: [25, 0.1]}}, "Solid": {"count": 16}}
    serial = case(text).convert().go(**solvers)
    assert_same_values(case(text).convert().go(mapper_ranks=2, **solvers), serial, 1e-4)


def test_scaled_consistent_with_cells(case):
    text = fsi("serial-explicit", load="scaled-consistent-surface", windows=2)
    serial = case(text).convert().go(**MESHES)
    assert_same_values(case(text).convert().go(mapper_ranks=2, **MESHES), serial, 1e-5)


def test_cache_gives_the_regions_and_skips_the_set_up(case):
    run = case(fsi("serial-explicit", windows=1)).convert()
    run.edit("<interface", '<interface cache="mapping.npz"').go(mapper_ranks=2, **MESHES)
    assert "Rank 0 receives" in run.log()
    first = run.record("Solid")[0]["read"]["Force"]
    run.go(mapper_ranks=2, **MESHES)
    assert "Each rank receives its own region" in run.log()
    assert "mapping loaded from" in run.log()
    np.testing.assert_allclose(run.record("Solid")[0]["read"]["Force"], first, rtol=1e-12)


def test_mesh_file_gives_the_regions_and_the_cells(case):
    runs = [case(fsi("serial-explicit", windows=2)).convert() for _ in range(2)]
    for ranks, run in enumerate(runs, start=1):
        points, cells = sheet(3, 61, 0)
        meshio.write_points_cells(run.folder / "wall.vtu", points, [("triangle", cells)])
        run.edit("<bridge", '<mesh name="Fluid-Mesh" file="wall.vtu" /><bridge')
        run.go(mapper_ranks=ranks, **MESHES)
    assert "Each rank receives its own region" in runs[1].log()
    assert "with cells" in runs[1].log()
    assert_same_motion(*runs)


def test_failure_on_one_rank_ends_them_all(case):
    run = case(fsi("serial-explicit")).convert().edit("<bridge", REGION)
    run.start_solver("Fluid", count=31)
    run.start_solver("Solid", count=31, scale=0.6)
    run.start_mapper(ranks=2)
    assert all(run.status(name) != 0 for name in run.processes)
    assert "does not cover" in run.log()
    assert "Traceback" not in run.log()
