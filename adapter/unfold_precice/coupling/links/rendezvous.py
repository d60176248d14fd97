"""Wait for a solver to start. preCICE itself would wait for ever, and hear no signal."""

import os
import socket
import time
from contextlib import suppress
from itertools import takewhile
from logging import getLogger
from pathlib import Path

from ...errors import InputError
from ..case import Case
from ..document import Tag

_OWN_FOLDER = "precice-mapper"
_log = getLogger(__name__)


def await_solver(case: Case, solver: str, participant: str, seconds: float) -> Path:
    """A working folder from which the relative exchange directory leads to the solver."""
    channel = case.channel(solver, participant)
    if channel["connector"] != solver:
        raise channel.error(f'must have acceptor="{participant}" and connector="{solver}".')
    runs = _run_folders(case, channel)
    deadline, told = time.monotonic() + seconds, False
    while time.monotonic() < deadline:
        for run, folder in runs.items():
            if addresses := _addresses(run / f"{solver}-{participant}"):
                if channel.kind == "sockets" and any(map(_is_dead, addresses)):
                    raise InputError(
                        f"{run} is left over from a {solver} that no longer runs. Remove that "
                        "folder, and start all programs again."
                    )
                folder.mkdir(parents=True, exist_ok=True)
                return folder
        if not told:
            _log.info("Waiting up to %g s for %s to start.", seconds, solver)
            told = True
        time.sleep(0.05)
    raise InputError(
        f"{solver} did not appear in {' or '.join(map(str, runs))} within {seconds:g} s. Check in "
        f"its log that it runs under this name with {case.path}, or raise --wait."
    )


def release_solvers(case: Case, participant: str) -> None:
    """Hang up on those that still wait for `participant`, which makes them stop with an error."""
    for channel in case.root.all("m2n:sockets"):
        if channel["acceptor"] == participant:
            for run in _run_folders(case, channel):
                for address in _addresses(run / f"{channel['connector']}-{participant}"):
                    with suppress(OSError):
                        if not _is_dead(address):
                            socket.create_connection(_endpoint(address), timeout=1).close()


def _run_folders(case: Case, channel: Tag) -> dict[Path, Path]:
    """Where precice-run may appear, each with a working folder that leads there."""
    exchange = Path(channel.get("exchange-directory", "."))
    below = [_OWN_FOLDER for _ in takewhile(lambda part: part == "..", exchange.parts)]
    runs: dict[Path, Path] = {}
    for folder in (Path.cwd(), case.path.parent.resolve().joinpath(*below)):
        runs.setdefault(Path(os.path.normpath(folder / exchange), "precice-run"), folder)
    return runs


def _endpoint(address: str) -> tuple[str, int]:
    host, _, port = address.partition("\n")[0].rpartition(":")
    return host, int(port)


def _addresses(folder: Path) -> list[str]:
    with suppress(FileNotFoundError):  # preCICE writes under a name that ends in ~, then renames
        return [path.read_text(errors="replace") for path in folder.glob("*/*[!~]")]
    return []


def _is_dead(address: str) -> bool:
    """Its port is on this machine and free. Connecting to it would use up the solver's accept."""
    with socket.socket() as trial:
        trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            trial.bind(_endpoint(address))
        except OSError:
            return False
        except (ValueError, OverflowError):
            pass
    return True
