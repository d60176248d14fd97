import re
from pathlib import Path

import meshio
import numpy as np
import pytest
import pyvista as pv

from benchmarks.geometry import blade
from benchmarks.geometry.fields import away_from_edges
from tests.files.models import TOTAL, plate, pressure, save_fluid, saved
from unfold_precice import Interface
from unfold_precice.files import read_mesh

MAP = "map fluid.vtu solid.vtu"


def values(path, name):
    return read_mesh(path).field(name).values


@pytest.fixture
def builds(monkeypatch):
    made, build = [], Interface.__init__

    def counted(self, *meshes, **settings):
        made.append(self)
        build(self, *meshes, **settings)

    monkeypatch.setattr(Interface, "__init__", counted)
    return made


def test_several_fields_arrive_in_the_targets_order_after_one_set_up(command, builds):
    command(f"{MAP} --data p U --data force -o out.vtu -o out.csv")
    points = read_mesh("solid.vtu").mesh.points
    for path in ("out.vtu", "out.csv"):
        assert np.array_equal(read_mesh(path).mesh.points, points)
        assert np.allclose(values(path, "p"), pressure(points))
        assert np.allclose(values(path, "U"), points[:, ::-1])
        assert np.allclose(values(path, "force").sum(0), values("fluid.vtu", "force").sum(0))
    assert len(builds) == 1


def test_values_on_faces_lose_no_accuracy(command):
    command(f"{MAP} --data p_faces -o out.vtu")
    assert np.allclose(values("out.vtu", "p_faces"), pressure(read_mesh("out.vtu").mesh.points))


def test_motion_goes_to_the_fluid(command):
    assert command(f"{MAP} --data motion --to fluid --no-rigid -o out.vtu -q") == ""
    assert np.allclose(values("out.vtu", "motion"), 0.01 * read_mesh("fluid.vtu").mesh.points)


@pytest.mark.parametrize(
    ("name", "how"), [("p", "--pressure-to-forces"), ("p_faces", "--load temperature forces")]
)
def test_pressure_to_forces_gives_the_fluids_own_total(command, name, how):
    command(f"{MAP} --data T {name} {how} --subtract 0 100 --multiply 1 2 -o out.csv")
    assert -values("out.csv", "force").sum(0) == pytest.approx([0, 0, 2 * (TOTAL - 200)], abs=1e-9)
    assert values("out.csv", "T").min() == pytest.approx(300)


def test_a_solid_in_millimetres(command):
    points, quads = plate(9, 7)
    meshio.write("mm.vtu", meshio.Mesh(1000 * points, [("quad", quads)]))
    command("map fluid.vtu mm.vtu --data p -o out.vtu", status=1)
    command("map fluid.vtu mm.vtu --data p --scale 1e-3 -o out.vtu")
    assert np.allclose(values("out.vtu", "p"), pressure(points))


def test_the_cache_holds_both_mappings(command):
    line = f"{MAP} --data p p_faces --cache saved.npz -o out.vtu"
    command(line)
    stamps = {path: path.stat().st_mtime_ns for path in Path().glob("saved*")}
    command(line)
    assert len(stamps) == 2 and stamps == {path: path.stat().st_mtime_ns for path in stamps}


def test_a_curve_from_a_table(command):
    angles = np.linspace(0, 2, 40)
    rows = np.column_stack([np.cos(angles), np.sin(angles), angles, 1 + 0 * angles])
    np.savetxt("arc.csv", rows, delimiter=",", header="x,y,U_x,U_y")
    pv.MultipleLines(np.pad(rows[::3, :2], ((0, 0), (0, 1)))).save("arc.vtp")
    command("map arc.csv arc.vtp --data U -o out.vtu")
    assert np.allclose(values("out.vtu", "U"), rows[::3, 2:])


def test_a_series_is_sorted_by_time_and_rebuilds_only_for_a_new_mesh(command, builds):
    for time, nx in (("10", 17), ("0.5", 23), ("2", 23)):
        Path(time).mkdir()
        save_fluid(Path(time, "wall.vtu"), nx, factor=float(time))
    logged = command(
        "map 2/wall.vtu solid.vtu --series 0.5/wall.vtu 10/wall.vtu --data p -o out.vtu"
    )
    assert "3/3" in logged and len(builds) == 2
    assert pv.get_reader("out.pvd").time_values == [0.5, 2, 10]
    command("map out.pvd fluid.vtu --data p -o back.csv")
    points = read_mesh("fluid.vtu").mesh.points
    for index, time in enumerate([0.5, 2, 10]):
        assert np.allclose(values(f"back_{index:04}.csv", "p"), time * pressure(points))


def test_a_broken_step_leaves_no_output(command):
    index = '{"files": [{"name": "fluid.vtu", "time": 0}, {"name": "gone.vtu", "time": 1}]}'
    saved(Path("flow.vtu.series"), index)
    assert "gone.vtu" in command("map flow.vtu.series solid.vtu --data p -o out.vtu", status=1)
    assert len(list(Path().iterdir())) == 3


def test_names_stay_text(command):
    name = '=a<b>&"\u00e9'
    np.savez("odd.npz", points=plate(9, 9)[0], **{name: np.ones(81)})
    command(f"map odd.npz solid.vtu --data {name} -o out.vtu -o out.csv")
    assert np.allclose(values("out.vtu", name), 1)
    assert np.allclose(values("out.csv", f"'{name}"), 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o out.vtu", "--data. fluid.vtu has: .*'p'"),
        ("--data q -o out.vtu", "no field 'q'.*'p_faces'"),
        ("--data p -o out.xyz", "must end in"),
        ("--data p -o solid.vtu", "replace the input"),
        ("--data p -o link.vtu", "replace the input"),
        ("--data p -o out.vtu --cache fluid.vtu", "replace the input"),
        ("--data p -o out.vtu -o ./out.vtu", "another output"),
        ("--data p -o gone/out.vtu", "no folder gone"),
        ("--data p -o folder.vtu", "is a folder"),
        ("--data p -o out.vtu --report out.json", r"end in \.html"),
        ("--data p -o out.vtu --threads 0", "thread count"),
        ("--data p -o out.vtu --multiply nan", "finite"),
        ("--data p p -o out.vtu", "twice"),
        ("--data p T -o out.vtu --subtract 1", "each of the 2"),
        ("--data p -o out.vtu --load forces pressure", "2 values"),
        ("--data U T -o out.vtu --pressure-to-forces", "one pressure"),
        ("--data U -o out.vtu --pressure-to-forces", "not a pressure"),
        ("--data p -o out.vtu --pressure-to-forces --load pressure", "contradicts"),
        ("--data p -o out.vtu --pressure-to-forces --face front", "both faces"),
        ("--data motion --to fluid -o out.vtu --pressure-to-forces", "for the solid"),
        ("--data motion --to fluid -o out.inp", "for the solid"),
        ("--data U -o out.inp", "not clear what load 'U'"),
        ("--data U -o out.inp --load temperature", "3 components"),
        ("--data force -o out.inp --load forces --constraint consistent", "must be conservative"),
        ("--data p force -o out.inp", "2 fields give forces"),
        ("--data p -o out.inp --load pressure", "element numbers"),
        ("--data p -o out.bdf --load-set 0", "from 1 to"),
        ("--data p -o out.inp --area-vectors U", "has faces"),
    ],
)
def test_bad_input_gives_one_message_and_no_file(command, options, message):
    Path("link.vtu").symlink_to("fluid.vtu")
    Path("folder.vtu").mkdir()
    before = {path: path.stat().st_mtime_ns for path in Path().iterdir()}
    logged = command(f"{MAP} {options} -q", status=1)
    assert re.fullmatch(f"unfold-precice: error: .*{message}.*\n", logged)
    assert before == {path: path.stat().st_mtime_ns for path in Path().iterdir()}


def test_the_faces_of_a_thin_blade_keep_their_own_values(command):
    fluid, solid = blade(3000, "unstructured", thickness=0.02), blade(1200, thickness=0.02)
    faces = {"side": [np.sign(fluid.face[fluid.cells[0]].sum(axis=1))]}
    meshio.write(
        "cfd.vtu", meshio.Mesh(fluid.points, [("triangle", *fluid.cells)], cell_data=faces)
    )
    meshio.write("fem.vtu", meshio.Mesh(solid.points, [("quad", *solid.cells)]))
    command("map cfd.vtu fem.vtu --data side -o out.vtu")
    away = away_from_edges(fluid, solid)
    assert away.sum() > 500 and np.abs(values("out.vtu", "side") - solid.face)[away].max() < 0.5


def test_a_flux_on_faces_keeps_the_integral_over_whole_faces(command):
    command(f"{MAP} --data p_faces --constraint scaled-consistent -o out.vtu")
    quads = read_mesh("out.vtu").mesh.cells[0]
    assert 2 * values("out.vtu", "p_faces")[quads].mean() == pytest.approx(TOTAL, rel=1e-3)


def test_a_table_of_face_centres_with_area_vectors(command):
    centres = read_mesh("fluid.vtu").centres.points
    areas = np.tile([0, 0, 2 / len(centres)], (len(centres), 1))
    rows = np.column_stack([centres, pressure(centres), areas])
    for name, option in (("area", ""), ("A", "--area-vectors A")):
        np.savetxt("p.raw", rows, header=f"x y z p {name}_x {name}_y {name}_z")
        command(f"map p.raw solid.vtu --data p --pressure-to-forces {option} -o out.vtu")
        assert values("out.vtu", "force").sum(0) == pytest.approx([0, 0, TOTAL], abs=1e-9)


def test_the_wetted_side_can_be_stated(command):
    command(f"{MAP} --data p --pressure-to-forces --wetted back -o out.vtu")
    assert values("out.vtu", "force")[:, 2].sum() == pytest.approx(TOTAL)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("<VTKFile><Collection>", "cut short"),
        ("<VTKFile/>", "no files"),
        ('<C><DataSet file="a" part="0"/><DataSet file="b" part="1"/></C>', "several parts"),
    ],
)
def test_a_bad_list_of_steps(command, text, message):
    saved(Path("flow.pvd"), text)
    assert re.search(f"flow.pvd.*{message}", command("map flow.pvd solid.vtu --data p -o a.csv", 1))


def test_a_moving_mesh_keeps_its_mapping(command, builds):
    moved = meshio.read("fluid.vtu")
    moved.points[:, 2] += 5
    moved.write("later.vtu")
    assert "mesh moves" in command(f"{MAP} --series later.vtu --data p -o a.csv -q")
    assert len(builds) == 1 and Path("a_0000.csv").read_text() == Path("a_0001.csv").read_text()
