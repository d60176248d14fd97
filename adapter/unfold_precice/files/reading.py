"""Open a mesh file of any format, with one message for whatever is wrong with it."""

import gc
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import numpy as np

from ..arrays import require_finite
from ..errors import InputError
from ..optional import MissingDependency
from .elements import SHAPES
from .mesh_file import MeshFile
from .model import Labels, Model
from .names import is_node_number

PathLike = str | os.PathLike[str]

_BY_SUFFIX = {
    suffix: reader
    for reader, suffixes in {
        "vtu": ".vtu",
        "vtk": ".vtk .vtp .vts .vtr .vti .vtm .pvtu .pvtp .pvts .obj",
        "stl": ".stl",
        "su2": ".su2",
        "abaqus": ".inp",
        "nastran": ".bdf .nas .fem .blk",
        "tecplot": ".tec .tp",
        "npz": ".npz",
        "workbook": ".xlsx",
        "table": ".csv .tsv .raw",
    }.items()
    for suffix in suffixes.split()
}
# .msh, .dat and the like stand for several formats.
_BY_CONTENT = {
    "gmsh": rb"^\$MeshFormat",
    "abaqus": rb"^\*(NODE|INCLUDE|HEADING|PART)\b",
    "tecplot": rb"^\s*VARIABLES\s*=",
    "nastran": rb"^\s*(BEGIN BULK|CEND\s*$|GRID\*?[ ,\t]+\d)",
    "fluent": rb"\A\s*\(\(",
}


def read_mesh(path: PathLike, sets: Sequence[str] = (), dimension: int | None = None) -> MeshFile:
    """Read the surface in a file, or the skin of its volume mesh.

    sets: names of node sets, element sets, surfaces, patches or zones to keep; all by default.
    dimension: 2 takes a mesh at constant z as a curve, or as a region whose boundary is wanted.
        By default only lines at constant z, and files with two coordinates, are 2D.
    """
    model = _load(Path(path))
    return _surface(Path(path), model, sets, dimension or _natural_dimension(model))


def read_pair(
    fluid: PathLike,
    solid: PathLike,
    fluid_sets: Sequence[str] = (),
    solid_sets: Sequence[str] = (),
    outputs: Sequence[Path] = (),
) -> tuple[MeshFile, MeshFile]:
    """Read both sides. If one is 2D and the other lies at constant z, both are 2D.

    outputs: files about to be written, which a deck may include before they exist.
    """
    first, second = _load(Path(fluid), outputs), _load(Path(solid), outputs)
    planar = _is_flat(first) and _is_flat(second)
    dimension = min(_natural_dimension(first), _natural_dimension(second)) if planar else 3
    return (
        _surface(Path(fluid), first, fluid_sets, dimension),
        _surface(Path(solid), second, solid_sets, dimension),
    )


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Turn whatever a parser raises on a damaged file into a message that names the file."""
    try:
        yield
    except MissingDependency as error:
        raise MissingDependency(f"Cannot read {path}. {error}") from error
    except InputError as error:
        raise InputError(f"Cannot read {path}: {str(error).rstrip('.')}.") from error
    except OSError as error:
        other = f" ({error.filename})" if error.filename and Path(error.filename) != path else ""
        raise InputError(f"Cannot read {path}: {error.strerror or error}{other}.") from error
    except Exception as error:  # the libraries' parsers fail in every way there is
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(f"Cannot read {path}: it is cut short or damaged ({cause}).") from error


def _load(path: Path, outputs: Sequence[Path] = ()) -> Model:
    with blaming(path), _collector_paused():
        name = _format(path)
        read = import_module(f".readers.{name}", __package__).read
        model: Model = read(path, outputs) if name in ("abaqus", "nastran") else read(path)
        if not len(model.points):
            raise InputError("it holds no nodes")
        model.points = np.asarray(model.points, float)
        require_finite("its coordinates", model.points)
        for _, nodes in model.blocks:
            if nodes.size and not 0 <= nodes.min() <= nodes.max() < len(model.points):
                raise InputError("its cells name nodes that it does not have")
        if model.node_labels is None:
            model.node_labels = _numbers_among_fields(model)
    return model


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Searching a deck's million small lists for cycles would double the time to read it."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _format(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(1 << 18).removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"\n")
    suffix = path.suffix.lower()
    if not head.strip():
        raise InputError("the file is empty")
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if suffix in (".pvd", ".series"):
        raise InputError("it is a time series. Name one of its files here")
    for reader, pattern in _BY_CONTENT.items():
        if re.search(pattern, head, re.IGNORECASE | re.MULTILINE):
            return reader
    if suffix == ".msh":
        raise InputError("it is neither a Gmsh mesh nor a CalculiX one")
    return "table"


def _numbers_among_fields(model: Model) -> Labels | None:
    for name, values in model.point_data.items():
        if is_node_number(name) and values.ndim == 1 and (values % 1 == 0).all():
            return Labels(values.astype(np.int64))
    return None


def _is_flat(model: Model) -> bool:
    extent = np.ptp(model.points, axis=0)
    return len(extent) == 2 or bool(extent[2] <= 1e-9 * extent.max())


def _natural_dimension(model: Model) -> int:
    highest = max((SHAPES[shape].dimension for shape, _ in model.blocks), default=0)
    return 2 if model.points.shape[1] == 2 or (highest == 1 and _is_flat(model)) else 3


def _surface(path: Path, model: Model, sets: Sequence[str], dimension: int) -> MeshFile:
    with blaming(path):
        if dimension == 2 and not _is_flat(model):
            raise InputError("a 2D mesh is needed, but its z varies")
        return MeshFile(path, model, [sets] if isinstance(sets, str) else sets, dimension)
