"""How kernels are compiled and where the result is kept."""

import logging
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, cast

import numba
import numpy as np
from numba.core import event
from platformdirs import user_cache_path

config: Any = numba.config  # its settings are made at run time
_OPTIONS = {
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "fastmath": {"contract", "reassoc", "nsz"},
}

# numba compiles a routine anew for each integer type and literal that it is called with.
wide = cast(Callable[[Any], int], np.int64)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls, and keep it on disk."""
    # numba reads the setting while decorating, so the caller's own kernels are unaffected.
    setting, config.CACHE_DIR = config.CACHE_DIR, _cache_folder()
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)  # type: ignore[call-overload]
    finally:
        config.CACHE_DIR = setting


def routine(function: Callable[..., Any], **options: Any) -> Any:
    """Compile a function that only kernels call. It may not allocate, which makes calls free."""
    options |= {"no_cpython_wrapper": True, "_nrt": False, "forceinline": True}
    return numba.njit(**_OPTIONS | options)(function)  # type: ignore[call-overload]


def routine_in_order(function: Callable[..., Any]) -> Any:
    """For sums over scattered values, which are slower once vectorised into gather instructions."""
    return routine(function, fastmath={"contract"})


@cache
def _cache_folder() -> str:
    """A folder named after all kernels' source, as numba misses changes in those called."""
    digest = sha256()
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        source = path.read_bytes()
        if b"@kernel" in source or b"@routine" in source:
            digest.update(source)
    folder = Path(config.CACHE_DIR or user_cache_path("unfold-precice"), digest.hexdigest()[:16])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError:
        return _scratch_folder().name
    return str(folder)


@cache
def _scratch_folder() -> TemporaryDirectory[str]:
    logging.getLogger(__name__).warning(
        "The cache folder cannot be written, so every run compiles the kernels again. "
        "Set NUMBA_CACHE_DIR to a folder of yours."
    )
    return TemporaryDirectory(prefix="unfold-precice-")


class _Announcement(event.Listener):
    made = False

    def on_start(self, compilation: event.Event) -> None:
        module = compilation.data["dispatcher"].py_func.__module__ or ""
        if not self.made and module.startswith("unfold_precice."):
            self.made = True
            logging.getLogger(__name__).warning(
                "Compiling the mapping kernels. This happens once and takes under a minute."
            )

    def on_end(self, compilation: event.Event) -> None:
        pass


event.register("numba:compile", _Announcement())
