"""All the mappings of a coupling, rebuilt when a mesh changes and only then."""

from collections.abc import Iterator
from contextlib import contextmanager
from logging import getLogger
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..mesh import Mesh
from .balances import balance
from .case import Case
from .cells import Nodes, matched
from .config import Config, Flow, Pair
from .mapping import WholeMapping
from .parallel.split import SplitMapping

_log = getLogger(__name__)


class Transfer:
    """Each of `ranks` holds any part of each mesh, or none, and all make the same calls."""

    def __init__(self, config: Config, case: Case, pairs: list[Pair], ranks: Any, logs: bool):
        self._config, self._ranks, self._logs = config, ranks, logs
        self._pairs = {(pair.fluid, pair.solid): pair for pair in pairs}
        self.mappings: dict[tuple[str, str], WholeMapping | SplitMapping] = {}
        for meshes, pair in self._pairs.items():
            title = " and ".join(meshes) if logs else None
            whole = ranks.size == 1
            self.mappings[meshes] = (
                WholeMapping(pair, title) if whole else SplitMapping(pair, title, ranks)
            )
        used = {mesh for meshes in self._pairs for mesh in meshes}
        self._files = {mesh: self._read(case, mesh) for mesh in used & config.meshes.keys()}
        self._nodes: dict[str, Nodes] = {}
        self._outdated = set(self._pairs)
        self._latest: dict[Flow, tuple[Floats, Floats]] = {}

    def set_points(self, mesh: str, points: Floats) -> None:
        remeshed, nodes = mesh in self._nodes, Nodes(points)
        if template := self._files.get(mesh):
            file = self._config.meshes[mesh].file
            try:
                nodes = matched(points, template)
            except InputError as error:
                if not remeshed:
                    raise InputError(
                        f"{mesh} is not the mesh in {file}: {error}. Check the file, its sets and "
                        "its units. A mesh of face centres takes no file."
                    ) from error
                _log.warning("%s has left the mesh in %s, and is now bare points.", mesh, file)
        self._replace(mesh, nodes)

    def offer_cells(self, mesh: str, template: Mesh | None) -> None:
        """The cells that the solver sent. Those of a mesh file come first."""
        if template is not None and self._nodes[mesh].template is None:
            self._replace(mesh, matched(self._nodes[mesh].points, template))

    def prepare(self) -> None:
        """Build now what would otherwise be built on first use."""
        for meshes in self._pairs:
            self._update(meshes)

    def map(self, flow: Flow, values: Floats) -> Floats:
        meshes = _meshes(flow)
        self._update(meshes)
        with self._naming(f"{flow.data} from {flow.source} to {flow.target}"):
            mapped = self.mappings[meshes].map(flow, values)
        if self._config.log_balances and flow.constraint == "conservative":
            self._latest[flow] = values, mapped
        return mapped

    def log_balances(self, window: int) -> None:
        """Of each conservative data, as it was last mapped."""
        for flow, both in self._latest.items():
            frame = self._pairs[_meshes(flow)].settings.get("transform")
            points = [self._nodes[mesh].points for mesh in (flow.source, flow.target)]
            text = balance(flow, points, both, frame, self._ranks)
            if self._logs:
                _log.info("Time window %d, %s", window, text)
        self._latest.clear()

    def _replace(self, mesh: str, nodes: Nodes) -> None:
        self._nodes[mesh] = nodes
        self._outdated |= {meshes for meshes in self._pairs if mesh in meshes}
        self._latest = {f: both for f, both in self._latest.items() if mesh not in _meshes(f)}

    def _update(self, meshes: tuple[str, str]) -> None:
        if meshes in self._outdated:
            with self._naming(f"between {meshes[0]} (fluid) and {meshes[1]} (solid)"):
                self.mappings[meshes].update(*(self._nodes[mesh] for mesh in meshes))
            self._outdated.remove(meshes)

    def _read(self, case: Case, mesh: str) -> Mesh | None:
        from ..files import read_mesh

        hints = self._config.meshes[mesh]
        return read_mesh(hints.file, hints.sets, case.dimension(mesh)).mesh if hints.file else None

    @contextmanager
    def _naming(self, what: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise type(error)(
                f"Cannot map {what}: {error} Settings go in {self._config.path}."
            ) from error

    def bounds(self, mesh: str) -> Floats | None:
        """Lowest and highest coordinates by the mesh's file, if it has one."""
        template = self._files.get(mesh)
        return np.quantile(template.points, [0, 1], axis=0) if template else None


def _meshes(flow: Flow) -> tuple[str, str]:
    return (flow.source, flow.target) if flow.to == "solid" else (flow.target, flow.source)
