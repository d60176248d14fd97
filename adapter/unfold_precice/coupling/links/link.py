"""What both kinds of link share: one preCICE participant, stepped a whole window at a time."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

from ...arrays import Floats
from ...errors import InputError
from ...optional import require_precice
from .. import names
from ..case import Case
from ..cells import exported_mesh
from ..checks import require_finite_data
from ..transfer import Transfer
from ..waveform import Delivery, Key, Waveform


class Link(ABC):
    """`ranks` are those that talk to preCICE."""

    probes = False

    def __init__(self, case: Case, name: str, transfer: Transfer, ranks: Any):
        self.case, self.name, self.transfer, self.ranks = case, name, transfer, ranks
        self.tag, self.scheme = case.named("participant", name), case.scheme_of(name)
        self.solvers = [member for member in self.scheme.members if member != name]
        self.meshes = [tag["name"] for tag in self.tag.all("receive-mesh")]
        self.incoming, self.outgoing = (
            {(tag["mesh"], tag["data"]): tag for tag in self.scheme.exchanges if tag[end] == name}
            for end in ("to", "from")
        )
        self.sends_initial_data = any(tag.flag("initialize") for tag in self.outgoing.values())
        self.points: dict[str, Floats] = {}
        self.window = 1
        self.repeats = False

    def connect(self, initial: Delivery) -> None:
        own = {tag["name"] for tag in self.tag.all("provide-mesh")}
        probed = [mesh for mesh in self.meshes if names.cell_probe(self.name, mesh) in own]
        with self._talking(self.window):
            self.precice = require_precice().Participant(
                self.name, str(self.case.path), self.ranks.rank, self.ranks.size
            )
            for mesh in probed:
                origin = [0.0] * self.case.dimension(mesh)
                self.precice.set_mesh_vertex(names.cell_probe(self.name, mesh), origin)
            self._initialize(initial)
        for mesh in probed:
            export = Path(names.CELLS_FOLDER, f"{mesh}-{self.name}.init.vtk")
            self.transfer.offer_cells(mesh, exported_mesh(export, self.case.dimension(mesh)))

    def receive(self, size: float) -> dict[Key, Waveform]:
        """The solvers' latest data, for a window of this size."""
        with self._talking(self.window):
            return self._waveforms(size)

    def advance(self, size: float, delivery: Delivery, ahead: bool = False) -> None:
        """One iteration of a window. `repeats` then says whether another must follow.

        `ahead` says that the call returns only when the solver has computed the next window.
        """
        with self._talking(self.window + ahead):
            self.precice.requires_writing_checkpoint()
            sets_size = self.scheme.first_sets_window and self.scheme.members[0] == self.name
            for start, end in pairwise([0.0, *delivery.times]):
                self._write(delivery, end, size)
                last = end == 1 and not sets_size
                self.precice.advance(self.remaining() if last else (end - start) * size)
            self.repeats = self.precice.requires_reading_checkpoint()
        self.window += not self.repeats

    def remaining(self) -> float:
        return self.precice.get_max_time_step_size()

    def is_ongoing(self) -> bool:
        return self.precice.is_coupling_ongoing()

    def close(self) -> None:
        self.precice.finalize()

    @abstractmethod
    def _initialize(self, initial: Delivery) -> None: ...

    @abstractmethod
    def _waveforms(self, size: float) -> dict[Key, Waveform]: ...

    @abstractmethod
    def _write(self, delivery: Delivery, time: float, size: float) -> None: ...

    def _found(self, mesh: str, points: Floats) -> None:
        self.points[mesh] = points
        self.transfer.set_points(mesh, points)

    def _checked(self, key: Key, values: Floats) -> Floats:
        mesh, data = key
        ahead = self.scheme.serial and self.scheme.members[0] != self.name
        window = self.window if ahead or self.repeats else max(self.window - 1, 1)
        require_finite_data(
            self.incoming[key]["from"], mesh, data, self.points[mesh], values, window
        )
        return values

    @contextmanager
    def _talking(self, window: int) -> Iterator[None]:
        try:
            yield
        except RuntimeError as error:
            raise InputError(
                f"The coupling with {' or '.join(self.solvers)} ended in time window "
                f"{window}. If the solver stopped, its log says why. preCICE says: {error}"
            ) from error
