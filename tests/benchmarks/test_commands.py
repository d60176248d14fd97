"""The benchmarks run, with real preCICE, and print their tables."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from benchmarks.accuracy.planform import Planform
from benchmarks.geometry import blade, plate
from benchmarks.reference import Mapping, Transfer, run_precice


def run(*arguments):
    command = [sys.executable, "-m", *map(str, arguments)]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)


def rows(done, case):
    assert done.returncode == 0, done.stderr
    return [
        line.strip("| ").split(" | ")
        for line in done.stdout.splitlines()
        if line.startswith(f"| {case}")
    ]


def test_precices_projection_carries_a_linear_field_both_ways():
    fluid, solid = plate(200), plate(90, "unstructured")
    transfers = [Transfer("solid", fluid.points[:, 0]), Transfer("fluid", solid.points)]
    outcome = run_precice(fluid, solid, Mapping("nearest-projection"), transfers)
    assert outcome.values[0] == pytest.approx(solid.points[:, 0])
    assert outcome.values[1] == pytest.approx(fluid.points)
    assert outcome.setup_seconds > 0


def test_a_singular_matrix_is_no_result_but_other_failures_raise():
    fluid, solid = plate(400), plate(300)
    transfers = [Transfer("solid", fluid.pressure)]
    assert run_precice(fluid, solid, Mapping.compact_c6(1e4), transfers) is None
    with pytest.raises(RuntimeError, match="no-such-mapping"):
        run_precice(fluid, solid, Mapping("no-such-mapping"), transfers)


def test_the_planform_finds_the_faces_of_a_generated_blade():
    sample = blade(2000, twist=15)
    for given in (sample, sample.flipped()):
        face = Planform(sample).labelled(given).face
        assert abs(face @ sample.face) == np.abs(face).sum() > 0.85 * len(sample)


def test_accuracy_meets_its_bound_and_repeats_from_stored_results(tmp_path):
    arguments = "benchmarks.accuracy", "--cases", "blade-4%-coarse", "--store", tmp_path
    first = run(*arguments)
    pressure, _, _, _ = rows(first, "blade-4%-coarse")
    assert min(float(pressure[-3]), float(pressure[-1])) > 1 / 1.5
    assert rows(run(*arguments), "blade-4%-coarse")[0] == pressure


def test_speed_prints_step_set_up_and_memory():
    done = run("benchmarks.speed", "--tables", "mappings", "--cases", "nozzle-2k-grid")
    figures = [
        float(text.replace(",", "")) for row in rows(done, "nozzle-2k-grid") for text in row[1:]
    ]
    assert len(figures) == 16
    assert min(figures) > 0


def test_an_unknown_case_lists_the_cases():
    done = run("benchmarks.accuracy", "--cases", "propeller")
    assert done.returncode
    assert "nozzle-full" in done.stderr
