import meshio
import numpy as np
import pytest
import pyvista as pv

from tests.files.models import enclosed, plate, read_text, saved
from unfold_precice import InputError
from unfold_precice.files import read_mesh

GMSH = """\
$MeshFormat\n2.2 0 8\n$EndMeshFormat
$PhysicalNames\n2\n2 1 "wet wall"\n3 1 "body"\n$EndPhysicalNames
$Nodes\n4\n30 0 0 0\n10 1 0 0\n20 0 1 0\n5 0 0 1\n$EndNodes
$Elements\n2\n1 2 2 1 1 30 10 20\n2 4 2 1 1 30 10 20 5\n$EndElements
$NodeData\n1\n"p"\n1\n0.0\n3\n0\n1\n4\n5 0.5\n10 1\n20 2\n30 3\n$EndNodeData
"""
SU2 = """\
NDIME= 2\nNELEM= 2\n5 0 1 2 0\n5 0 2 3 1\nNPOIN= 4\n0 0 0\n1 0 1\n1 1 2\n0 1 3\nNMARK= 2
MARKER_TAG= airfoil\nMARKER_ELEMS= 1\n3 0 1\nMARKER_TAG= far\nMARKER_ELEMS= 2\n3 1 2\n3 2 3
"""


def test_gmsh_groups_numbers_and_data(tmp_path):
    file = read_text(tmp_path / "a.msh", GMSH, "wet wall")
    assert (file.node_ids.tolist(), file.field("p").values.tolist()) == ([30, 10, 20], [3, 1, 2])
    assert enclosed(read_mesh(file.path, ["body"])) == pytest.approx(1 / 6)


def test_su2_markers(tmp_path):
    assert read_text(tmp_path / "a.su2", SU2, "far").mesh.points.tolist() == [
        [1, 0],
        [1, 1],
        [0, 1],
    ]


def test_stl_solids(tmp_path):
    corners = "vertex 0 0 0\nvertex 1 0 0\nvertex 0 {} 0"
    facet = f"facet normal 0 0 1\nouter loop\n{corners}\nendloop\nendfacet"
    text = (
        f"solid a\n{facet.format(1)}\nendsolid\n\nSOLID b\n{facet.format(-1).upper()}\nENDSOLID\n\n"
    )
    assert len(read_text(tmp_path / "a.stl", text).mesh.points) == 4
    assert read_text(tmp_path / "a.stl", text, "b").mesh.points[:, 1].tolist() == [0, 0, -1]


def test_an_archive_prefers_its_quadratic_faces(tmp_path):
    points, _ = plate(2, 3)
    arrays = {"triangles": [[0, 1, 2]], "triangles6": [range(6)], "node_ids": np.arange(6) + 9}
    np.savez(tmp_path / "a.npz", points=points, field_p=np.arange(6), tip_nodes=[4, 5], **arrays)
    assert [cells.shape for cells in read_mesh(tmp_path / "a.npz").mesh.cells] == [(1, 6)]
    tip = read_mesh(tmp_path / "a.npz", ["tip"])
    assert (tip.node_ids.tolist(), tip.field("p").values.tolist()) == ([13, 14], [4, 5])


def save_ball(path, binary):
    ball = pv.Sphere(theta_resolution=7, phi_resolution=7)
    ball.clear_data()
    if path.suffix == ".npz":
        np.savez(path, points=ball.points, triangles=ball.regular_faces)
    elif path.suffix == ".msh":
        mesh = meshio.Mesh(ball.points.astype(float), [("triangle", ball.regular_faces)])
        meshio.write(path, mesh, "gmsh", binary=binary)
    else:
        (ball.cast_to_unstructured_grid() if path.suffix == ".vtu" else ball).save(
            path, binary=binary
        )
    return ball.volume


@pytest.mark.parametrize("binary", [True, False])
@pytest.mark.parametrize("suffix", ["vtk", "vtp", "vtu", "stl", "msh", "npz"])
def test_a_file_cut_anywhere_gives_one_message(tmp_path, capfd, suffix, binary):
    path = tmp_path / f"ball.{suffix}"
    volume = save_ball(path, binary)
    assert enclosed(read_mesh(path)) == pytest.approx(volume, rel=1e-5)
    content = path.read_bytes()
    capfd.readouterr()
    for share in np.linspace(0, 0.97, 15):
        path.write_bytes(content[: int(share * len(content))])
        with pytest.raises(InputError, match=f"^Cannot read .*{path.name}: [^\n]+$"):
            read_mesh(path)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.vtu", " \n", "empty"),
        ("a.pvd", "<VTKFile/>", "time series"),
        ("a.msh", '(0 "Fluent")', "neither a Gmsh"),
        ("a.msh", GMSH.replace("2.2", "4.0"), "format 4.0"),
        ("a.su2", SU2[:-6], "elements are missing"),
        ("a.su2", SU2[:70], "markers are missing"),
        ("a.su2", SU2 * 2, "several zones"),
        ("a.prof", "((a point 1)(x 1", "brackets"),
    ],
)
def test_what_is_wrong_is_named(tmp_path, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_text(tmp_path / name, text)


def test_a_missing_file_a_folder_and_a_wrong_dimension(tmp_path):
    solid = saved(tmp_path / "a.msh", GMSH)
    for path, message in (
        (tmp_path / "b.vtu", "No such"),
        (tmp_path, "directory"),
        (solid, "z varies"),
    ):
        with pytest.raises(InputError, match=message):
            read_mesh(path, dimension=2)
