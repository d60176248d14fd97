"""Save results in the format that a file's name asks for."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError
from .mesh_file import MeshFile
from .results import Result
from .writers import abaqus, nastran, table

_DECKS = {".inp": "abaqus", ".bdf": "nastran", ".nas": "nastran", ".dat": "nastran"}
_FORMATS = {".vtu": "vtu", ".pvd": "vtu", ".csv": "table", **_DECKS}


def output_format(path: Path) -> str:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"Cannot write {path}: its name must end in one of {', '.join(_FORMATS)}.")
    return _FORMATS[path.suffix.lower()]


def is_deck(path: Path) -> bool:
    return output_format(path) in _DECKS.values()


def write_results(path: Path, target: MeshFile, results: Sequence[Result], load_set: int) -> None:
    kind = output_format(path)
    if kind == "vtu":
        from .writers import vtu

        vtu.write(path, target, results)
    elif kind == "table":
        table.write(path, target, results)
    elif kind == "abaqus":
        abaqus.write(path, target, results)
    else:
        nastran.write(path, target, results, load_set)
