import json
from pathlib import Path

import numpy as np
import pytest

from tests.files.models import TOTAL, plate, saved


def figures(name="report.json"):
    return json.loads(Path(name).read_text())


def test_a_report_without_data(command):
    assert "report.html" in command("report fluid.vtu solid.vtu")
    assert (figures()["fluid"]["name"], figures()["fields"]) == ("fluid.vtu", [])


@pytest.mark.parametrize("name", ["p", "p_faces"])
def test_map_reports_the_balance_of_its_forces(command, name):
    command(f"map fluid.vtu solid.vtu --data {name} --pressure-to-forces -o a.vtu --report a.html")
    force, moment = figures("a.json")["fields"][0]["balances"]
    assert force["fluid"] == pytest.approx([0, 0, -TOTAL])
    assert max(force["difference"], moment["difference"]) < 1e-10


def test_report_shows_the_uncovered_nodes_that_map_refuses(command):
    np.savez("half.npz", points=plate(20, 20)[0] * [0.5, 1, 1], p=np.ones(400))
    command("map half.npz solid.vtu --data p -o a.vtu", status=1)
    assert "Do not rely" in command("report half.npz solid.vtu --data p")
    assert figures()["solid"]["uncovered"] > 20


def test_the_json_never_replaces_an_input(command):
    saved(Path("a.json"), "x,y,z\n0,0,0\n")
    assert "replace the input" in command("report a.json solid.vtu -o a.html", status=1)


def test_a_coarse_solid_misses_the_force_of_a_peak(command):
    points, quads = plate(81, 11)
    peak = np.exp(-(((points[:, 0] - 0.9) / 0.05) ** 2))
    np.savez("peak.npz", points=points, quads=quads, field_p=peak)
    assert "Do not rely" in command("report peak.npz solid.vtu --data p")
    assert figures()["fields"][0]["balances"][0]["fluid"][2] == pytest.approx(-0.05 * np.pi**0.5)
    assert "can be trusted" in command("report peak.npz solid.vtu --data p --pressure-to-forces")
