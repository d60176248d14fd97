"""Run two solvers that only write and read, and collect what preCICE mapped."""

import multiprocessing
import os
import pickle
import time
from collections.abc import Sequence
from dataclasses import dataclass
from multiprocessing.connection import wait
from pathlib import Path
from tempfile import TemporaryDirectory

from unfold_precice.arrays import Floats, Indices

from ..geometry import Sample
from ..measuring import peak_megabytes
from .configuration import Mapping, Transfer, configuration
from .profiling import mapping_times

_PATIENCE_SECONDS = 900


@dataclass(frozen=True)
class Outcome:
    """The values of each transfer, and the costs in the process that mapped them."""

    values: list[Floats]
    setup_seconds: float
    step_seconds: float
    megabytes: float


def run_precice(
    fluid: Sample, solid: Sample, mapping: Mapping, transfers: Sequence[Transfer], steps: int = 1
) -> Outcome | None:
    """Returns None if preCICE stops on this mapping, as it does at a singular matrix."""
    # A fork server starts in milliseconds, and hands the solvers none of this process's memory.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    with TemporaryDirectory() as name:
        folder = Path(name)
        text = configuration(mapping, transfers, fluid.points.shape[1], steps)
        (folder / "precice-config.xml").write_text(text)
        solvers = [
            context.Process(
                target=_solver,
                args=(folder, side, sample.points, sample.simplices, transfers),
                daemon=True,
            )
            for side, sample in (("fluid", fluid), ("solid", solid))
        ]
        for solver in solvers:
            solver.start()
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline and not any(solver.exitcode for solver in solvers):
            running = [solver.sentinel for solver in solvers if solver.is_alive()]
            if not running:
                break
            wait(running, 1)
        failed = any(solver.exitcode != 0 for solver in solvers)
        for solver in solvers:  # one that fails at start-up leaves its peer waiting
            solver.kill()
            solver.join()
        if failed:
            log = "".join(path.read_text() for path in folder.glob("*.log"))
            if any(sign in log for sign in ("not invertable", "could not be assigned")):
                return None
            raise RuntimeError(f"preCICE failed with {mapping}:\n{log}")
        read, _ = pickle.loads((folder / "fluid.result").read_bytes())
        more, megabytes = pickle.loads((folder / "solid.result").read_bytes())
        values = [(read | more)[index] for index in range(len(transfers))]
        return Outcome(values, *mapping_times(folder), megabytes)


def _solver(
    folder: Path, side: str, points: Floats, simplices: Indices, transfers: Sequence[Transfer]
) -> None:
    os.chdir(folder)
    log = os.open(f"{side}.log", os.O_WRONLY | os.O_CREAT)
    os.dup2(log, 1)
    os.dup2(log, 2)
    import precice

    participant = precice.Participant(side, "precice-config.xml", 0, 1)
    nodes = participant.set_mesh_vertices(side, points)
    if len(simplices) and participant.requires_mesh_connectivity_for(side):
        connect = (
            participant.set_mesh_edges if points.shape[1] == 2 else participant.set_mesh_triangles
        )
        connect(side, nodes[simplices])
    participant.initialize()
    read = {}
    while participant.is_coupling_ongoing():
        for index, transfer in enumerate(transfers):
            if transfer.to == side:
                read[index] = participant.read_data(side, f"data{index}", nodes, 1.0)
            else:
                participant.write_data(side, f"data{index}", nodes, transfer.values)
        participant.advance(1.0)
    participant.finalize()
    Path(f"{side}.result").write_bytes(pickle.dumps((read, peak_megabytes())))
