import sys

import meshio
import numpy as np
import pytest
from matplotlib.image import imread

from benchmarks.study.cases import cylinder_case
from unfold_precice.cli import main
from unfold_precice.comparison.names import USUAL_METHODS

FLUID, SOLID, _ = cylinder_case(0.5)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    signed = FLUID.points[:, 2] - FLUID.points[:, 2].mean()
    fields = {"p": FLUID.pressure, r"$\bad{$": signed, "zero": 0 * signed}
    on_faces = {"q": [FLUID.pressure[FLUID.cells[0]].mean(axis=1)]}
    meshio.Mesh(FLUID.points, [("quad", *FLUID.cells)], fields, on_faces).write("fluid.vtu")
    meshio.Mesh(SOLID.points, [("quad", *SOLID.cells)]).write("solid.vtu")

    def compare(options):
        status = main(["compare", "fluid.vtu", "solid.vtu", *options.split()])
        return status, *capsys.readouterr()

    return compare


def rows(text):
    lines = [line.split("|")[1:-1] for line in text.splitlines() if line.startswith("|")]
    return {cells[0].strip(): [cell.strip() for cell in cells[1:]] for cells in lines[2:]}


def test_prints_a_row_for_each_method_and_plots(run):
    status, out, _ = run("--data p")
    errors = {name: float(cells[1]) for name, cells in rows(out).items()}
    assert status == 0 and tuple(errors) == USUAL_METHODS
    assert errors["atlas"] < errors["ltsa"] < errors["nearest-neighbour"]
    assert np.ptp(imread("comparison.png")) > 0.9


@pytest.mark.parametrize(("name", "near_zero"), [(r"$\bad{$", 20), ("zero", 260), ("q", 0)])
def test_counts_the_nodes_near_zero_of_any_field(run, tmp_path, name, near_zero):
    status, out, _ = run(f"--data {name} --methods projection ltsa -o errors.SVG")
    assert status == 0 and f"\n{near_zero} nodes are near zero" in out
    assert "<svg" in (tmp_path / "errors.SVG").read_text()


def test_the_papers_options_reach_the_method(run):
    options = "--fit-nodes 30 --neighbours 16 --cutting-plane 0 0 1.4 0 0 1"
    usual, chosen = (rows(run(f"--data p --methods ltsa {o}")[1])["ltsa"] for o in ("", options))
    assert (usual[4], chosen[4]) == ("1", "2")
    assert float(chosen[2]) > float(usual[2])


def test_a_folded_method_is_a_row_with_its_reason(run):
    status, out, _ = run("--data p --methods mds ltsa")
    assert status == 0 and rows(out)["mds"][1] == "refused"
    assert "mds: The unfolding 'mds' folds the surface" in out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--data pressure", "zero"),
        ("--data p -o fluid.vtu", ".png"),
        ("--data p -o nowhere/plot.png", "no folder"),
        ("--data p --methods mds", "No method"),
        ("--data p --fit-nodes 3", "from 6 to 64"),
    ],
)
def test_bad_input_is_one_message(run, options, message):
    status, _, err = run(options)
    assert status == 1 and message in err.splitlines()[-1]


def test_without_matplotlib_there_is_still_the_table(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    status, out, err = run("--data p --methods ltsa")
    assert status == 0 and "ltsa" in rows(out) and "[paper]" in err
    assert run("--data p -o plot.png")[0] == 1
