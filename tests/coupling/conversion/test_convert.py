import subprocess

import pytest

from tests.coupling.cases import INITIAL, REMESHING, SCHEMES, fsi
from tests.coupling.stars import star
from unfold_precice.cli import main
from unfold_precice.coupling.config import read_config


def contents(run):
    return {path.name: path.read_bytes() for path in run.folder.iterdir()}


def converting(run, *options):
    return main(["convert", str(run.config), *options])


@pytest.mark.parametrize("options", [[], ["--in-process"], ["--cells", "Fluid-Mesh"]])
@pytest.mark.parametrize(
    "text",
    [*map(fsi, SCHEMES), fsi(motion=INITIAL), fsi("parallel-implicit", root=REMESHING)],
    ids=[*SCHEMES, "initial", "remeshing"],
)
def test_result_passes_the_offline_check(case, text, options):
    run = case(text).convert(*options)
    subprocess.run(["precice-config-validate", run.config], check=True, cwd=run.folder)


def test_original_is_kept_and_a_second_convert_is_harmless(case, capsys):
    run = case(fsi()).convert("--fluid", "Fluid").edit("<interface", '<interface bounded="true"')
    before = contents(run)
    assert before["precice-config.original.xml"].decode() == fsi()
    assert converting(run) == converting(run, "--fluid", "Fluid") == 0
    assert "already converted" in capsys.readouterr().out
    assert converting(run, "--in-process") == converting(run, "--fluid", "Solid") == 1
    assert contents(run) == before


def test_second_convert_in_process(case):
    run = case(fsi()).convert("--in-process")
    before = contents(run)
    assert contents(run.convert().convert("--in-process")) == before


def test_earlier_originals_and_edited_settings_are_never_replaced(case, capsys):
    run = case(fsi()).convert()
    run.config.write_text(fsi(windows=9))
    kept = contents(run.convert())
    assert kept["precice-config.original.xml"].decode() == fsi()
    assert kept["precice-config.original-2.xml"].decode() == fsi(windows=9)
    run.edit("<interface", '<interface bounded="true"').config.write_text(fsi())
    before = contents(run)
    assert converting(run) == 1
    assert "may hold your settings" in capsys.readouterr().err
    assert contents(run) == before


def test_converted_case_without_its_settings(case, capsys):
    run = case(fsi()).convert()
    run.settings.unlink()
    assert converting(run) == 1
    assert "is missing" in capsys.readouterr().err


def test_linked_configuration_stays_linked(case):
    run = case(fsi())
    link = run.folder / "fluid" / "precice-config.xml"
    link.parent.mkdir()
    link.symlink_to(run.config)
    assert main(["convert", str(link)]) == 0
    assert link.is_symlink()
    assert read_config(run.settings).bridges


def test_dry_run_shows_the_difference(case, capsys):
    run = case(fsi())
    before = contents(run)
    assert contents(run.convert("--dry-run")) == before
    shown = capsys.readouterr().out
    assert '-    <receive-mesh name="Solid-Mesh" from="Solid" />' in shown
    assert '+  <participant name="Unfold-Fluid-Relay">' in shown


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_comments_and_layout_survive(case, newline):
    note = "<read-data\n\tname='Force'   mesh='Solid-Mesh'/> <!-- Kräfte > 0 -->"
    text = fsi().replace('<read-data name="Force" mesh="Solid-Mesh" />', note)
    run = case(text)
    run.config.write_bytes(
        text.replace("UTF-8", "ISO-8859-1").encode("latin-1").replace(b"\n", newline)
    )
    converted = run.convert().config.read_bytes()
    assert note.encode("latin-1").replace(b"\n", newline) in converted
    assert b"<!-- what is coupled -->" in converted
    assert converted.count(b"\n") == converted.count(newline)


def test_names_stay_text(case):
    text = fsi().replace("Fluid", "Luft &quot;Öl&quot; &lt;1&gt;").replace("Solid", "Blatt 2")
    converted, direct = case(text).convert().go(), case(text).go()
    assert converted.iterations("Blatt 2") == direct.iterations("Blatt 2")


@pytest.mark.parametrize(
    ("renamed", "options", "fluid", "reason"),
    [
        ({"Fluid": "B", "Solid": "A"}, [], "B", "it reads Displacement"),
        ({"Fluid": "Solid2", "Displacement": "u"}, [], "Solid2", "it writes Force"),
        ({"Fluid": "B", "Displacement": "u", "Force": "f"}, [], "B", "it writes the conservative"),
        ({"vector": "scalar", "Displacement": "T", "Force": "q"}, [], "Fluid", "by the solvers'"),
        ({}, ["--fluid", "Solid"], "Solid", "as stated"),
    ],
)
def test_which_side_is_the_fluid(case, capsys, renamed, options, fluid, reason):
    text = fsi(first="Solid")
    for old, new in renamed.items():
        text = text.replace(old, new)
    run = case(text).convert(*options)
    assert f"{fluid} is the fluid ({reason}" in capsys.readouterr().out
    assert read_config(run.settings).bridges[0].pairs[0].fluid == f"{fluid}-Mesh"


def test_absolute_measure_that_changes_mesh_is_pointed_out(case, capsys):
    case(fsi(first="Solid").replace("relative-convergence", "absolute-convergence")).convert()
    assert "Force is now measured on Fluid-Mesh" in capsys.readouterr().out


def test_a_flux_vector_is_not_taken_for_motion(case):
    run = case(fsi().replace("Displacement", "Heat-Flux")).convert()
    assert [flow.keywords for flow in read_config(run.settings).bridges[0].flows] == [
        {},
        {"rigid": False},
    ]


def action(kind, mesh, timing):
    opening = f'<action:{kind} mesh="{mesh}" timing="{timing}-mapping-post">'
    return f'{opening}<target-data name="Force" /></action:{kind}>'


def ring():
    text = star("serial-explicit")
    scheme = text[text.index("  <coupling-scheme") : text.index("</coupling-scheme")]
    second = scheme.replace("Stress-Left", "Extra").split('<exchange data="Displ')[0]
    extra = '<data:vector name="Extra" />'
    text = text.replace("<log", f"{extra}<log").replace(
        "</precice-", f"{second}</coupling-scheme:serial-explicit></precice-"
    )
    return text.replace(
        '<read-data name="Stress-Left"',
        '<read-data name="Extra" mesh="Left-Mesh" /><read-data name="Stress-Left"',
    )


REFUSED = {
    "for volume coupling": (fsi(mapping="linear-cell-interpolation"), []),
    "volume coupling. unfold": (fsi(load="scaled-consistent-volume"), []),
    "not a mapping between two meshes": (fsi(mapping="axial-geometric-multiscale"), []),
    "needs one of the constraints": (fsi(load="conservativ"), []),
    "direct access to Solid-Mesh": (
        fsi().replace('from="Solid" />', 'from="Solid" api-access="1" />'),
        [],
    ),
    "no write-data for it": (
        fsi().replace('<write-data name="Force" mesh="Fluid-Mesh" />', ""),
        [],
    ),
    "maps no data": (
        fsi(solid='<mapping:rbf direction="read" from="A" to="B" constraint="consistent" />'),
        [],
    ),
    "different dimensions": (fsi().replace('dimensions="3"', 'dimensions="2"', 1), []),
    "2 or 3 dimensions": (fsi(dimension=4), []),
    "as another mapping does": (
        fsi(implicit='<exchange data="Force" mesh="Solid-Mesh" from="Fluid" to="Solid" />'),
        [],
    ),
    "not exchanged on that mesh": (fsi().replace('"Solid-Mesh" limit', '"Fluid-Mesh" limit'), []),
    "watches a received mesh": (fsi(fluid='<watch-point name="W" mesh="Solid-Mesh" />'), []),
    "works on the received mesh": (fsi(fluid=action("python", "Solid-Mesh", "write")), []),
    "no effect on the coupling now": (
        fsi(fluid=action("divide-by-area", "Fluid-Mesh", "write")),
        [],
    ),
    "which a bridge with initial data": (
        fsi(fluid=action("divide-by-area", "Solid-Mesh", "write"), motion=INITIAL),
        [],
    ),
    "would map itself": (
        fsi(solid=action("divide-by-area", "Solid-Mesh", "read")),
        ["--in-process"],
    ),
    "needs substeps": (
        fsi("parallel-explicit", force=INITIAL, motion=INITIAL, data=' waveform-degree="0"'),
        [],
    ),
    "has initial data": (fsi(force=INITIAL), ["--in-process-for", "Fluid"]),
    "has remeshing": (fsi("parallel-implicit", root=REMESHING), ["--in-process-for", "Fluid"]),
    "neither maps": (star("multi"), ["--in-process-for", "Left"]),
    "bypasses Left": (
        star("multi")
        .replace(' control="yes"', "")
        .replace('"Left" /><p', '"Left" control="1" /><p'),
        [],
    ),
    "closes a ring": (ring(), []),
    "no <m2n>": (fsi().replace("m2n:", "n2m:"), []),
    "no coupling scheme": ("<precice-configuration />", []),
    "preCICE 2": ("<precice-configuration><solver-interface /></precice-configuration>", []),
    "no participant 'fluid'. It has: Fluid, Solid": (fsi(), ["--fluid", "fluid"]),
    "only one can be the fluid": (fsi(), ["--fluid", "Fluid", "--fluid", "Solid"]),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_refused_untouched_with_the_reason(case, capsys, reason):
    text, options = REFUSED[reason]
    run = case(text)
    before = contents(run)
    assert converting(run, *options) == 1
    assert reason in capsys.readouterr().err
    assert contents(run) == before
