"""With no regions to ask preCICE for, one process receives everything and the ranks only map.

That front process is a sibling of rank 0 outside MPI's world: pyprecice cannot be given a
communicator of one rank.
"""

import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

_LONGEST_NAP = 0.005


class Remote:
    """Stands in, at the front, for the object that `serve` holds on each rank."""

    def __init__(self, rank_zero: Connection):
        self._rank_zero = rank_zero

    def __getattr__(self, method: str) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            self._rank_zero.send((method, arguments))
            return self._rank_zero.recv()

        return call

    def dismiss(self) -> None:
        self._rank_zero.send((None, ()))


def serve(served: object, ranks: Any, front: Connection) -> None:
    """Rank 0 holds all vertices, so the others join each call with empty arrays."""
    while True:
        method, arguments = front.recv() if ranks.rank == 0 else (None, ())
        wait_quietly(ranks)
        emptied = [given[:0] if isinstance(given, np.ndarray) else given for given in arguments]
        method, emptied = ranks.bcast((method, emptied))
        if method is None:
            return
        if ranks.rank == 0:
            front.send(getattr(served, method)(*arguments))
        else:
            getattr(served, method)(*emptied)


def wait_quietly(ranks: Any) -> None:
    """A barrier that sleeps. MPI's own would keep a core from the solvers while they compute."""
    arrived, started = ranks.Ibarrier(), time.monotonic()
    while not arrived.Test():
        time.sleep(min((time.monotonic() - started) / 10, _LONGEST_NAP))
