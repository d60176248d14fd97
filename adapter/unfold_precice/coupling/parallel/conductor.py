"""When rank 0 alone talks to preCICE, it has the other ranks join each call of the transfer."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

_LONGEST_NAP = 0.005


def wait_quietly(ranks: Any) -> None:
    """A barrier that sleeps. MPI's own would keep a core from the solvers while they compute."""
    arrived, started = ranks.Ibarrier(), time.monotonic()
    while not arrived.Test():
        time.sleep(min((time.monotonic() - started) / 10, _LONGEST_NAP))


class Conductor:
    """Stands in for `player`. The other ranks hold no vertices, so they get empty arrays."""

    def __init__(self, player: object, ranks: Any):
        self._player, self._ranks = player, ranks

    def __getattr__(self, method: str) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            emptied = [given[:0] if isinstance(given, np.ndarray) else given for given in arguments]
            self._announce((method, emptied))
            return getattr(self._player, method)(*arguments)

        return call

    def dismiss(self) -> None:
        self._announce(None)

    def _announce(self, call: object) -> None:
        wait_quietly(self._ranks)
        self._ranks.bcast(call)


def follow(player: object, ranks: Any) -> None:
    while True:
        wait_quietly(ranks)
        call = ranks.bcast(None)
        if call is None:
            return
        getattr(player, call[0])(*call[1])
