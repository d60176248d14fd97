"""`precice.Participant`, with the mapping inside."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats
from ...errors import InputError
from ...interface import Interface
from ...optional import require_precice
from ...threads import set_threads
from .. import names
from ..config import read_config
from ..mapping import WholeMapping
from .mapper import Mapper

if TYPE_CHECKING:
    import precice
else:
    precice = require_precice()


class Participant(precice.Participant):
    """For a case written by `unfold-precice convert --in-process`.

    It takes preCICE's arguments, and its settings from the unfold-config.xml beside the preCICE
    configuration. A solver that is not listed there gets preCICE's own behaviour.
    """

    def __init__(
        self,
        solver_name: str,
        configuration_file_name: str,
        solver_process_index: int,
        solver_process_size: int,
        communicator: Any = None,
    ):
        from mpi4py import MPI

        path = Path(configuration_file_name).resolve().with_name(names.CONFIG_FILE)
        if not path.exists():
            raise InputError(
                f"There is no {path}. Run: unfold-precice convert {configuration_file_name} "
                "--in-process"
            )
        self._config, self._mapper = read_config(path), None
        if not self._config.precice.samefile(configuration_file_name):
            raise InputError(
                f"{path} is for {self._config.precice}, not {configuration_file_name}."
            )
        coupling = self._config.in_process
        if coupling and solver_name in coupling.solvers:
            everyone = MPI.COMM_WORLD if solver_process_size > 1 else MPI.COMM_SELF
            ranks = communicator or everyone
            self._mapper = Mapper(super(), solver_name, self._config, coupling, ranks)
            if self._config.threads:
                set_threads(self._config.threads)
            _show_log()

    @property
    def interfaces(self) -> list[Interface]:
        """This solver's mappings, after `initialize()`."""
        mappings = self._mapper.transfer.mappings.values() if self._mapper else ()
        return [mapping.interface for mapping in mappings if isinstance(mapping, WholeMapping)]

    def initialize(self) -> None:
        (self._mapper.initialize if self._mapper else super().initialize)()

    def advance(self, computed_timestep_length: float) -> None:
        (self._mapper.advance if self._mapper else super().advance)(computed_timestep_length)

    def read_data(
        self, mesh_name: str, data_name: str, vertex_ids: ArrayLike, relative_read_time: float
    ) -> Floats:
        if not self._mapper or (mesh_name, data_name) not in self._mapper.reads:
            return super().read_data(mesh_name, data_name, vertex_ids, relative_read_time)
        values = self._mapper.read((mesh_name, data_name), relative_read_time)
        ids = np.asarray(vertex_ids, int)
        if ids.size and not 0 <= ids.min() <= ids.max() < len(values):
            raise InputError(
                f"Cannot read {data_name}: {mesh_name} has the vertex ids 0 to {len(values) - 1}."
            )
        return values[ids]

    def write_data(
        self, mesh_name: str, data_name: str, vertex_ids: ArrayLike, values: ArrayLike
    ) -> None:
        key, ids, given = (mesh_name, data_name), np.asarray(vertex_ids, int), np.asarray(values)
        if self._mapper:
            self._mapper.require_finite(key, ids, given)
        super().write_data(mesh_name, data_name, vertex_ids, values)
        if self._mapper:
            self._mapper.write(key, ids, given)

    def reset_mesh(self, mesh_name: str) -> None:
        super().reset_mesh(mesh_name)
        if self._mapper:
            self._mapper.reset(mesh_name)

    def requires_mesh_connectivity_for(self, mesh_name: str) -> bool:
        hints = self._config.meshes.get(mesh_name)
        return super().requires_mesh_connectivity_for(mesh_name) or bool(hints and hints.cells)

    def set_mesh_vertex(self, mesh_name: str, position: ArrayLike) -> int:
        return int(self.set_mesh_vertices(mesh_name, np.array([position]))[0])

    def set_mesh_vertices(self, mesh_name: str, positions: ArrayLike) -> Any:
        ids = super().set_mesh_vertices(mesh_name, positions)
        if self._mapper and mesh_name in self._mapper.own:
            self._mapper.own[mesh_name].add_points(positions)
        return ids

    def set_mesh_edge(self, mesh_name: str, *ids: int, **named: int) -> None:
        super().set_mesh_edge(mesh_name, *ids, **named)
        self._add_cells(mesh_name, 2, _in_order(ids, named))

    def set_mesh_triangle(self, mesh_name: str, *ids: int, **named: int) -> None:
        super().set_mesh_triangle(mesh_name, *ids, **named)
        self._add_cells(mesh_name, 3, _in_order(ids, named))

    def set_mesh_quad(self, mesh_name: str, *ids: int, **named: int) -> None:
        super().set_mesh_quad(mesh_name, *ids, **named)
        self._add_cells(mesh_name, 4, _in_order(ids, named))

    def set_mesh_edges(self, mesh_name: str, vertices: ArrayLike) -> None:
        super().set_mesh_edges(mesh_name, vertices)
        self._add_cells(mesh_name, 2, vertices)

    def set_mesh_triangles(self, mesh_name: str, vertices: ArrayLike) -> None:
        super().set_mesh_triangles(mesh_name, vertices)
        self._add_cells(mesh_name, 3, vertices)

    def set_mesh_quads(self, mesh_name: str, vertices: ArrayLike) -> None:
        super().set_mesh_quads(mesh_name, vertices)
        self._add_cells(mesh_name, 4, vertices)

    def _add_cells(self, mesh_name: str, corners: int, vertices: ArrayLike) -> None:
        if self._mapper and mesh_name in self._mapper.own:
            self._mapper.own[mesh_name].add_cells(corners, vertices)


def _in_order(ids: tuple[int, ...], named: dict[str, int]) -> list[int]:
    ordinals = ("first", "second", "third", "fourth")
    return [*ids, *(named[name] for word in ordinals for name in named if name.startswith(word))]


def _show_log() -> None:
    """Unless the solver has set up logging itself."""
    logger = logging.getLogger("unfold_precice")
    if not logger.hasHandlers():
        logger.addHandler(logging.StreamHandler())
        logger.setLevel(logging.INFO)
