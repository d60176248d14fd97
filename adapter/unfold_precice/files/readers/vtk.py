"""VTK's formats, and others that it reads, through pyvista."""

import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from html import unescape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ...arrays import Floats, Indices
from ...errors import InputError
from ...optional import require
from ..model import Block, Model, joined

_SHAPES = {
    number: shape
    for shape, numbers in {
        "vertex": (0, 1, 2),
        "line": (3, 4, 21),
        "triangle": (5, 6, 22),
        "polygon": (7,),
        "quad": (8, 9, 23, 28),
        "tetra": (10, 24),
        "hexahedron": (11, 12, 25, 29),
        "wedge": (13, 26, 32),
        "pyramid": (14, 27),
    }.items()
    for number in numbers
}
_LAGRANGE = {(68, 2): 3, (68, 3): 21, (69, 3): 5, (69, 6): 22, (70, 4): 9, (70, 9): 28}
_LAGRANGE |= {(71, 4): 10, (71, 10): 24, (72, 8): 12, (73, 6): 13}
_POLYHEDRA = {15, 16, 41, 42}
_POLY_LINE, _STRIP, _PIXEL, _VOXEL = 4, 6, 8, 11
_HIDDEN_CELLS = 1 | 32  # VTK's flags for copies from another rank, and for blanked cells


def read(path: Path) -> Model:
    pyvista = require("pyvista", "formats")
    includes = _pieces(path)
    if re.fullmatch(r"\.p?vt[^k]", path.suffix.lower()):
        require_closing_tag(path)
    with _errors_raised(), _ending_in_a_newline(path) as source:
        data = pyvista.read(source, force_ext=path.suffix.lower())
        if isinstance(data, pyvista.MultiBlock):
            model = joined([(name, _as_model(block)) for name, block in _leaves(data)])
        else:
            model = _as_model(data)
    model.includes = includes
    return model


def require_closing_tag(path: Path) -> None:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 4096))
        if b"</VTKFile>" not in file.read():
            raise InputError("it is cut short, or not VTK's XML: it does not end with </VTKFile>")


def _pieces(path: Path) -> list[Path]:
    """The files that a .vtm or a parallel file points to. VTK passes over missing ones."""
    if not re.fullmatch(r"\.(vtm|pvt.)", path.suffix.lower()):
        return []
    names = re.findall(r"""(?:file|Source)=["']([^"']+)""", path.read_text("utf-8"))
    pieces = [path.parent / unescape(name) for name in names]
    for piece in pieces:
        piece.stat()
    return pieces


@contextmanager
def _ending_in_a_newline(path: Path) -> Iterator[Path]:
    """If a legacy file ends within a number, VTK makes up the rest of the array in silence."""
    if path.suffix.lower() != ".vtk" or (content := path.read_bytes()).endswith(b"\n"):
        yield path
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder, path.name)
        copy.write_bytes(content + b"\n" * (b"BINARY" not in content[:400].upper()))
        yield copy


@contextmanager
def _errors_raised() -> Iterator[None]:
    """VTK reports a damaged file only by printing, and returns what it had read by then."""
    from vtkmodules.vtkCommonCore import vtkLogger, vtkOutputWindow, vtkStringOutputWindow

    before, window = vtkOutputWindow.GetInstance(), vtkStringOutputWindow()
    verbosity = vtkLogger.GetCurrentVerbosityCutoff()
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_OFF)
    vtkOutputWindow.SetInstance(window)
    logging.root.addHandler(silence := logging.NullHandler())  # pyvista logs it all again
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            yield
    finally:
        logging.root.removeHandler(silence)
        vtkOutputWindow.SetInstance(before)
        vtkLogger.SetStderrVerbosity(verbosity)
    printed = re.sub(r"(?m)^.*, line \d+$|vtk\w+ \(0x\w+\): ", "", window.GetOutput() or "")
    reported = [str(warning.message) for warning in caught if "VTK file" in str(warning.message)]
    if complaints := [*filter(None, map(str.strip, printed.splitlines())), *reported]:
        raise InputError(
            f"it is cut short or damaged (VTK: {complaints[0].partition(' for file')[0][:200]})"
        )


def _leaves(blocks: Any) -> Iterator[tuple[str, Any]]:
    for name, block in zip(blocks.keys(), blocks, strict=True):
        if hasattr(block, "n_blocks"):
            yield from _leaves(block)
        elif block is not None and block.n_points:
            yield name, block


def _as_model(data: Any) -> Model:
    model = Model(np.array(data.points), point_data=_numeric(data.point_data, data.n_points))
    if not data.n_cells:
        return model
    cell_data = _numeric(data.cell_data, data.n_cells)
    grid = data.cast_to_unstructured_grid()
    kinds, nodes, starts = _cells(grid)
    origins = np.arange(grid.n_cells)
    if unknown := set(np.unique(kinds).tolist()) - _SHAPES.keys() - _POLYHEDRA:
        raise InputError(
            f"it has cells of VTK's type {min(unknown)}. Save it with linear or quadratic ones"
        )
    if np.isin(kinds, list(_POLYHEDRA)).any():
        skin = grid.extract_surface(algorithm="geometry").cast_to_unstructured_grid()
        kinds, nodes, starts = _cells(skin)
        nodes, origins = skin["vtkOriginalPointIds"][nodes], skin["vtkOriginalCellIds"]
    ghosts = cell_data.pop("vtkGhostType", np.zeros(grid.n_cells)).astype(int)
    widths = np.where(ghosts[origins] & _HIDDEN_CELLS, 0, np.diff(starts))
    sources = [origins[:0]]
    for key in np.unique((widths * 256 + kinds)[widths > 0]):
        width, kind = divmod(int(key), 256)
        cells = np.flatnonzero((kinds == kind) & (widths == width))
        rows = _plain_cells(kind, np.asarray(nodes[starts[cells, None] + np.arange(width)]))
        model.blocks.append(Block(_SHAPES[kind], rows))
        sources.append(np.repeat(origins[cells], len(rows) // len(cells)))
    order = np.concatenate(sources)
    model.cell_data = {name: values[order] for name, values in cell_data.items()}
    return model


def _cells(grid: Any) -> tuple[Indices, Indices, Indices]:
    """Each cell's type, all cells' nodes in a row, and where each cell starts among them."""
    from vtkmodules.util.numpy_support import vtk_to_numpy

    starts = vtk_to_numpy(grid.GetCells().GetOffsetsArray()).astype(np.int64)
    kinds, widths = np.array(grid.celltypes, np.int64), np.diff(starts)
    for (lagrange, width), plain in _LAGRANGE.items():
        kinds[(kinds == lagrange) & (widths == width)] = plain
    return kinds, np.array(grid.cell_connectivity, np.int64), starts


def _plain_cells(kind: int, cells: Indices) -> Indices:
    width = cells.shape[1]
    if kind in (_PIXEL, _VOXEL):
        return cells[:, [0, 1, 3, 2, 4, 5, 7, 6][:width]]
    if kind == _POLY_LINE:
        return cells[:, [[i, i + 1] for i in range(width - 1)]].reshape(-1, 2)
    if kind == _STRIP:
        triangles = [[i + i % 2, i + 1 - i % 2, i + 2] for i in range(width - 2)]
        return cells[:, triangles].reshape(-1, 3)
    return cells


def _numeric(arrays: Any, count: int) -> dict[str, Floats]:
    found = {name: np.array(values) for name, values in arrays.items()}
    for name, values in found.items():
        if len(values) != count:
            raise InputError(f"it is cut short: {name!r} has {len(values)} values, not {count}")
    return {name: values for name, values in found.items() if values.dtype.kind in "fiub"}
