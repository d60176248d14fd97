import numpy as np
import pytest

from tests.files.models import block, deck, enclosed, numbers, read_text, saved
from unfold_precice import InputError
from unfold_precice.files import read_pair

NODES = "*Node\n1, 0., 0., 0.\n2, 1., 0., 0.\n3, 0., 1., 0.\n9, 0., 0., 1.\n"
TET = NODES + "*Element, type=C3D4, elset=Body\n5, 1, 2, 3, 9\n"


def test_a_node_set_keeps_the_solvers_numbers_in_the_files_order(tmp_path):
    points, cells = block("C3D20")
    file = read_text(tmp_path / "all.msh", deck(points, cells, "C3D20"), "top")
    top = points[:, 2] == points[:, 2].max()
    assert file.node_ids.tolist() == numbers(len(points))[top].tolist()
    assert np.allclose(file.mesh.points, points[top])
    assert [cells.shape for cells in file.mesh.cells] == [(24, 8)]


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("*Surface, name=W\nbody, S2\n", [1, 2, 9]),
        ("*SURFACE, NAME=W, TYPE=ELEMENT\n5, S1\n", [1, 2, 3]),
        ("*Surface, type=node, name=W\n2\n3, 1.\n", [2, 3]),
        ("*Nset, nset=W, generate\n1, 9, 2\n", [1, 3, 9]),
        ("*NSET,NSET=A\n1,\n** note\n2\n*NSET,\n NSET=W\na, 9\n*nset, nset=w\n3\n", [1, 2, 3, 9]),
        ("*Nset, nset=W, elset=BODY\n", [1, 2, 3, 9]),
        ("*Node, nset=W, system=C\n20, 1., 90.\n*Element, type=MASS\n6, 20\n", [20]),
    ],
)
def test_sets_and_surfaces(tmp_path, text, ids):
    assert read_text(tmp_path / "a.inp", TET + text, "W").node_ids.tolist() == ids


def test_instances_are_placed_and_named(tmp_path):
    text = (
        f"*Part, name=Tet\n{TET}*End Part\n*Assembly, name=All\n"
        "*Instance, name=A, part=Tet\n*End Instance\n"
        "*Instance, name=B, part=tet\n5., 0., 0.\n5., 0., 0., 5., 0., 1., 90.\n*End Instance\n"
        "*Elset, elset=E, instance=B\n5,\n*Surface, type=ELEMENT, name=Wet\nE, S1\n*End Assembly\n"
    )
    file = read_text(tmp_path / "a.inp", text, "Wet")
    assert file.node_labels.text() == ["B.1", "B.2", "B.3"]
    assert np.allclose(file.mesh.points, [[5, 0, 0], [5, 1, 0], [4, 0, 0]])
    assert enclosed(read_text(tmp_path / "a.inp", text)) == pytest.approx(1 / 3)


def test_includes_are_inputs_but_loads_to_come_are_not(tmp_path):
    nodes = saved(tmp_path / "nodes.txt", NODES.removeprefix("*Node\n"))
    cells = saved(tmp_path / "cells.inp", TET.removeprefix(NODES))
    text = "*NODE, INPUT=nodes.txt\n*Include, input=cells.inp\n*STEP\n*INCLUDE, INPUT=loads.inp\n"
    file = read_text(tmp_path / "a.inp", text)
    assert file.files == [tmp_path / "a.inp", nodes, cells]
    assert enclosed(file) == pytest.approx(1 / 6)


def test_plane_elements_give_a_curve_and_make_the_pair_2d(tmp_path):
    solid = saved(tmp_path / "a.inp", NODES[:-14] + "*ELEMENT, TYPE=CPE3\n1, 1, 3, 2\n")
    fluid = saved(tmp_path / "a.csv", "x,y,z,U_x,U_y,U_z\n0,0,5,1,2,0\n1,0,5,3,4,0\n")
    fluid, solid = read_pair(fluid, solid)
    assert enclosed(solid) == pytest.approx(0.5)
    assert fluid.field("U").values.shape == fluid.mesh.points.shape == (2, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("*HEADING\n", r"no \*NODE"),
        (TET[:-4], "not every C3D4 element has 4 nodes"),
        (NODES[:-5], "cut short at node 9"),
        (TET.replace("3, 9", "3, 8"), "node 8 is used but never defined"),
        (TET + NODES, "node 1 is defined twice"),
        (TET + "*NGEN\n1, 9\n", "NGEN"),
        (TET.replace("C3D4", "C3D27"), "C3D27"),
        (TET + "*NSET, NSET=A\nB\n", "set B is used before"),
        (TET + "*INCLUDE, INPUT=gone.inp\n", "No such file.*gone.inp"),
        (TET + "*INCLUDE, INPUT=a.inp\n", "includes itself"),
        ("*Part, name=A\n" + TET, "inside a part"),
        (TET, "no set or patch 'wet'. It has: 'Body'"),
        (TET + "*ELSET, ELSET=WET\n", "nothing in 'wet'"),
    ],
)
def test_what_is_wrong_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=f"a.inp.*{message}"):
        read_text(tmp_path / "a.inp", text, "wet")
