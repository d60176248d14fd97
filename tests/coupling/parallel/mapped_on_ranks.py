"""`mpirun mapped_on_ranks.py FOLDER`: map the arrays of given.npz, dealt out to the ranks."""

import sys
from pathlib import Path

import numpy as np
from mpi4py import MPI

from unfold_precice.coupling.cells import Nodes
from unfold_precice.coupling.config import Flow, Pair
from unfold_precice.coupling.parallel.split import SplitMapping

world, folder = MPI.COMM_WORLD, Path(sys.argv[1])
given = {
    name: np.array_split(values, world.size)[world.rank]
    for name, values in np.load(folder / "given.npz").items()
}
flows = [
    Flow("pressure", "f", "s", "solid", "consistent"),
    Flow("force", "f", "s", "solid", "conservative"),
    Flow("displacement", "s", "f", "fluid", "consistent"),
]
flows = [flow for flow in flows if flow.data in given]
mapping = SplitMapping(Pair("f", "s", flows, {}), None, world)
mapping.update(Nodes(given["fluid"]), Nodes(given["solid"]))
mapped = {flow.data: world.allgather(mapping.map(flow, given[flow.data])) for flow in flows}
if world.rank == 0:
    np.savez(folder / "mapped.npz", **{name: np.concatenate(p) for name, p in mapped.items()})
