"""A stand-in solver for any case: `solver.py NAME ORIGINAL-CONFIG CONFIG OPTIONS-AS-JSON`.

It reads and writes what the original configuration gives it. Each vertex answers to what it reads,
to its own past and to time, so any fault in lag, substeps or initial data changes the record.
"""

import json
import os
import pickle
import signal
import sys
from pathlib import Path

import numpy as np
from mpi4py import MPI
from shapes import sheet

from unfold_precice.coupling.case import Case

name, case, config = sys.argv[1], Case(Path(sys.argv[2])), sys.argv[3]
option = json.loads(sys.argv[4]).get
world, declared = MPI.COMM_WORLD, case.named("participant", name)
if option("wrapped"):
    from unfold_precice import Participant
else:
    from precice import Participant


def define(count, shift):
    for tag in declared.all("provide-mesh"):
        mesh = tag["name"]
        whole, cells = sheet(case.dimension(mesh), count, shift)
        whole *= option("scale", 1)
        busy = world.size - option("empty_ranks", 0)
        points[mesh] = [*np.array_split(whole, busy), *[whole[:0]] * world.size][world.rank]
        ids[mesh] = participant.set_mesh_vertices(mesh, points[mesh])
        if participant.requires_mesh_connectivity_for(mesh):
            assert not option("without_cells"), "asked for cells"
            add = (
                participant.set_mesh_edges
                if whole.shape[1] == 2
                else participant.set_mesh_triangles
            )
            add(mesh, cells)


def write(time, response):
    written = {}
    for number, tag in enumerate(declared.all("write-data")):
        mesh, data = tag["mesh"], tag["name"]
        waves = np.sin(points[mesh] + points[mesh][:, :1] + number + 3 * time * option("pace", 1))
        values = waves * option("forcing", 1) + response[:, None]
        values = values if case.value_shape(mesh, data) else values[:, 0]
        if option("spoils_in") == window:
            values[3] = np.nan
        participant.write_data(mesh, data, ids[mesh], values)
        written[data] = values
    return written


def read(time):
    return {
        tag["name"]: participant.read_data(tag["mesh"], tag["name"], ids[tag["mesh"]], time)
        for tag in declared.all("read-data")
    }


def at_rest():
    return np.zeros(len(next(iter(points.values()))))


def drive(*readings):
    columns = [np.c_[values].sum(axis=1) for r in readings for values in r.values() if len(values)]
    return option("gain", 0.3) * np.mean(columns, axis=0) if columns else 0


participant = Participant(option("alias", name), config, world.rank, world.size)
points, ids, record, window, iterations = {}, {}, [], 1, 0
define(option("count", 7), option("shift", 0))
state, time, step = at_rest(), 0.0, 0
if participant.requires_initial_data():
    write(0.0, state)
participant.initialize()
shares = option("shares", [1])  # of each window, for a solver that subcycles
while participant.is_coupling_ongoing():
    if participant.requires_writing_checkpoint():
        checkpoint = state, time
    if option("killed_in") == window:
        os.kill(os.getpid(), signal.SIGKILL)
    if option("stalls_in") == window:
        Path(f"{name}.stalled").touch()
        signal.pause()
    if option("own_steps"):
        size, readings = option("own_steps") * (1 + window % 3), [read(0)]
    else:
        size = participant.get_max_time_step_size() * shares[step] / sum(shares[step:])
        readings = [read(share * size) for share in option("read_at", [0, 0.4, 1])]
    state, time = option("memory", 0.5) * state + drive(*readings), time + size
    step, seen = (step + 1) % len(shares), dict(points)
    if str(window) in option("remesh", {}) and participant.is_time_window_complete():
        for mesh in points:
            participant.reset_mesh(mesh)
        define(*option("remesh")[str(window)])
        checkpoint, state = (at_rest(), time - size), at_rest()
    written = write(time, state)
    participant.advance(size)
    iterations += step == 0
    if participant.requires_reading_checkpoint():
        state, time = checkpoint
    elif participant.is_time_window_complete():
        record.append(
            {"iterations": iterations, "points": seen, "read": readings[-1], "wrote": written}
        )
        window, iterations = window + 1, 0
participant.finalize()
records = world.gather(record)
if records:
    Path(f"{name}.record").write_bytes(pickle.dumps(records))
