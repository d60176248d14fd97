import meshio
import numpy as np
import pytest

from tests.files.models import SIZE, block, enclosed, read_text, saved
from unfold_precice import InputError
from unfold_precice.files import read_mesh

SHELL = """\
$ small, free, large and tabbed fields
GRID    11              0.      0.      0.
grid,12,,1.5+0,0.,0.
GRID*   13                              1.5D0           25.-1
*       -1.-2
GRID\t14\t\t0.\t2.5
GRID    99              50.     50.     50.
CQUAD4  7       3       11      12      13      14      30.     0.1
SET1    4       12      THRU    13
"""


@pytest.mark.parametrize("frame", ["{}", "SOL 101\nCEND\nBEGIN BULK\n{}ENDDATA\n"])
def test_every_field_format(tmp_path, frame):
    file = read_text(tmp_path / "a.dat", frame.format(SHELL))
    assert file.node_ids.tolist() == [11, 12, 13, 14]
    assert file.mesh.points.tolist() == [[0, 0, 0], [1.5, 0, 0], [1.5, 2.5, -0.01], [0, 2.5, 0]]
    assert read_mesh(file.path, ["set-4"]).node_ids.tolist() == [12, 13]
    assert read_mesh(file.path, ["property-3"]).mesh.cells[0].tolist() == [[0, 1, 2, 3]]


def test_nested_coordinate_systems_in_an_include(tmp_path):
    saved(
        tmp_path / "frames.blk",
        "CORD2R,1,,10.,0.,0.,10.,0.,1.,+\n+,10.,1.,0.\nCORD2C,2,1,0.,0.,0.,0.,0.,1.\n,1.,0.,0.\n"
        "CORD2S,3,,0.,0.,0.,0.,0.,1.\n,1.,0.,0.\n",
    )
    text = "INCLUDE 'frames.blk'\nGRID,1,1,1.,0.,0.\nGRID,2,2,2.,90.,3.\nGRID,3,3,2.,90.,90.\n"
    points = read_text(tmp_path / "a.bdf", text).mesh.points
    assert np.allclose(points, [[10, 1, 0], [8, 0, 3], [0, 2, 0]])


@pytest.mark.parametrize(("kind", "name"), [("C3D10", "tetra10"), ("C3D20", "hexahedron20")])
def test_quadratic_solids_as_meshio_writes_them(tmp_path, kind, name):
    points, cells = block(kind, (2, 2, 2))
    meshio.write(tmp_path / "a.bdf", meshio.Mesh(points, [(name, cells)]))
    path = saved(tmp_path / "a.bdf", (tmp_path / "a.bdf").read_text().replace("A_", "A "))
    file = read_mesh(path)
    assert enclosed(file) == pytest.approx(SIZE.prod())
    (faces,) = file.faces
    corners, middles = np.split(file.mesh.points[faces.nodes], 2, axis=1)
    assert np.allclose(middles, (corners + np.roll(corners, -1, 1)) / 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("BEGIN BULK\n" + SHELL, "no ENDDATA"),
        ("SOL 101\n", "no GRID"),
        (SHELL + "CTRIA3  8       3       11", "CTRIA3 card is cut short"),
        (SHELL + "CTRIA3,8,3,11,12,15\n", "GRID 15 is used but never"),
        (SHELL + "GRID,15,5,0.,0.,0.\n", "coordinate system 5"),
        (SHELL + "GRID*   15                              1.5", "cut short in GRID 15"),
        (SHELL + "=,*1\n", "replicates"),
        (SHELL + "BEGIN SUPER=1\n", "superelements"),
    ],
)
def test_what_is_wrong_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=f"a.bdf.*{message}"):
        read_text(tmp_path / "a.bdf", text)
