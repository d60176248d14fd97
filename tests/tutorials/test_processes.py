import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tutorials.tools.processes import ProgramError, run_together

ROOT = Path(__file__).parents[2]


@pytest.fixture
def blade(tmp_path):
    """The tutorial's process in its first coupled run, and all that it has started."""
    command = [sys.executable, "-m", "tutorials", "--results", tmp_path]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, text=True, **pipes) as tutorial:
        try:
            assert any("iteration 1" in line for line in tutorial.stdout)
            yield tutorial, psutil.Process(tutorial.pid).children(recursive=True)
        finally:
            tutorial.terminate()


def survivors(processes):
    _, alive = psutil.wait_procs(processes, timeout=5)
    return [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_tutorial_leaves_no_process(blade, ending):
    tutorial, started = blade
    tutorial.send_signal(ending)
    assert "was interrupted" in tutorial.communicate(timeout=60)[1]
    assert tutorial.returncode == 130
    assert len(started) >= 3 and not survivors(started)


def test_a_killed_solver_ends_the_tutorial(blade):
    tutorial, started = blade
    next(process for process in started if process.cmdline()[-1].endswith("fluid.py")).kill()
    assert "flexible-blade failed" in tutorial.communicate(timeout=60)[1]
    assert tutorial.returncode == 1
    assert not survivors(started)


@pytest.mark.parametrize(("peer", "error"), [("false", ProgramError), ("./absent", OSError)])
def test_a_waiting_solver_is_stopped_when_its_peer_cannot_start(tmp_path, peer, error):
    before = psutil.Process().children()
    with pytest.raises(error):
        run_together({tmp_path / "waiting": ["sleep", "600"], tmp_path / "failing": [peer]})
    assert set(psutil.Process().children()) <= set(before)
