import json

import numpy as np
import pytest

from tests.files.models import plate, pressure
from unfold_precice import InputError, Interface, Mesh, Transform
from unfold_precice.report import Sample, write_report
from unfold_precice.report.thinning import thinned

FLUID, SOLID = Mesh(*plate(41, 21)), Mesh(*plate(30, 17))


def test_a_sound_mapping_is_trusted_and_the_json_has_its_figures(tmp_path):
    sample = Sample("p", pressure(FLUID.points))
    figures = write_report(tmp_path / "a.html", Interface(FLUID, SOLID), [sample])
    assert json.loads((tmp_path / "a.json").read_text()) == figures
    assert (figures["verdict"]["level"], figures["solid"]["nodes"]) == ("good", 510)
    (field,) = figures["fields"]
    assert field["round_trip"]["largest"] < 1e-8
    assert field["balances"][0]["solid"] == pytest.approx([240], rel=0.01)


def test_the_round_trip_is_the_papers_and_noise_is_not_trusted(tmp_path):
    interface = Interface(FLUID, Mesh(*plate(9, 6)))
    noise = np.random.default_rng(0).choice([1.0, 3.0], len(FLUID.points))
    errors = np.abs(noise - interface.to_fluid(interface.to_solid(noise))) / 2
    figures = write_report(tmp_path / "a.html", interface, [Sample("noise", noise)])
    trip = figures["fields"][0]["round_trip"]
    assert [trip["largest"], trip["largest_relative"]] == pytest.approx(
        [errors.max(), (errors / noise).max()]
    )
    assert figures["verdict"]["level"] == "bad" and "noise" in figures["verdict"]["findings"][0]


def test_forces_balance_across_frames(tmp_path):
    transform = Transform(0.001, (0, 0, 90))
    solid = Mesh(1000 * SOLID.points @ transform.turn(3), SOLID.cells)
    forces = np.random.default_rng(0).normal(size=FLUID.points.shape)
    sample = Sample("f", forces, constraint="conservative")
    figures = write_report(
        tmp_path / "a.html", Interface(FLUID, solid, transform=transform), [sample]
    )
    balances = figures["fields"][0]["balances"]
    assert {b["quantity"] for b in balances if b["difference"] < 1e-10} == {"Force", "Moment"}
    assert figures["verdict"]["level"] == "good"


def test_uncovered_nodes_are_counted_and_located(tmp_path):
    half = Mesh(FLUID.points * [0.5, 1, 1], FLUID.cells)
    figures = write_report(tmp_path / "a.html", Interface(half, SOLID, uncovered="nearest"))
    assert figures["verdict"]["level"] == "bad"
    assert "does not reach" in figures["verdict"]["findings"][0]
    assert 1 < figures["solid"]["uncovered_box"][0][0] < 1.4


def test_the_page_cannot_be_its_own_json(tmp_path):
    with pytest.raises(InputError, match="html"):
        write_report(tmp_path / "a.json", Interface(FLUID, SOLID))


def test_thinning_a_million_nodes_hides_no_bad_one():
    mesh = Mesh(*plate(1400, 720))
    thin = thinned(mesh)
    assert 10_000 < len(thin.nodes) <= 50_000 and len(thin.triangles) < 3 * len(thin.nodes)
    flagged = thin.worst(np.arange(len(mesh.points)) == 123_457) == 1
    assert np.abs(mesh.points[thin.nodes[flagged]] - mesh.points[123_457]).max() < 0.02
