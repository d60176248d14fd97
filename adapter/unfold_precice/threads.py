"""Threads for the compiled kernels. They sleep while idle, so solvers keep the cores."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

from .errors import InputError

_VARIABLE = "UNFOLD_PRECICE_THREADS"
_MOST_THREADS = 1024
_MOST_BY_DEFAULT = 8
_chosen: int | None = None


def set_threads(count: int | None) -> None:
    """Use `count` threads from now on; `None` restores the default."""
    global _chosen
    _chosen = None if count is None else _checked("The thread count", str(count))


def thread_count() -> int:
    if _chosen is not None:
        return _chosen
    if os.environ.get(_VARIABLE):
        return _checked(_VARIABLE, os.environ[_VARIABLE])
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_BY_DEFAULT)


def _checked(what: str, text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= _MOST_THREADS:
        raise InputError(f"{what} must be a whole number from 1 to {_MOST_THREADS}, not {text!r}.")
    return int(text)


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(_MOST_THREADS, thread_name_prefix="unfold-precice")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # a child inherits no threads


def together(*jobs: Callable[[], Any]) -> list[Any]:
    """Run the jobs side by side and return their results in order."""
    if thread_count() == 1:
        return [job() for job in jobs]
    others = [_pool().submit(job) for job in jobs[1:]]
    return [jobs[0](), *(other.result() for other in others)]


def in_parallel(kernel: Callable[..., None], count: int, *arguments: Any, grain: int = 256) -> None:
    """Call `kernel(start, stop, *arguments)` on slices of `range(count)`, at least `grain` long."""
    slices = max(1, min(count // grain, 8 * thread_count()))
    waiting = iter(range(slices))

    def work() -> None:
        for index in waiting:
            kernel(count * index // slices, count * (index + 1) // slices, *arguments)

    together(*[work] * min(slices, thread_count()))
