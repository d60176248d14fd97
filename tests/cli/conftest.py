import pytest

from tests.files.models import save_fluid, save_solid
from unfold_precice.cli import main


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a line in a folder with fluid.vtu and solid.vtu, and returns what it logged."""
    monkeypatch.chdir(tmp_path)
    save_fluid(tmp_path / "fluid.vtu")
    save_solid(tmp_path / "solid.vtu")

    def run(line, status=0):
        capsys.readouterr()
        returned = main(line.split())
        logged = capsys.readouterr().err
        assert returned == status, logged
        return logged

    return run
