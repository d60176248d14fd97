"""A saved mapping: one zip file of NumPy arrays and a JSON header, without pickle."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, fields
from importlib.metadata import version
from pathlib import Path
from tokenize import TokenError
from typing import Any
from zipfile import BadZipFile

import numpy as np

from .atomic import replacing
from .build import Nodes
from .errors import InputError
from .mesh import Mesh
from .operators.arms import Arms
from .operators.sparse import Operator
from .operators.transfer import Transfer
from .quality import Quality
from .settings import OTHER, SIDES, Settings
from .transform import Transform
from .unfolding.embedding import Embedding, Members

FORMAT = 1
_HEADER = "unfold-precice"
_TRANSFERS = ("values/solid", "values/fluid", "motion/fluid")
FilePath = str | os.PathLike[str]
Arrays = Mapping[str, Any]


def write(
    path: FilePath, meshes: dict[str, Mesh], settings: Settings, parts: dict[str, Any]
) -> None:
    header = {"format": FORMAT, "release": version("unfold-precice"), "settings": asdict(settings)}
    arrays: dict[str, Any] = {_HEADER: np.array(json.dumps(header))}
    embedding = Embedding.of(parts["embedding"])
    for side, mesh in meshes.items():
        arrays[f"mesh/{side}/points"] = mesh.points
        arrays |= {f"mesh/{side}/cells/{index}": block for index, block in enumerate(mesh.cells)}
        arrays |= {} if mesh.sides is None else {f"mesh/{side}/sides": mesh.sides}
        arrays |= _flattened(f"embedding/{side}", getattr(embedding, side))
        for name in (f"nodes/{side}", f"quality/{side}"):
            arrays |= _flattened(name, parts[name])
    for name in _TRANSFERS:
        arrays |= _flattened(name, parts[name].operator) | {
            f"{name}/two_sided": parts[name].two_sided
        }
        arrays |= _flattened(f"{name}/arms", parts[name].arms) if parts[name].arms else {}
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, **arrays)


def read(path: FilePath) -> tuple[dict[str, Mesh], Settings, dict[str, Any]]:
    with _opened(path) as arrays:
        meshes, settings = _meshes(arrays), _settings(_header(arrays, path))
        members = (_record(Members, f"embedding/{side}", arrays) for side in ("fluid", "solid"))
        parts: dict[str, Any] = {"embedding": Embedding(*members)}
        for side in SIDES:
            parts[f"nodes/{side}"] = _record(Nodes, f"nodes/{side}", arrays)
            parts[f"quality/{side}"] = _record(Quality, f"quality/{side}", arrays)
        for name in _TRANSFERS:
            parts[name] = _transfer(name, arrays, meshes)
    return meshes, settings, parts


def holds(path: FilePath, meshes: dict[str, Mesh], settings: Settings) -> bool:
    """Whether this release made `path` from the same input. Refuses a file of another kind."""
    if not Path(path).exists():
        return False
    with Path(path).open("rb") as file:
        start = file.read(4096)
    try:
        with _opened(path) as arrays:
            if _HEADER in arrays:
                header = _header(arrays, path)
                is_current = header["release"] == version("unfold-precice")
                return is_current and _settings(header) == settings and _meshes(arrays) == meshes
    except InputError:
        if not _is_someones_data(start):
            return False
    raise InputError(f"{path} is not a saved mapping, so it is left as it is. Name another cache.")


def _is_someones_data(start: bytes) -> bool:
    """Whether it begins as a mesh or table does, named as the cache by mistake."""
    return re.match(rb"\s*([<#*$]|solid |\x93NUMPY|[ -~\t\r]*\n[ -~\t\r\n]*\d)", start) is not None


class _Unreadable(InputError):
    pass


@contextmanager
def _opened(path: FilePath) -> Iterator[Arrays]:
    with Path(path).open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file) as arrays:
                yield arrays
        except _Unreadable:
            raise
        except (
            BadZipFile,
            EOFError,
            LookupError,
            OSError,
            RuntimeError,
            TypeError,
            ValueError,
            SyntaxError,
            TokenError,
        ) as error:
            raise InputError(
                f"{path} is damaged or is not a saved mapping ({error}). Build and save it again."
            ) from error


def _header(arrays: Arrays, path: FilePath) -> dict[str, Any]:
    header = json.loads(str(arrays[_HEADER]))
    if header["format"] != FORMAT:
        raise _Unreadable(
            f"{path} has format {header['format']}, and this release reads format {FORMAT}. "
            "Upgrade unfold-precice, or build and save it again."
        )
    return header


def _settings(header: dict[str, Any]) -> Settings:
    transform = header["settings"]["transform"]
    return Settings(**header["settings"] | {"transform": transform and Transform(**transform)})


def _meshes(arrays: Arrays) -> dict[str, Mesh]:
    return {
        side: Mesh(
            arrays[f"mesh/{side}/points"],
            [arrays[name] for name in arrays if name.startswith(f"mesh/{side}/cells/")],
            arrays.get(f"mesh/{side}/sides"),
        )
        for side in ("fluid", "solid")
    }


def _transfer(name: str, arrays: Arrays, meshes: dict[str, Mesh]) -> Transfer:
    to = name.split("/")[1]
    arms = _record(Arms, f"{name}/arms", arrays) if f"{name}/arms/rows" in arrays else None
    operator, two_sided = _record(Operator, name, arrays), arrays[f"{name}/two_sided"]
    operator.check(len(meshes[to].points) + len(two_sided), len(meshes[OTHER[to]].points))
    if arms and not (
        _within(arms.nodes, len(operator.columns_in_order))
        and _within(arms.rows, len(operator.rows))
    ):
        raise ValueError("an arm does not fit the meshes")
    return Transfer(operator, two_sided, arms, meshes[to].dimension)


def _within(indices: Any, count: int) -> bool:
    return bool(indices.min() >= 0 and indices.max() < count)


def _names(kind: Any) -> list[str]:
    return list(getattr(kind, "_fields", None) or (field.name for field in fields(kind)))


def _flattened(prefix: str, record: Any) -> dict[str, Any]:
    return {f"{prefix}/{name}": getattr(record, name) for name in _names(record)}


def _record(kind: Any, prefix: str, arrays: Arrays) -> Any:
    return kind(*(arrays[f"{prefix}/{name}"] for name in _names(kind)))
