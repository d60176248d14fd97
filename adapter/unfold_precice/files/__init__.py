"""Engineers' own files: meshes and fields in, results and solver loads out."""

from .mesh_file import Field, MeshFile
from .outputs import protect_inputs
from .reading import read_mesh, read_pair

__all__ = ["Field", "MeshFile", "protect_inputs", "read_mesh", "read_pair"]
