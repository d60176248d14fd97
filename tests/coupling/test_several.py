"""Several meshes, interfaces and solvers."""

import re

import pytest

from tests.coupling.cases import assert_same_run, assert_same_values, fsi
from tests.coupling.stars import star


@pytest.mark.parametrize(
    ("kind", "initial"), [("multi", False), ("serial-explicit", False), ("parallel-explicit", True)]
)
def test_three_solvers(compare, kind, initial):
    steps = {"Left": {"shares": [1, 1]}, "Right": {"shares": [1, 1, 1]}}
    assert_same_run(*compare(star(kind, initial=initial), **steps))


def test_multi_scheme_with_initial_data(compare):
    assert_same_values(*compare(star("multi", initial=True)))


@pytest.mark.parametrize("kind", ["multi", "parallel-explicit"])
def test_three_solvers_in_process(case, kind):
    wrapped = case(star(kind)).convert("--in-process").go(both={"wrapped": True})
    assert_same_run(wrapped, case(star(kind)).go())


def test_one_way_coupling(compare):
    text = star("serial-explicit", solids=["Left"])
    for unused in (
        '<exchange data="Displacement',
        '<read-data name="Displ',
        '<receive-mesh name="Left-Mesh"',
    ):
        text = "\n".join(line for line in text.split("\n") if unused not in line)
    text = "\n".join(line for line in text.split("\n") if 'to="Left-Nodes"' not in line)
    assert_same_run(*compare(text))


def test_one_data_read_on_two_meshes(compare):
    text = fsi().replace(
        '<participant name="Fluid">',
        """<mesh name="Probe" dimensions="3"><use-data name="Displacement" /></mesh>
  <participant name="Fluid">
    <provide-mesh name="Probe" /><read-data name="Displacement" mesh="Probe" />
    <mapping:nearest-neighbor direction="read" from="Solid-Mesh" to="Probe"
      constraint="consistent" />""",
    )
    assert_same_run(*compare(text))


def test_under_mpi_each_bridge_is_started_by_name(case):
    run = case(star("serial-explicit")).convert()
    run.start_mapper(ranks=2)
    assert run.status("mapper") != 0
    assert "--bridge Unfold-Fluid-Left-Relay" in run.log()


def test_curved_waveforms_on_unequal_steps_are_stopped(case):
    text = star("multi").replace(
        '<data:vector name="Displ', '<data:vector waveform-degree="2" name="Displ'
    )
    with pytest.raises(AssertionError, match="takes other steps than the rest"):
        case(text).convert().go(Left={"shares": [1, 1]}, Right={"shares": [1, 1, 1]})


def test_one_mesh_in_two_bridges(compare):
    text = star("serial-explicit", initial=True)
    for own in ("Centres", "Nodes"):
        text = text.replace(f'<provide-mesh name="Right-{own}" />', "")
        used = re.search(f'<mesh name="Right-{own}" dimensions="2">(.*)</mesh>', text)
        text = text.replace(used[0], "").replace(f"Right-{own}", f"Left-{own}")
        opening = f'<mesh name="Left-{own}" dimensions="2">'
        text = text.replace(opening, opening + used[1])
    assert_same_run(*compare(text))
