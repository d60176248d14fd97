"""The mappings of one solver, on the meshes that it receives through direct access.

Every rank maps the whole interface, so reading needs no other rank and any rank may skip it.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from ...arrays import Floats, Indices
from ...errors import InputError
from .. import names
from ..case import Case
from ..checks import require_finite_data, require_sound_names
from ..config import Config, Coupling, Flow
from ..parallel.regions import Slab
from ..transfer import Transfer
from ..waveform import Key
from .own_mesh import OwnMesh
from .shared_cells import publish_cells, published_cells


class Mapper:
    """`precice` is the solver's participant, with preCICE's own methods."""

    def __init__(self, precice: Any, solver: str, config: Config, coupling: Coupling, ranks: Any):
        from mpi4py import MPI

        self._precice, self._solver, self._ranks = precice, solver, ranks
        self._case = case = Case(config.precice)
        require_sound_names(config, case)
        self._peers = set(coupling.solvers) - {solver}
        self._folder = config.path.with_name(names.CELLS_FOLDER)
        flows = [flow for flow in coupling.flows if self._maps(flow)]
        self.reads = {(f.target, f.data): f for f in flows if case.provider(f.target) == solver}
        self._writes = [flow for flow in flows if case.provider(flow.source) == solver]
        self._require_all_listed(config)
        pairs = [pair for pair in coupling.pairs if set(pair.flows) & set(flows)]
        pairs = [replace(pair, report=None) if ranks.rank else pair for pair in pairs]
        self.transfer = Transfer(config, case, pairs, MPI.COMM_SELF, logs=ranks.rank == 0)
        meshes = sorted({mesh for pair in pairs for mesh in (pair.fluid, pair.solid)})
        self.own = {m: OwnMesh(case.dimension(m)) for m in meshes if case.provider(m) == solver}
        self._remote = [mesh for mesh in meshes if mesh not in self.own]
        self._watched = self._declared("write") & self.reads.keys()
        self._undefined = set(self.own)
        self._ids: dict[str, Indices] = {}
        self._points: dict[str, Floats] = {}
        self._written: dict[Key, Floats] = {}
        self._read: dict[Key, tuple[float, Floats]] = {}
        self._window = 1

    def initialize(self) -> None:
        for mesh in self._remote:
            self._precice.set_mesh_access_region(mesh, Slab(self._case.dimension(mesh)).box)
        self._define_own()
        self._precice.initialize()
        self._look_at_remote()

    def advance(self, step: float) -> None:
        self._define_own()
        for flow in self._writes:
            self._send(flow)
        for key in self._watched:
            values = self.read(key, step)
            if len(values):
                self._precice.write_data(*key, np.arange(len(values)), values)
        self._written.clear()
        self._read.clear()
        self._precice.advance(step)
        if self._case.remeshes:
            self._look_at_remote()
        if self._precice.is_time_window_complete():
            self.transfer.log_balances(self._window)
            self._window += 1

    def reset(self, mesh: str) -> None:
        if mesh in self.own:
            self.own[mesh] = OwnMesh(self._case.dimension(mesh))
            self._undefined.add(mesh)
            self._read.clear()

    def read(self, key: Key, time: float) -> Floats:
        """At all of this rank's vertices."""
        flow = self.reads[key]
        if flow.target in self._undefined:
            raise InputError(
                f"Cannot read {flow.data} while {flow.target} is being defined. Read after "
                "initialize(), and before reset_mesh()."
            )
        if key not in self._read or self._read[key][0] != time:
            values = self._precice.read_data(flow.source, flow.data, self._ids[flow.source], time)
            mapped = self._map(flow, self._points[flow.source], values)
            self._read[key] = time, mapped[self.own[flow.target].part]
        return self._read[key][1]

    def write(self, key: Key, ids: Indices, values: Floats) -> None:
        """Kept until `advance`, as a solver may write a few vertices at a time."""
        if any(key == (flow.source, flow.data) for flow in self._writes):
            self._buffer(key)[ids] = values.reshape(-1, *self._case.value_shape(*key))

    def require_finite(self, key: Key, ids: Indices, values: Floats) -> None:
        """Before preCICE's own check, which names nothing and which release builds lack."""
        if key[0] in self.own and not np.isfinite(values).all():
            whole = self._buffer(key).copy()
            whole[ids] = values.reshape(-1, *whole.shape[1:])
            require_finite_data(self._solver, *key, self.own[key[0]].points, whole, self._window)

    def _buffer(self, key: Key) -> Floats:
        if key not in self._written:
            count = len(self.own[key[0]].points)
            self._written[key] = np.zeros((count, *self._case.value_shape(*key)))
        return self._written[key]

    def _send(self, flow: Flow) -> None:
        """From rank 0 alone: preCICE adds up what ranks write to the same vertex."""
        parts = self._ranks.gather(self._buffer((flow.source, flow.data)))
        if parts:
            mapped = self._map(flow, self.own[flow.source].whole.points, np.concatenate(parts))
            self._precice.write_data(flow.target, flow.data, self._ids[flow.target], mapped)

    def _map(self, flow: Flow, points: Floats, values: Floats) -> Floats:
        sender = self._case.provider(flow.source)
        require_finite_data(sender, flow.source, flow.data, points, values, self._window)
        return self.transfer.map(flow, values)

    def _define_own(self) -> None:
        for name in sorted(self._undefined):
            self.own[name].gather(self._ranks)
            mesh = self.own[name].whole
            self.transfer.set_points(name, mesh.points)
            self.transfer.offer_cells(name, mesh if mesh.cells else None)
            if self._peers and self._ranks.rank == 0:
                publish_cells(self._folder, name, mesh)
        self._undefined.clear()

    def _look_at_remote(self) -> None:
        """A solver gets no notice of the other's new mesh."""
        for mesh in self._remote:
            self._ids[mesh], points = self._precice.get_mesh_vertex_ids_and_coordinates(mesh)
            if mesh not in self._points or not np.array_equal(points, self._points[mesh]):
                self._points[mesh] = points
                self.transfer.set_points(mesh, points)
                if self._case.provider(mesh) in self._peers:
                    self.transfer.offer_cells(mesh, published_cells(self._folder, mesh, points))
        self.transfer.prepare()

    def _maps(self, flow: Flow) -> bool:
        sender, receiver = map(self._case.provider, (flow.source, flow.target))
        return receiver == self._solver or (sender == self._solver and receiver not in self._peers)

    def _declared(self, direction: str) -> set[Key]:
        tags = self._case.named("participant", self._solver).all(f"{direction}-data")
        return {(tag["mesh"], tag["name"]) for tag in tags}

    def _require_all_listed(self, config: Config) -> None:
        for direction, listed in (
            ("read", {(flow.source, flow.data) for flow in self.reads.values()}),
            ("write", {(flow.target, flow.data) for flow in self._writes}),
        ):
            declared = self._declared(direction)
            remote = {key for key in declared if self._case.provider(key[0]) != self._solver}
            for mesh, data in sorted(remote ^ listed):
                raise InputError(
                    f"{config.path} and {config.precice} disagree on whether {self._solver} "
                    f"{direction}s {data} on {mesh}. Check its <data> tag."
                )
