"""The ordinary link: it reads and writes on the solver's mesh through direct access."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ..parallel.regions import Slab
from ..waveform import Delivery, Key, Waveform
from .link import Link
from .probing import MOST_SUBSTEPS, is_straight, noise_level, sample_times


class DirectLink(Link):
    """`slabs` has this rank's part of each mesh; `substeps` is the least number to expect."""

    probes = True

    def __init__(self, *arguments: Any, slabs: dict[str, Slab], substeps: int):
        super().__init__(*arguments)
        self._slabs = slabs
        self._ids: dict[str, list[int]] = {}  # pyprecice takes a list faster than an array
        self._starts: dict[Key, tuple[int, Floats]] = {}
        self._times = [step / substeps for step in range(1, substeps + 1)]

    def _initialize(self, initial: Delivery) -> None:
        for mesh in self.meshes:
            self.precice.set_mesh_access_region(mesh, self._slabs[mesh].box)
        self.precice.initialize()
        for mesh in self.meshes:
            ids, points = self.precice.get_mesh_vertex_ids_and_coordinates(mesh)
            points = np.reshape(points, (-1, self.case.dimension(mesh)))
            owned = self._slabs[mesh].owns(points)
            self._ids[mesh] = np.asarray(ids)[owned].tolist()
            self._found(mesh, points[owned])

    def _waveforms(self, size: float) -> dict[Key, Waveform]:
        if self.scheme.members[0] == self.name and not self.repeats:
            return {key: Waveform([1.0], [self._read(key, 0.0, 0.0)]) for key in self.incoming}
        remembering = lru_cache(len(self._times) + 8)
        readers = {key: remembering(partial(self._sample, key, size)) for key in self.incoming}
        probed = [key for key, tag in self.incoming.items() if self.scheme.has_substeps(tag)]
        if probed and not (self.scheme.first_sets_window and self.scheme.members[1] == self.name):
            self._times = self._probe([readers[key] for key in probed], size)
        return {
            key: Waveform(self._times, [read(time) for time in self._times])
            for key, read in readers.items()
        }

    def _probe(self, readers: list[Any], size: float) -> list[float]:
        levels = [noise_level(read, self._times, size) for read in readers]
        levels = np.max(self.ranks.allgather(levels), axis=0)

        def straight(start: float, end: float) -> bool:
            pairs = zip(readers, levels, strict=True)
            here = all(is_straight(read, start, end, noise) for read, noise in pairs)
            return all(self.ranks.allgather(here))

        times = sample_times(straight, self._times)
        if times is None:
            raise InputError(
                f"{' or '.join(self.solvers)} takes over {MOST_SUBSTEPS} steps in time window "
                f'{self.window}. Shorten the window, or set substeps="false" on its exchanges.'
            )
        return times

    def _sample(self, key: Key, size: float, time: float) -> Floats:
        """The value at a window's start is the same in all its iterations."""
        if time > 0:
            return self._read(key, size, time)
        if key not in self._starts or self._starts[key][0] != self.window:
            self._starts[key] = self.window, self._read(key, size, 0.0)
        return self._starts[key][1]

    def _read(self, key: Key, size: float, time: float) -> Floats:
        values = self.precice.read_data(*key, self._ids[key[0]], time * size)
        return self._checked(key, np.reshape(values, (-1, *self.case.value_shape(*key))))

    def _write(self, delivery: Delivery, time: float, size: float) -> None:
        for key in self.outgoing:
            ids, values = self._ids[key[0]], delivery.values(key, time)
            if len(ids):
                shape = (len(ids), *self.case.value_shape(*key))
                self.precice.write_data(*key, ids, np.broadcast_to(values, shape))
