import argparse
import subprocess
import sys
from dataclasses import fields

import pytest

from unfold_precice import Transform
from unfold_precice.cli import _parser, main
from unfold_precice.cli.options import add_mapping_options, chosen_settings
from unfold_precice.optional import MissingDependency, require, require_precice
from unfold_precice.settings import Settings


def test_help_imports_nothing_heavy():
    line = [sys.executable, "-X", "importtime", "-m", "unfold_precice", "map", "--help"]
    done = subprocess.run(line, capture_output=True, text=True, check=True)
    assert "--pressure-to-forces" in done.stdout
    assert not {"numpy", "numba", "lxml", "precice"} & set(done.stderr.split())


def test_version(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out.startswith("unfold-precice 0.")


def test_every_setting_has_an_option():
    parser = argparse.ArgumentParser()
    add_mapping_options(parser)
    names = {field.name for field in (*fields(Settings), *fields(Transform))} - {"transform"}
    assert names <= vars(parser.parse_args([])).keys()
    assert chosen_settings(parser.parse_args([])) == {}


def test_numbers_may_be_negative_with_an_exponent():
    arguments = _parser().parse_args(
        ["map", "a", "b", "-o", "c", "--shift", "-1e-3", "0", "-.5", "--bounded"]
    )
    expected = {"bounded": True, "transform": Transform(shift=(-0.001, 0, -0.5))}
    assert chosen_settings(arguments) == expected


def test_what_is_missing_comes_with_its_install_line(monkeypatch):
    monkeypatch.setitem(sys.modules, "precice", None)
    with pytest.raises(MissingDependency, match="environment.yml"):
        require_precice()
    with pytest.raises(MissingDependency, match=r'pip install "\.\[plot\]"'):
        require("precice", "plot")


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [(KeyboardInterrupt(), 130, "interrupted"), (OSError(28, "Disk full", "a"), 1, "a: Disk full")],
)
def test_a_failed_write_leaves_the_old_output(
    command, tmp_path, monkeypatch, error, status, message
):
    def fail(path, *_):
        path.write_text("half")
        raise error

    monkeypatch.setattr("unfold_precice.files.writers.table.write", fail)
    (tmp_path / "out.csv").write_text("old")
    assert message in command("map fluid.vtu solid.vtu --data p -o out.vtu -o out.csv", status)
    assert (tmp_path / "out.csv").read_text() == "old"
    assert {path.name for path in tmp_path.iterdir()} == {"fluid.vtu", "solid.vtu", "out.csv"}
