"""Stands in for a preprocessor: writes the structural mesh."""

from tutorials.models import blade_core

blade_core.write_mesh("mesh.inp", blade_core.body())
