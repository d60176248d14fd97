import numpy as np
import openpyxl
import pytest

from tests.files.models import read_text
from unfold_precice import InputError
from unfold_precice.files import read_mesh

ROWS = [[0.5, -0.25, 1.5, 1200.5], [1.5, 0.75, 2.5, -3.25], [2.5, 1.25, 0.5, 4.5]]


def body(separator=",", before="", after=""):
    return "".join(before + separator.join(map(str, row)) + after + "\n" for row in ROWS)


@pytest.mark.parametrize(
    "text",
    [
        "x,y,z,p\n" + body(),
        "\ufeffX, Y, Z, P\r\n" + body(", ", after="\r").rstrip(),
        "Run 7, flaps down\n\nx,y,z,p,,\n" + body(after=",,") + ",,,,,\n" * 50,
        "x;y;z;p\n" + body(";").replace(".", ","),
        "x,y,z,p\n" + body('","', '"', '"').replace(".", ","),
        "x\ty\tz\tp\nm\tm\tm\tPa\n" + body("\t"),
        "x y z of the wing\nx,y,z,p\n" + body(),
        "# face_x face_y face_z p\n" + body(" "),
        "zone,x,y,z,p\n" + body(before="wing,"),
        '"Points:0","Points:1","Points:2","p"\n' + body(),
        "X (m)  Y (m)  Z (m)  p (Pa)\n" + body("  "),
        "# p  FACE_DATA 3\n#  x  y  z  p\n" + body(" "),
        "  x-coordinate,  y-coordinate,  z-coordinate,  p\n" + body(",  "),
        "[Name]\nwall\n\n[Spatial Fields]\nx, y, z\n\n[Data]\n"
        "X [ m ], Y [ m ], Z [ m ], p [ Pa ]\n" + body() + ",,,\n#-- End of profile--,,,\n",
    ],
)
def test_tables_as_tools_and_people_save_them(tmp_path, text):
    file = read_text(tmp_path / "export", text)
    assert np.column_stack([file.mesh.points, file.field("p").values]).tolist() == ROWS


def test_a_workbook(tmp_path):
    workbook = openpyxl.Workbook()
    for row in [["Pressures"], [], list("xyzp"), *ROWS]:
        workbook.active.append(row)
    workbook.save(tmp_path / "a.xlsx")
    assert read_mesh(tmp_path / "a.xlsx").field("p").values.tolist() == [r[3] for r in ROWS]


def test_fluents_profiles_are_sets(tmp_path):
    text = "((hub point 1)\n(x 0)(y 0)(z 0)(p 1))\n((tip point 2)\n(x\n1\n2)(y 1 2)(z 1 2)(p 5 6))"
    assert read_text(tmp_path / "a.prof", text, "tip").field("p").values.tolist() == [5, 6]


@pytest.mark.parametrize("names", ["U_x,U_y", "U:0,U:1", "Ux,Uy", "x-U,y-U", "U u [m/s],U v [m/s]"])
def test_components_make_a_vector(tmp_path, names):
    file = read_text(tmp_path / "a.csv", f"nodenumber,x,y,{names}\n8,0,0,1,2\n5,1,0,3,4\n")
    assert file.field("U").values.tolist() == [[1, 2], [3, 4]]
    assert (file.mesh.dimension, file.node_ids.tolist()) == (2, [8, 5])


def test_cfx_faces(tmp_path):
    text = "[Name]\nwall\n[Data]\nX,Y,Z,p\n" + body() + "\n[Faces]\n0, 2, 1\n"
    assert read_text(tmp_path / "a.csv", text, "wall").mesh.cells[0].tolist() == [[0, 2, 1]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (body(), "needs a header"),
        ("x,y,z,p\n", "no rows"),
        ("x,y,z,p\n" + body() + "1,2", "line 5 has 2 values"),
        ("x,y,z,p\n" + body() + "#DIV/0!,2,3,4\n", "line 5 has '#DIV/0!' for 'x'"),
        ("x,y,z,p\n" + body() + "1,2,3,\n", "line 5 has '' for 'p'"),
        ("x,y,z,p\n" + body() + "1,2,3,nan\n", "NaN"),
        ('x,y,p\n1,2,"1,200"\n', "no mark for thousands"),
        ("x,y,p,p\n1,2,3,4\n", "two different columns"),
        ("x [m],y [mm],p\n1,2,3\n", "different units"),
        ("# p POINT_DATA 9\n# x y z p\n" + body(" "), "states 9 rows"),
        ("x,y,p\n" + "1,2,1.250e+05\n" * 60 + "1,2,1.25", "cut short in its last number"),
        ("x\0,\0y\0", "UTF-16"),
        ("x,y,a,b\n1,2,3,4\n", "no field 'p'. It has: 'a', 'b'"),
    ],
)
def test_what_is_wrong_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message) as raised:
        read_text(tmp_path / "a.csv", text).field("p")
    assert "a.csv" in str(raised.value)
