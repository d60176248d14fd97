"""The preCICE calls that all the solvers make alike."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from precice import Participant

from ..models.surface import Surface

CONFIG = "../precice-config.xml"


class Iteration(NamedTuple):
    """`time` is the end of the window, and `step` its length. Counts start at 1."""

    window: int
    number: int
    total: int
    time: float
    step: float

    def report(self, state: str) -> None:
        print(f"  window {self.window}, iteration {self.number}: {state}", flush=True)


def define_mesh(participant: Participant, name: str, surface: Surface) -> np.ndarray:
    """Returns the ids of the vertices."""
    ids = participant.set_mesh_vertices(name, surface.points)
    if participant.requires_mesh_connectivity_for(name):
        participant.set_mesh_triangles(name, ids[surface.triangles])
    return ids


def iterations(participant: Participant) -> Iterator[Iteration]:
    """The coupling loop of a solver that finds a steady state, and so has nothing to restore."""
    participant.initialize()
    window, number, total, start = 1, 1, 1, 0.0
    while participant.is_coupling_ongoing():
        participant.requires_writing_checkpoint()
        step = participant.get_max_time_step_size()
        yield Iteration(window, number, total, start + step, step)
        participant.advance(step)
        number, total = number + 1, total + 1
        if not participant.requires_reading_checkpoint():
            window, number, start = window + 1, 1, start + step
    participant.finalize()
