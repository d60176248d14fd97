"""Run the participants of a case side by side, and never leave one behind."""

import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

GRACE_SECONDS = 5


class ProgramError(Exception):
    """A program of the case ended with an error, which it has printed itself."""


def run_together(commands: Mapping[Path, Sequence[str | Path]]) -> None:
    """Run each command in its folder. If one fails, or we are interrupted, stop the rest."""
    with ExitStack() as cleanup:
        running = {}
        for folder, command in commands.items():
            folder.mkdir(parents=True, exist_ok=True)
            running[folder] = subprocess.Popen(command, cwd=folder)
            cleanup.callback(_stop, running[folder])
        while running:
            time.sleep(0.05)
            for folder, process in list(running.items()):
                if process.poll():
                    program = commands[folder][0]
                    raise ProgramError(f"{program} ended with {process.returncode} in {folder}.")
                if process.returncode == 0:
                    del running[folder]


def _stop(process: subprocess.Popen) -> None:
    """SIGTERM first, so that the mapper can end its own children."""
    try:
        process.terminate()
        process.wait(GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        pass
    finally:
        process.kill()
        process.wait()
