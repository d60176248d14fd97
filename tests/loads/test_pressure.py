"""Pressure as nodal forces: exact totals, finite-element shares and the right sign."""

from dataclasses import replace

import numpy as np
import pytest
import skfem
from skfem.helpers import dot

from benchmarks.geometry import (
    blade,
    imbalance,
    joined,
    nozzle,
    plate,
    section,
    sphere,
    strip,
    tube,
)
from tests.mapping.pairs import (
    EVERY_PAIR,
    built,
    noise,
    turn,
    with_mixed_orientation,
    with_sorted_corners,
)
from unfold_precice import InputError, Interface, Mesh, Transform

TRIANGLE = [[0, 0], [1, 0], [0, 1], [0.5, 0], [0.5, 0.5], [0, 0.5]]
QUAD = [[0, 0], [1, 0], [1, 1], [0, 1], [0.5, 0], [1, 0.5], [0.5, 1], [0, 0.5], [0.5, 0.5]]
BOTH = pytest.mark.parametrize("cells", [True, False], ids=["cells", "bare"])


def one_cell(nodes):
    return Mesh(np.pad(np.array(nodes, float), [(0, 0), (0, 1)]), [list(range(len(nodes)))])


def as_triangles(sample):
    return replace(sample, cells=(sample.simplices,))


def face_forces(sample, pressure):
    """The centre of each triangle or edge, and the force of its constant pressure."""
    return sample.points[sample.simplices].mean(axis=1), -pressure[:, None] * sample.area_vectors


@pytest.mark.parametrize(
    ("nodes", "shares"),
    [
        (TRIANGLE[:3], [1 / 6] * 3),
        (TRIANGLE, [0] * 3 + [1 / 6] * 3),
        (QUAD[:4], [1 / 4] * 4),
        (QUAD[:8], [-1 / 12] * 4 + [1 / 3] * 4),
        (QUAD, [1 / 36] * 4 + [1 / 9] * 4 + [4 / 9]),
    ],
)
@pytest.mark.parametrize("fluid_is", ["the-same-cell", "its-corners", "bare-points"])
def test_uniform_pressure_gives_the_textbook_shares(nodes, shares, fluid_is):
    grid = plate((9, 9)).points
    corners = one_cell(nodes[: 3 if len(nodes) in (3, 6) else 4])
    fluid = {
        "the-same-cell": one_cell(nodes),
        "its-corners": corners,
        "bare-points": Mesh(grid[grid.sum(axis=1) <= (1 if len(nodes) in (3, 6) else 2)]),
    }[fluid_is]
    forces = Interface(fluid, one_cell(nodes)).pressure_to_forces(np.ones(len(fluid.points)))
    assert forces == pytest.approx(np.outer(shares, [0, 0, -1]), abs=1e-12)


def test_a_quadratic_edge_gets_simpsons_shares():
    fluid = Mesh([[0, 0], [0.3, 0], [1, 0]], [[0, 1], [1, 2]])
    interface = Interface(fluid, Mesh([[0, 0], [1, 0], [0.5, 0]], [[0, 1, 2]]))
    assert interface.pressure_to_forces([6, 6], on="faces") == pytest.approx(
        np.outer([1, 1, 4], [0, 1]), abs=1e-12
    )


@pytest.mark.parametrize("element", [skfem.ElementQuad1, skfem.ElementTriP1, skfem.ElementTriP2])
def test_the_forces_are_a_finite_element_load_vector(element):
    lines = np.linspace(0, 1, 6) ** 1.3
    kind = skfem.MeshQuad if element is skfem.ElementQuad1 else skfem.MeshTri
    grid = kind.init_tensor(lines, lines)
    x, y = grid.p
    basis = skfem.Basis(
        kind(grid.p + 0.08 * np.sin(np.pi * x) * np.sin(np.pi * y), grid.t), element(), intorder=8
    )
    expected = skfem.LinearForm(lambda v, w: v * np.exp(dot(w.x, w.x))).assemble(basis)
    fluid = plate((70, 60), "unstructured")
    solid = Mesh(np.pad(basis.doflocs.T, [(0, 0), (0, 1)]), basis.element_dofs.T)
    forces = Interface(fluid.mesh(), solid).pressure_to_forces(
        np.exp((fluid.points**2).sum(axis=1))
    )
    assert -forces[:, 2] == pytest.approx(expected, abs=1e-3 * expected.max())


ORIENTED = [name for name in EVERY_PAIR if "orientation" not in name and "centres" not in name]
TUBES = {"nozzle", "bifurcation-with-slivers", "gapped-tubes", "several-bodies"}


@BOTH
@pytest.mark.parametrize("name", ORIENTED)
def test_force_and_moment_are_those_of_the_fluids_faces(name, cells):
    fluid, solid = as_triangles(built(name, cells)[0]), built(name, cells)[1]
    pressure = noise(len(fluid.simplices))
    interface = Interface(fluid.mesh(), solid.mesh(cells))
    loads = interface.pressure_to_forces(
        pressure, on="faces", wetted="front" if name in TUBES else None
    )
    assert max(imbalance(*face_forces(fluid, pressure), solid.points, loads)) < 1e-10


@BOTH
@pytest.mark.parametrize("name", ["face-centres", "strip-centres", "section", "wingbox"])
def test_given_area_vectors_set_force_and_moment(name, cells):
    fluid, solid, interface = built(name, cells)
    for seed in (1, 2):
        vectors = noise(*fluid.points.shape, seed=seed)
        loads = interface.pressure_to_forces(fluid.pressure, area_vectors=vectors)
        forces = fluid.pressure[:, None] * vectors
        assert max(imbalance(fluid.points, forces, solid.points, loads)) < 1e-10


@BOTH
def test_a_submerged_body_feels_its_buoyancy(cells):
    fluid, solid, interface = built("sphere", cells)
    volume = np.linalg.det(fluid.points[fluid.simplices]).sum() / 6
    loads = interface.pressure_to_forces(1e5 - fluid.points[:, 2])
    assert loads.sum(axis=0) == pytest.approx([0, 0, volume], abs=1e-6 if cells else 1e-2)


@BOTH
@pytest.mark.parametrize(
    "name", ["blade", "thinner-solid", "section", "strip", "wingbox", "cambered-shell"]
)
def test_nodal_pressure_gives_the_lift_of_the_fluid_mesh(name, cells):
    fluid, _, interface = built(name, cells)
    lift = face_forces(fluid, fluid.pressure[fluid.simplices].mean(axis=1))[1].sum(axis=0)
    total = interface.pressure_to_forces(fluid.pressure).sum(axis=0)
    assert total == pytest.approx(lift, abs=5e-3 * np.linalg.norm(lift))


def test_a_strips_face_centres_take_their_depth_from_the_solid():
    fluid, _, interface = built("strip-centres", True)
    nodes = strip(200)
    lift = face_forces(nodes, nodes.pressure[nodes.simplices].mean(axis=1))[1].sum(axis=0)
    assert interface.pressure_to_forces(fluid.pressure).sum(axis=0) == pytest.approx(
        lift, abs=0.01 * lift[1]
    )


@pytest.mark.parametrize("solid_cells", [True, False])
@pytest.mark.parametrize("form", ["quads", "unstructured", "bare", "centres"])
def test_loads_are_smooth_on_a_finer_solid(form, solid_cells):
    fluid, solid = plate((15, 15), "quads" if form == "bare" else form), plate((31, 32))
    interface = Interface(fluid.mesh(form != "bare"), solid.mesh(solid_cells))
    vectors = np.tile([0, 0, -1 / len(fluid)], (len(fluid), 1))
    is_oriented = form in ("quads", "unstructured") or solid_cells
    if form == "bare":
        vectors = -fluid.lumped(fluid.area_vectors)
    given = vectors if form == "centres" or not is_oriented else None
    loads = interface.pressure_to_forces(np.ones(len(fluid)), area_vectors=given)
    inner = (np.abs(solid.points[:, :2] - 0.5) < 0.36).all(axis=1)
    assert -loads[inner, 2] == pytest.approx(solid.areas[inner], rel=0.08)


def test_one_fluid_cell_spreads_over_a_fine_solid():
    solid = plate((40, 25), "unstructured")
    loads = Interface(plate((2, 2)).mesh(), solid.mesh()).pressure_to_forces([1.0], on="faces")
    assert -loads[:, 2] == pytest.approx(solid.areas, rel=0.15)


def test_each_face_of_a_thin_blade_takes_its_own_load():
    fluid, solid, interface = built("thin-blade", True)
    loads = interface.pressure_to_forces(np.maximum(fluid.face, 0))
    assert np.abs(loads[solid.face == -1]).sum() < 1e-3 * np.abs(loads).sum()


@pytest.mark.parametrize(
    "body",
    [
        lambda n: sphere(n),
        lambda n: blade(n, cap=True),
        lambda n: blade(n),
        lambda n: section(n // 9),
    ],
)
@pytest.mark.parametrize(
    "change", [lambda sample: sample.flipped(), with_mixed_orientation, with_sorted_corners]
)
def test_cell_orientation_does_not_matter_on_a_body(body, change):
    fluid, solid = as_triangles(body(900)), body(500)
    expected = Interface(fluid.mesh(), solid.mesh()).pressure_to_forces(fluid.pressure)
    loads = Interface(change(fluid).mesh(), solid.flipped().mesh()).pressure_to_forces(
        fluid.pressure
    )
    assert loads == pytest.approx(expected, abs=0.02 * np.abs(expected).max())
    assert loads.sum(axis=0) == pytest.approx(expected.sum(axis=0), abs=1e-12)


def test_an_open_sheet_is_wetted_where_its_normals_point():
    for fluid in (nozzle(400), nozzle(400).flipped()):
        interface, push = (
            Interface(fluid.mesh(), nozzle(250).mesh()),
            -fluid.area_vectors.sum(axis=0),
        )
        for wetted, sign in ((None, 1), ("front", 1), ("back", -1)):
            loads = interface.pressure_to_forces(np.ones(len(fluid)), wetted=wetted)
            assert loads.sum(axis=0) == pytest.approx(sign * push)


def test_the_material_of_a_solid_wall_shows_the_wetted_side():
    def cone(u):
        return tube((24, 20)).moved(scale=[u, u, 1])

    inner, outer = cone(1).flipped(), cone(1.3)
    ring = np.arange(24)
    rims = [
        np.column_stack([ring, np.roll(ring, -1), np.roll(ring, -1) + 480, ring + 480]) + start
        for start in (0, 456)
    ]
    wall = joined(inner, outer)
    fluid = tube((40, 30))
    loads = Interface(fluid.mesh(), Mesh(wall.points, [*wall.cells, *rims])).pressure_to_forces(
        np.ones(len(fluid))
    )
    assert ((loads * wall.points)[:480, :2].sum(axis=1) > 0).all()


@BOTH
def test_a_tube_needs_its_wetted_side_stated(cells):
    fluid, solid, interface = built("gapped-tubes", cells)
    with pytest.raises(InputError, match='wetted="inside"'):
        interface.pressure_to_forces(fluid.pressure)
    for wetted, sign in (("inside", 1), ("outside", -1)):
        loads = interface.pressure_to_forces(np.ones(len(fluid)), wetted=wetted)
        assert (sign * (loads * solid.points)[:, :2].sum(axis=1) > 0).all()


@pytest.mark.parametrize("shared_nodes", [False, True])
def test_a_baffle_carries_the_difference_of_its_two_pressures(shared_nodes):
    sheet, shell = plate((12, 12)), plate((7, 9))
    both = joined(sheet, sheet.flipped())
    if shared_nodes:
        both = replace(sheet, cells=(both.cells[0] % len(sheet),))
    loads = Interface(both.mesh(), shell.mesh()).pressure_to_forces(
        np.repeat([1.0, -1], 121), on="faces"
    )
    assert loads.sum(axis=0) == pytest.approx([0, 0, -2])


@BOTH
def test_inner_and_outer_pressure_oppose_on_a_closed_shell(cells):
    fluid, shell, interface = built("spherical-shell", cells)
    loads = interface.pressure_to_forces(
        np.where(np.linalg.norm(fluid.points, axis=1) > 1, 1.0, 3.0)
    )
    assert (loads * shell.points).sum() == pytest.approx(
        4 * np.pi * (3 * 0.99**2 - 1.01**2), rel=0.03
    )


@BOTH
@pytest.mark.parametrize("name", ["thinner-solid", "wingbox", "section"])
def test_the_load_on_the_fluids_own_nodes_has_the_same_totals(name, cells):
    fluid, solid, interface = built(name, cells)
    forces, loads = (
        interface.pressure_to_forces(fluid.pressure, to=to) for to in ("fluid", "solid")
    )
    assert max(imbalance(fluid.points, forces, solid.points, loads)) < 1e-10


def test_coincident_bare_solid_nodes_share_their_load():
    solid = plate((9, 9))
    interface = Interface(plate((12, 12)).mesh(), np.vstack([solid.points, solid.points[40:41]]))
    loads = interface.pressure_to_forces(np.ones(144))
    assert -loads[[40, -1], 2] == pytest.approx(solid.areas[40] / 2, rel=0.05)


def test_forces_arrive_in_the_solids_frame():
    fluid, solid, plain = built("blade", True)
    own = solid.moved(scale=1000, turn=turn(70).T)
    interface = Interface(fluid.mesh(), own.mesh(), transform=Transform(1e-3, turn(70)))
    expected = plain.pressure_to_forces(fluid.pressure) @ turn(70)
    assert interface.pressure_to_forces(fluid.pressure) == pytest.approx(
        expected, abs=1e-2 * np.abs(expected).max()
    )


def test_remeshing_and_loading_give_the_loads_of_a_fresh_start(tmp_path):
    fluid, solid = blade(900), blade(400)
    interface = Interface(fluid.mesh(), blade(300).mesh())
    interface.pressure_to_forces(fluid.pressure)
    interface.remesh(solid=solid.mesh())
    interface.save(tmp_path / "mapping")
    expected = Interface(fluid.mesh(), solid.mesh()).pressure_to_forces(fluid.pressure)
    for other in (interface, Interface.load(tmp_path / "mapping")):
        assert other.pressure_to_forces(fluid.pressure) == pytest.approx(expected, abs=1e-14)


def test_pressure_beyond_the_solid_is_not_dropped_in_silence():
    fluid, patch = plate((21, 21)), plate((8, 8)).moved(scale=0.3)
    with pytest.raises(InputError, match="uncovered"):
        Interface(fluid.mesh(), patch.mesh()).pressure_to_forces(np.ones(441))
    loads = Interface(fluid.mesh(), patch.mesh(), uncovered="nearest").pressure_to_forces(
        np.ones(441)
    )
    assert loads.sum(axis=0) == pytest.approx([0, 0, -1])


GRID = plate((5, 5))


@pytest.mark.parametrize(
    ("fluid", "arguments", "message"),
    [
        (GRID.mesh(), {"pressure": np.ones(16)}, 'on="faces"'),
        (GRID.mesh(), {"pressure": np.ones(25), "on": "faces"}, "16"),
        (GRID.mesh(), {"pressure": np.ones((25, 3))}, r"\(25, 3\)"),
        (GRID.mesh(), {"pressure": np.full(25, np.nan)}, "NaN"),
        (GRID.mesh(), {"on": "edges"}, "nodes, faces"),
        (GRID.mesh(), {"wetted": "top"}, "outside"),
        (GRID.mesh(), {"wetted": "inside"}, "which side"),
        (GRID.points, {}, "which side"),
        (GRID.points, {"area_vectors": np.ones(25)}, r"\(25, 3\)"),
        (GRID.points, {"area_vectors": np.full((25, 3), np.inf)}, "infinite"),
        (GRID.points, {"area_vectors": GRID.points, "wetted": "front"}, "already"),
        (np.vstack([GRID.points] * 2), {"pressure": np.arange(50.0)}, "oincid"),
        (np.outer(np.linspace(0, 1, 25), [1, 0, 0]), {}, "no area"),
    ],
)
def test_bad_input_is_refused(fluid, arguments, message):
    interface = Interface(fluid, GRID.points)
    with pytest.raises(InputError, match=message):
        interface.pressure_to_forces(**{"pressure": np.ones(25)} | arguments)
