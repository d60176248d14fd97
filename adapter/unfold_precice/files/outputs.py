"""Where results may be written."""

from collections.abc import Iterable
from pathlib import Path

from ..errors import InputError

SIGNATURE = "Loads written by unfold-precice"


def protect_inputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse outputs that are an input under any name, that repeat, or that have no folder."""
    taken = {_identity(path): f"the input {path}" for path in inputs}
    for path in outputs:
        if path.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder. Name a file.")
        if not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
        if _identity(path) in taken:
            raise InputError(
                f"Writing {path} would replace {taken[_identity(path)]}. Choose another name."
            )
        taken[_identity(path)] = "another output"


def _identity(path: Path) -> object:
    return (path.stat().st_dev, path.stat().st_ino) if path.exists() else path.resolve()
