"""Several meshes, interfaces and solvers."""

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


def test_multi_scheme_in_process(case):
    wrapped = case(star("multi")).convert("--in-process").go(both={"wrapped": True})
    assert_same_run(wrapped, case(star("multi")).go())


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
