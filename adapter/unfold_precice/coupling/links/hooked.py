"""The link for initial data, remeshing and curved waveforms, all of which direct access lacks.

preCICE calls a Python action on each stored sample: after a mesh has arrived and before data is
sent, also inside `initialize()` and `advance()`. Such hooks, in the mapper's own participant, read
and write the solver's data here. They are shown no coordinates, so the mapper has preCICE map the
coordinates of a small anchor mesh, a linear field, onto the solver's mesh.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from ...arrays import Floats
from .. import names
from ..waveform import Delivery, Key, Waveform
from .link import Link


class HookedLink(Link):
    def __init__(self, *arguments: Any):
        super().__init__(*arguments)
        self._arrived: dict[Key, dict[float, Floats]] = {key: {} for key in self.incoming}
        self._start = self._latest = 0.0
        self._failure: Exception | None = None
        for action in self.tag.all("action"):
            key = action["mesh"], action.one("target-data")["name"]
            hook = self._take if key in self.incoming else self._give
            self._register(action.one("module")["name"], partial(hook, key))

    def advance(self, size: float, delivery: Delivery, ahead: bool = False) -> None:
        for samples in self._arrived.values():
            samples.clear()
        super().advance(size, delivery, ahead)
        if not self.repeats:
            self._start = self._latest

    def _initialize(self, initial: Delivery) -> None:
        for mesh in self.meshes:
            self.precice.set_mesh_vertices(names.anchor(self.name, mesh), self._corners(mesh))
        self.precice.requires_initial_data()
        self._write(initial, 0.0, 1.0)
        self.precice.initialize()

    def _write(self, delivery: Delivery, time: float, size: float) -> None:
        self._delivery, self._size = delivery, size
        for mesh in self.meshes:
            corners = self._corners(mesh)
            ids = np.arange(len(corners))
            self.precice.write_data(names.anchor(self.name, mesh), names.POSITION, ids, corners)

    def _waveforms(self, size: float) -> dict[Key, Waveform]:
        waveforms = {}
        for key, samples in self._arrived.items():
            end = max(samples)
            times = [1 - (end - time) / size for time in samples]
            waveforms[key] = Waveform(times, [self._checked(key, v) for v in samples.values()])
        return waveforms

    def _take(self, key: Key, time: float, values: Floats) -> None:
        self._arrived[key][time] = values.reshape(-1, *self.case.value_shape(*key)).copy()

    def _give(self, key: Key, time: float, values: Floats) -> None:
        mesh, data = key
        values = values.reshape(-1, *self.case.value_shape(*key))
        self._latest = time
        if data != names.POSITION:
            values[...] = self._delivery.values(key, (time - self._start) / self._size)
        elif mesh not in self.points or not np.array_equal(values, self.points[mesh]):
            self._found(mesh, values.copy())

    def _corners(self, mesh: str) -> Floats:
        axes = np.eye(self.case.dimension(mesh))
        return np.vstack([axes, -axes])

    def _register(self, module: str, hook: Callable[[float, Floats], None]) -> None:
        def perform(time: float, _: Floats, values: Floats) -> None:
            try:
                hook(time, values)
            except Exception as error:  # preCICE would keep only its text
                self._failure = error
                raise

        sys.modules[module] = ModuleType(module)
        vars(sys.modules[module])["performAction"] = perform

    @contextmanager
    def _talking(self, window: int) -> Iterator[None]:
        try:
            with super()._talking(window):
                yield
        finally:
            if self._failure:
                raise self._failure
