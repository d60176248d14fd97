"""Run jobs in child processes, and end them all when one fails.

While preCICE waits for a solver it holds the interpreter, so no signal handler would run there.
The parent stays free to hear Ctrl-C, and to say what went wrong.
"""

import ctypes
import multiprocessing
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterable
from multiprocessing.connection import Connection, wait
from typing import Any, NoReturn

from ..errors import InputError
from ..optional import MissingDependency

Job = Callable[[], NoReturn]
_PR_SET_PDEATHSIG = 1


def run_in_children(jobs: Iterable[Job]) -> None:
    """Raises the first failure. Each job ends with `leave`."""
    context = multiprocessing.get_context("fork")
    children: dict[Any, tuple[Any, Connection]] = {}
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        for job in jobs:
            outcome, report = context.Pipe(duplex=False)
            child = context.Process(target=_child, args=(job, report))
            child.start()
            children[child.sentinel] = child, outcome
        while children:
            child, outcome = children.pop(wait(list(children))[0])
            child.join()
            if child.exitcode:
                crash = f"The mapper crashed with status {child.exitcode}; see the lines above."
                raise outcome.recv() if outcome.poll() else InputError(crash)
    finally:
        for child, _ in children.values():
            child.kill()
            child.join()
        signal.signal(signal.SIGTERM, before)


def leave(status: int) -> NoReturn:
    """Without Python's destructors: a participant's would wait for solvers that wait for it."""
    sys.stdout.flush()
    sys.stderr.flush()
    if status == 0:
        ctypes.CDLL(None).exit(0)  # MPICH signs off in a C exit handler, or mpirun kills the job
    os._exit(status)


def _child(job: Job, report: Connection) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    try:
        job()
    except (InputError, MissingDependency, OSError) as error:
        report.send(error)
        leave(1)  # while the traceback still holds the participants
    except Exception:
        traceback.print_exc()
        leave(1)
