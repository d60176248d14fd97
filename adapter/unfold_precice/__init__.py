"""Map data between non-matching fluid and solid meshes in their unfolded space."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .coupling.in_process.participant import Participant as Participant
    from .errors import InputError as InputError
    from .interface import Interface as Interface
    from .mesh import Mesh as Mesh
    from .threads import set_threads as set_threads
    from .transform import Transform as Transform

# Imported on first use, so that `unfold-precice --help` does not wait for numba.
_HOMES = {
    "InputError": "errors",
    "Interface": "interface",
    "Mesh": "mesh",
    "Participant": "coupling.in_process.participant",  # needs preCICE, so not in __all__
    "Transform": "transform",
    "set_threads": "threads",
}
__all__ = ["InputError", "Interface", "Mesh", "Transform", "set_threads"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
