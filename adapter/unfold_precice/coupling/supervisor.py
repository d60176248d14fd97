"""Run each bridge in a child process.

While preCICE waits for a solver it holds the interpreter, so no signal handler would run there.
The parent stays free to hear Ctrl-C, to end all bridges when one fails, and to say why.
"""

import ctypes
import multiprocessing
import os
import signal
import sys
import time
import traceback
from multiprocessing.connection import Connection, wait
from typing import NoReturn

from ..errors import InputError
from ..optional import MissingDependency
from ..threads import set_threads
from .case import Case
from .checks import require_known_meshes, require_matching_bridge
from .config import Config, Coupling

_RANK_VARIABLES = ("PMI_RANK", "PMIX_RANK", "OMPI_COMM_WORLD_RANK")
_PR_SET_PDEATHSIG = 1


def supervise(config: Config, bridges: list[Coupling]) -> None:
    case = Case(config.precice)
    require_known_meshes(config, case)
    for bridge in bridges:
        require_matching_bridge(config, case, bridge)
    if len(bridges) > 1 and _launcher_rank() is not None:
        raise InputError(
            "Under MPI each bridge is a run of its own. Start one with each of: "
            + ", ".join(f"--bridge {bridge.relay}" for bridge in bridges)
        )
    set_threads(config.threads)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    context, children = multiprocessing.get_context("fork"), {}
    try:
        for bridge in bridges:
            outcome, report = context.Pipe(duplex=False)
            child = context.Process(target=_child, args=(config, case, bridge, report))
            child.start()
            children[child.sentinel] = child, outcome
        while children:
            child, outcome = children.pop(wait(list(children))[0])  # type: ignore[arg-type]
            child.join()
            if child.exitcode:
                time.sleep(2 * bool(_launcher_rank()))  # if rank 0 failed too, it speaks for all
                crash = f"The mapper crashed with status {child.exitcode}; see the lines above."
                raise outcome.recv() if outcome.poll() else InputError(crash)
    finally:
        for child, _ in children.values():
            child.kill()
            child.join()


def _child(config: Config, case: Case, bridge: Coupling, report: Connection) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    try:
        from .worker import work

        work(config, case, bridge, _leave)
    except (InputError, MissingDependency, OSError) as error:
        report.send(error)
        _leave(1)
    except Exception:
        traceback.print_exc()
        _leave(1)


def _leave(status: int = 0) -> NoReturn:
    """Without destructors: a participant's would wait for solvers that wait for it."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def _launcher_rank() -> int | None:
    return next((int(os.environ[name]) for name in _RANK_VARIABLES if name in os.environ), None)
