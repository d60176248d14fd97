"""Import what a plain install leaves out, or say how to get it."""

from importlib import import_module
from types import ModuleType

_INSTALL_PRECICE = (
    "In a clone of unfold-precice, run: conda env create -f environment.yml\n"
    "Where the preCICE library is already installed, this is enough: pip install pyprecice"
)


class MissingDependency(ImportError):
    """An optional package is absent. The message has the line that installs it."""


def require(module: str, extra: str) -> ModuleType:
    """Import `module`, which the project's `extra` installs."""
    return _imported(module, install_line(extra))


def install_line(extra: str) -> str:
    return f'In a clone of unfold-precice, run: pip install ".[{extra}]"'


def require_precice() -> ModuleType:
    return _imported("precice", _INSTALL_PRECICE)


def _imported(module: str, advice: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingDependency(
            f"This needs {module}, which cannot be imported ({error}). {advice}", name=module
        ) from error
