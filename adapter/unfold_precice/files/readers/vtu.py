"""VTU files: through VTK where it is installed, and through meshio in a plain install."""

from importlib.util import find_spec
from pathlib import Path

import meshio

from ...errors import InputError
from ...optional import install_line
from ..model import Model
from . import vtk
from .through_meshio import as_model, quietly


def read(path: Path) -> Model:
    if find_spec("pyvista"):
        return vtk.read(path)
    content = path.read_bytes()
    vtk.require_closing_tag(path)
    advice = f"VTK may read it. {install_line('formats')}"
    if content.count(b"<Piece ") > 1 or b'"vtkGhostType"' in content:
        raise InputError(f"it has several pieces or ghost cells, which meshio misreads. {advice}")
    try:
        mesh, complaint = quietly(meshio.vtu.read, path)
        if not complaint:
            return as_model(mesh)
    except Exception as error:  # meshio raises every kind, on valid files too
        complaint = str(error) or type(error).__name__
    raise InputError(f"it is damaged or beyond meshio ({complaint}). {advice}")
