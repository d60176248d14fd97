"""Exported loads, in real CalculiX where it can read them."""

import re
import subprocess
from pathlib import Path

import meshio
import numpy as np
import pytest

from benchmarks.geometry import blade
from benchmarks.geometry.structures import wingbox
from tests.files.models import SIZE, TOTAL, VOLUMES, block, deck, plate, pressure, saved
from unfold_precice.files import read_mesh

MATERIAL = "*MATERIAL, NAME=M\n*ELASTIC\n2e11, 0.3\n*EXPANSION, ZERO=0\n1e-5\n"
SOLID = "*SOLID SECTION, ELSET=EALL, MATERIAL=M\n"
SHELL = "*SHELL SECTION, ELSET=EALL, MATERIAL=M\n0.05\n"
STEP = """\
*BOUNDARY\nROOT, 1, 3
*INITIAL CONDITIONS, TYPE=TEMPERATURE\nNALL, 0
*STEP\n*STATIC\n*INCLUDE, INPUT=loads.inp
*NODE PRINT, NSET={}\n{}
*END STEP
"""


def model(mesh, section=SOLID, printed=("ROOT, TOTALS=ONLY", "RF")):
    saved(Path("model.inp"), mesh + MATERIAL + section + STEP.format(*printed))


def solve():
    """The last three numbers of each row that CalculiX prints."""
    done = subprocess.run(["ccx", "model"], capture_output=True, text=True, timeout=100)
    assert done.returncode == 0 and "*ERROR" not in done.stdout, done.stdout
    rows = re.findall(r"(\S+E\S+) +(\S+E\S+) +(\S+E\S+)", Path("model.dat").read_text())
    return np.array(rows, float)


def held_from_below(points, cells, kind):
    """CalculiX leaves the loads on held nodes out of the reactions, so none are loaded."""
    file = read_mesh(saved(Path("whole.inp"), deck(points, cells, kind)))
    held = file.node_ids[file.mesh.points[:, 2] == 0]
    text = deck(points, cells, kind).replace("NSET=ROOT", "NSET=END")
    return text + "*NSET, NSET=ROOT\n" + "".join(f"{node}\n" for node in held)


@pytest.mark.parametrize("kind", VOLUMES)
@pytest.mark.parametrize("load", ["forces", "pressure"])
def test_the_reactions_equal_the_fluids_force(command, kind, load):
    model(held_from_below(*block(kind), kind))
    for _ in range(2):  # the deck includes the loads, before and after they exist
        command(f"map fluid.vtu model.inp --solid-set TOP --data p --load {load} -o loads.inp")
    assert solve()[0] == pytest.approx([0, 0, TOTAL], abs=1e-6 * TOTAL)


@pytest.mark.parametrize("kind", VOLUMES)
def test_each_face_number_is_calculixs(command, kind):
    """One pressure all round shrinks a body evenly, and only if each face has it once."""
    points, cells = block(kind, (3, 3, 3))
    mesh = deck(points, cells, kind).replace("NSET=ROOT", "NSET=END")
    file = read_mesh(saved(Path("whole.inp"), mesh))
    np.savez("skin.npz", points=file.mesh.points, p=np.full(len(file.nodes), 2e8))
    corners = [file.node_ids[(file.mesh.points == SIZE * at).all(1)][0] for at in np.eye(3, k=-1)]
    supports = "*NSET, NSET=ROOT\n{}\n*BOUNDARY\n{}, 2, 3\n{}, 3, 3\n".format(*corners)
    model(mesh + supports, printed=("NALL", "U"))
    command("map skin.npz model.inp --data p --load pressure -o loads.inp")
    shrinking = np.sort(-2e8 * (1 - 2 * 0.3) / 2e11 * points, axis=0)
    assert np.allclose(np.sort(solve(), axis=0), shrinking, rtol=1e-5, atol=1e-10)


def test_shells_are_pushed_away_from_the_fluid_whichever_way_they_face(command):
    points, quads = plate(9, 6)
    tips = []
    for load, cells in (("forces", quads), ("pressure", quads), ("pressure", quads[:, ::-1])):
        model(deck(points, cells, "S4") + "*BOUNDARY\nROOT, 4, 6\n", SHELL, ("NALL", "U"))
        command(f"map fluid.vtu model.inp --data p --load {load} -o loads.inp")
        tips.append(solve()[:, 2].min())
    assert tips[0] < 0 and tips == pytest.approx([tips[0]] * 3, rel=0.01)


@pytest.mark.parametrize("axes", ["TYPE=R\n1,2,3,0,1,-1", "TYPE=C\n0,-1,0,1,-1,0.2"])
def test_forces_follow_a_nodes_own_axes(command, axes):
    model(held_from_below(*block("C3D8"), "C3D8") + f"*TRANSFORM, NSET=TOP, {axes}\n")
    command("map fluid.vtu model.inp --solid-set TOP --data force -o loads.inp")
    total = read_mesh("fluid.vtu").field("force").values.sum(axis=0)
    assert solve()[0] == pytest.approx(-total, rel=1e-6)


def test_temperatures(command):
    model(held_from_below(*block("C3D8"), "C3D8"), printed=("TOP", "NT"))
    command("map fluid.vtu model.inp --solid-set TOP --data T -o loads.inp")
    solve()
    printed = dict(re.findall(r"(?m)^ +(\d+) +(\S+)$", Path("model.dat").read_text()))
    top = read_mesh("model.inp", ["TOP"])
    found = [float(printed[node]) for node in top.node_labels.text()]
    assert found == pytest.approx(300 + top.mesh.points[:, 0])


def test_a_model_in_millimetres_gets_the_same_force_from_pressures(command):
    points, cells = block("C3D8")
    text = held_from_below(points, cells, "C3D8")
    model(re.sub(r"e([-+]\d\d)", lambda power: f"e{int(power[1]) + 3}", text))
    line = "map fluid.vtu model.inp --solid-set TOP --data p --load pressure --scale 0.001"
    command(f"{line} -o loads.inp")
    assert solve()[0, 2] == pytest.approx(TOTAL)


def large_cards(name):
    lines = [line.ljust(72) for line in Path("loads.bdf").read_text().splitlines()]
    assert {len(line) for line in lines} == {72}
    pairs = zip(lines, lines[1:], strict=False)
    joined = [first[8:] + second[8:] for first, second in pairs if first.startswith(f"{name}*")]
    return np.array(
        [[card[i : i + 16].strip() or 0 for i in range(0, 128, 16)] for card in joined], float
    )


def test_nastran_forces_and_temperatures(command):
    command("map fluid.vtu solid.vtu --data p T -o loads.bdf --load-set 7")
    forces, temperatures = large_cards("FORCE"), large_cards("TEMP")
    assert np.unique(forces[:, [0, 2, 3]], axis=0).tolist() == [[7, 0, 1]]
    assert forces[:, 4:7].sum(axis=0) == pytest.approx([0, 0, -TOTAL], abs=1e-6)
    points = read_mesh("solid.vtu").mesh.points[temperatures[:, 1].astype(int) - 1]
    assert np.allclose(temperatures[:, 2], 300 + points[:, 0])


@pytest.mark.parametrize(
    ("kind", "name"), [("C3D4", "tetra"), ("C3D6", "wedge"), ("C3D8", "hexahedron")]
)
def test_pload4_picks_the_face(command, kind, name):
    points, cells = block(kind)
    top = np.flatnonzero(points[:, 2] == SIZE[2]) + 1
    meshio.write("model.bdf", meshio.Mesh(points, [(name, cells)]))
    text = Path("model.bdf").read_text()
    listing = "SET1,1\n" + "".join(f",{node}\n" for node in top) + "INCLUDE 'loads.bdf'\n"
    saved(Path("model.bdf"), text.replace("ENDDATA", listing + "ENDDATA"))
    command("map fluid.vtu model.bdf --solid-set set-1 --data p --load pressure -o loads.bdf")
    for card in large_cards("PLOAD4"):
        own, (first, second) = cells[int(card[1]) - 1], card[6:].astype(int) - 1
        face = own[points[own, 2] == SIZE[2]]
        assert first in face and card[2] == pytest.approx(pressure(points[face]).mean())
        if name == "hexahedron":
            assert second in face and (points[first, :2] != points[second, :2]).all()
        else:
            assert {second} == (set(own) - set(face) if name == "tetra" else {-1})


@pytest.mark.parametrize(
    ("solid", "options", "message"),
    [
        ("model.inp", "--data p --load pressure -o loads.bdf", "element numbers"),
        ("model.inp", "--data force -o loads.inp", "spherical"),
        ("model.inp", "--data T -o steel.inp", "replace the input"),
        ("table.csv", "--data T -o loads.inp", "below 1"),
    ],
)
def test_decks_that_would_be_wrong_are_refused(command, solid, options, message):
    points, quads = plate(9, 6)
    saved(Path("steel.inp"), MATERIAL)
    more = "*INCLUDE, INPUT=steel.inp\n*TRANSFORM, NSET=TOP, TYPE=S\n0,0,0,0,0,1\n"
    saved(Path("model.inp"), deck(points, quads, "S4") + more)
    np.savetxt("table.csv", np.column_stack([range(54), points]), header="PointID x y z")
    assert message in command(f"map fluid.vtu {solid} {options}", status=1)


@pytest.mark.parametrize("gap", [0, 0.01])
@pytest.mark.parametrize("name", ["p", "p_faces"])
def test_a_shell_wetted_on_both_faces(command, gap, name):
    (top, quads), (bottom, _) = plate(23, 12, SIZE[2] + gap), plate(23, 12, SIZE[2] - gap)
    cells = [("quad", np.vstack([quads, len(top) + quads[:, ::-1]]))]
    data = {"p": np.repeat([1e5 + 3, 1e5], len(top)), "T": np.repeat([300.0, 310.0], len(top))}
    on_faces = {"p_faces": [np.repeat([1e5 + 3, 1e5], len(quads))]}
    meshio.write("both.vtu", meshio.Mesh(np.vstack([top, bottom]), cells, data, on_faces))
    saved(Path("model.inp"), deck(*plate(9, 6), "S4"))
    line = f"map both.vtu model.inp --data {name} T --load pressure temperature"
    command(f"{line} -o loads.inp -o out.csv --report a.html")
    pressures = np.array(re.findall(r", P, (\S+)", Path("loads.inp").read_text()), float)
    assert pressures == pytest.approx([-3] * 40, rel=0.01)
    assert np.allclose(read_mesh("out.csv").field("T").values, 305)
    command(f"map both.vtu model.inp --data {name} --face back -o out.csv")
    assert np.allclose(read_mesh("out.csv").field(name).values, 1e5, rtol=1e-9)


def test_pressures_that_miss_the_fluids_force_are_warned_of(command):
    """A wingbox lacks the area of the nose and the tail."""
    wing, box = blade(2000), wingbox()
    meshio.write(
        "wing.vtu", meshio.Mesh(wing.points, [("quad", *wing.cells)], {"p": wing.pressure})
    )
    saved(Path("box.inp"), deck(box.points, *box.cells, "S4"))
    on_skin = "map wing.vtu box.inp --data p --load pressure --uncovered zero -o a.inp -q"
    assert "--load forces" in command(on_skin)
