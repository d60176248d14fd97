import pytest

from benchmarks.study.__main__ import main
from benchmarks.study.cases import blade_case, nozzle_case
from benchmarks.study.fit_nodes import largest_relative_errors
from unfold_precice.comparison.methods import compare
from unfold_precice.settings import FIT_UNFOLDINGS, UNFOLDINGS


def test_the_stand_ins_have_the_papers_node_counts():
    counts = [len(sample) for case in (blade_case(), nozzle_case()) for sample in case[:2]]
    assert counts == [14_652, 5_791, 6_016, 3_332]


@pytest.mark.parametrize("unfolding", FIT_UNFOLDINGS)
def test_each_fit_algorithm_beats_the_papers_best_on_the_nozzle(unfolding):
    case = nozzle_case(0.5 if unfolding == "isomap" else 1)  # coarser is harder, and quicker
    (outcome,) = compare(case.fluid.mesh(), case.solid.mesh(), case.fluid.pressure, [unfolding])
    assert outcome.errors.largest_relative < 0.0214


def test_the_sweep_over_l_measures_what_interface_does():
    case = nozzle_case(0.4)
    meshes = case.fluid.mesh(), case.solid.mesh()
    (outcome,) = compare(*meshes, case.fluid.pressure, ["ltsa"], fit_nodes=20)
    swept = largest_relative_errors(case, "ltsa", [20])
    assert swept == pytest.approx([outcome.errors.largest_relative], rel=1e-3)


def test_one_command_prints_every_table_and_draws_every_picture(tmp_path, capsys):
    main(["--scale", "0.25", "-o", str(tmp_path)])
    out = capsys.readouterr().out
    assert "stand-ins" in out and out.count("### ") == 5
    assert all(f"| {name} |" in out for name in UNFOLDINGS)
    assert {path.stem for path in tmp_path.iterdir()} == {
        "cylinder",
        "blade",
        "nozzle",
        "fit-nodes",
    }
