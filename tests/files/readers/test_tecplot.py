import pytest

from tests.files.models import read_text
from unfold_precice import InputError

ZONES = """\
TITLE = "two zones"
VARIABLES = "X"
"Y", "Z", "Static Pressure"
DATASETAUXDATA Common.Time="1"
ZONE T="upper, left", N=3, E=1, F=FEPOINT, ET=TRIANGLE
0 0 0 1.0000000001
1 0 0 2
0 1 0 3
1 2 3
# a comment
zone t="lower"
 I=3, J=2, DATAPACKING=BLOCK, VARLOCATION=([4]=CELLCENTERED)
0, 1, 2, 0, 1, 2
3*0 3*1
6*-1
7 8
ZONE T="again", NODES=3, ELEMENTS=1, ZONETYPE=FETRIANGLE, DATAPACKING=BLOCK
VARSHARELIST=([1-3]=1), CONNECTIVITYSHAREZONE=1
4 5 6
"""


@pytest.mark.parametrize(
    ("zone", "on", "values", "cells"),
    [
        ("upper, left", "nodes", [1.0000000001, 2, 3], [[0, 1, 2]]),
        ("lower", "faces", [7, 8], [[0, 1, 4, 3], [1, 2, 5, 4]]),
        ("again", "nodes", [4, 5, 6], [[0, 1, 2]]),
    ],
)
def test_each_zone(tmp_path, zone, on, values, cells):
    file = read_text(tmp_path / "a.dat", ZONES, zone)
    field = file.field("static pressure", prefer=on)
    assert (field.on, field.values.tolist()) == (on, values)
    assert file.mesh.cells[0].tolist() == cells


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ZONES[:-3], "zone 3 has 2 numbers"),
        (ZONES[:-6], "zone 3 has no values"),
        (ZONES[:60], "a ZONE"),
        (ZONES.replace("FETRIANGLE", "FEPOLYGON"), "POLYGON"),
        (ZONES.replace("1 2 3", "1 2 0"), "nodes that it does not have"),
        (ZONES.replace('"X"', '"R"'), "x and y"),
    ],
)
def test_what_is_wrong_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=f"a.dat.*{message}"):
        read_text(tmp_path / "a.dat", text)
