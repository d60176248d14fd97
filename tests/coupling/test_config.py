from dataclasses import fields
from pathlib import Path

import pytest

from tests.coupling.cases import fsi
from unfold_precice import InputError, Transform
from unfold_precice.cli import main
from unfold_precice.coupling.config import read_config
from unfold_precice.settings import Settings

EXAMPLES = Path(__file__).parents[2] / "config"


def test_annotated_example_carries_every_setting():
    config = read_config(EXAMPLES / "bridge.xml")
    (pair,) = config.bridges[0].pairs
    assert pair.settings.keys() == {field.name for field in fields(Settings)}
    assert pair.settings["transform"] == Transform(0.001, (0, 0, 90), (0, 0, 0.5))
    assert pair.settings["cutting_plane"] == (0, 0, 0, 0, 1, 0)
    assert pair.settings["bounded"] is False
    assert [flow.keywords for flow in pair.flows] == [{"face": "net"}, {"rigid": True}]
    assert pair.cache == EXAMPLES / "mapping.npz"
    assert config.meshes["Solid-Mesh"].sets == ("WETTED",)
    assert (config.threads, config.wait, config.log_balances) == (2, 600, True)


def test_in_process_example():
    config = read_config(EXAMPLES / "in-process.xml")
    assert config.in_process.solvers == ("Fluid", "Solid")
    assert config.meshes["Solid-Mesh"].cells


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<bridge", "<brigde /><bridge", "line 3: .*brigde"),
        ("<interface", '<interface bonded="true"', "line 4: .*bonded"),
        ("<interface", '<interface unfolding="tlsa"', "line 4: Unknown unfolding 'tlsa'.*ltsa"),
        ("<interface", '<interface neighbours="2"', "line 4: .*from 4 to 64"),
        ('"conservative"', '"conservativ"', "line 5: .*'conservativ' is not"),
        ('to="fluid"', 'to="fluid" face="back"', "line 6: .*face"),
        ("<data", '<transform scale="0,001" /><data', "line 5: .*0,001"),
        ("<data", "<transform /><transform /><data", "line 5: <transform> stands twice"),
        ("<bridge", '<run wait="NaN" /><bridge', "line 3: .*wait"),
        ("<bridge", '<mesh name="M" region="0 1 2" /><bridge', "line 3: .*four or six"),
        ("<bridge", '<mesh name="M"><set name="A" /></mesh><bridge', "line 3: .*no file"),
        ('version="1"', 'version="2"', "line 2: .*version '2'"),
        ("</bridge>", "", "line 9: not valid XML"),
        ("UTF-8", "Klingon", "line 1: .*Save it as UTF-8"),
        ("<unfold-c", '<!DOCTYPE a [<!ENTITY e SYSTEM "secret">]><unfold-c', "line 2: a DOCTYPE"),
        ("<bridge", "<a>" * 30 + "<bridge", "nested over 20 deep"),
        ("<bridge", " " * 4_000_000 + "<bridge", "too large"),
        ("<bridge", "\0<bridge", "not UTF-8"),
    ],
    ids=lambda text: text[:24],
)
def test_faults_are_named_with_their_line(case, old, new, message):
    with pytest.raises(InputError, match=message):
        read_config(case(fsi()).convert().edit(old, new).settings)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("settings", '"Fluid-Mesh"', '"Fluid-mesh"', "no mesh 'Fluid-mesh'. It has: Fluid-Mesh"),
        ("settings", "Fluid-Relay", "Relay", "no participant 'Unfold-Relay'"),
        ("settings", '"Force"', '"Forces"', "carries Force, but"),
        ("settings", 'to="solid"', 'to="fluid"', "does not exchange it that way"),
        (
            "settings",
            "<data",
            '<data name="Force" to="solid" constraint="consistent" /><data',
            "twice",
        ),
        ("settings", "<bridge", '<mesh name="Fluid-Mesh" region="0 1 0 1" /><bridge', "an axis"),
        (
            "settings",
            "<bridge",
            '<mesh name="Fluid-Mesh" cells="1" /><bridge',
            "--cells Fluid-Mesh",
        ),
        ("settings", "<interface", '<interface cache="precice-config.xml"', "would replace"),
        ("settings", "<interface", '<interface report="no/report.html"', "there is no folder"),
        ("settings", "precice-config.xml", "gone.xml", "gone.xml: No such file"),
        ("config", 'name="Force"', 'name="Force" waveform-degree="2"', "another kind of bridge"),
        ("config", "<exchange", '<exchange substeps="0"', "two exchanges of Force"),
        ("config", 'windows value="4"', 'windows value="9"', "other time settings"),
    ],
)
def test_run_refuses_files_that_disagree(case, capsys, file, old, new, message):
    run = case(fsi()).convert()
    run.edit(old, new, getattr(run, file))
    assert main(["run", str(run.settings)]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("convert", "file", "options", "message"),
    [
        ([], "config", [], "needs a <unfold-configuration> file"),
        ([], "settings", ["--wait", "0"], "positive number"),
        ([], "settings", ["--threads", "0"], "thread count"),
        ([], "settings", ["--bridge", "B"], "Choose one of: Unfold-Fluid-Relay"),
        (["--in-process"], "settings", [], "needs only its solvers"),
    ],
)
def test_run_refuses_wrong_arguments(case, capsys, convert, file, options, message):
    assert main(["run", str(getattr(case(fsi()).convert(*convert), file)), *options]) == 1
    assert message in capsys.readouterr().err
