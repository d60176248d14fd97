"""preCICE's built-in mappings, run by real preCICE between two processes."""

from .configuration import Mapping, Transfer
from .coupled_run import Outcome, run_precice

__all__ = ["Mapping", "Outcome", "Transfer", "run_precice"]
