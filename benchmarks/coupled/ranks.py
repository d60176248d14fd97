"""What a rank pays for its share. CPU time counts, so that ranks may outnumber cores."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np

from unfold_precice import set_threads
from unfold_precice.coupling.cells import Nodes
from unfold_precice.coupling.config import Flow, Pair
from unfold_precice.coupling.mapping import WholeMapping
from unfold_precice.coupling.parallel.split import SplitMapping

from ..measuring import peak_megabytes
from ..speed.cases import pair

_STEPS = 20
_NODES_AT_SCALE = 150_000  # a thousandth of 100M, and half as much again for the halo


def rank_rows(size: str) -> Iterator[list[object]]:
    case = pair("blade", size, "shuffled")
    with TemporaryDirectory() as folder:
        for side in ("fluid", "solid"):
            np.save(Path(folder, side), getattr(case, side).points)
        measured = []
        for count in (1, 2, 4):
            launch = ["mpirun", "-n", str(count), sys.executable, "-m", __name__, folder]
            printed = subprocess.run(launch, check=True, stdout=subprocess.PIPE, timeout=900).stdout
            measured.append(json.loads(printed))
            yield _row(count, *measured[-1])
    nodes, *costs = np.transpose(measured)
    fitted = [np.polyval(np.polyfit(nodes, cost, 1), _NODES_AT_SCALE) for cost in costs]
    yield _row("1,000, for 100M nodes (estimate)", _NODES_AT_SCALE, *fitted)


def _row(ranks: object, nodes: float, setup: float, step: float, megabytes: float) -> list[object]:
    return [ranks, f"{nodes:,.0f}", f"{setup:.1f}", f"{1e3 * step:.1f}", f"{megabytes:.0f}"]


def _measure(folder: str) -> None:
    """Leaves out the exchange between ranks, where MPI burns CPU time while it waits."""
    from mpi4py import MPI

    world = MPI.COMM_WORLD
    set_threads(1)
    fluid, solid = (
        Nodes(np.array(np.load(Path(folder, name), "r")[world.rank :: world.size]))
        for name in ("fluid.npy", "solid.npy")
    )
    flows = [Flow("p", "f", "s", "solid", "consistent"), Flow("u", "s", "f", "fluid", "consistent")]
    settings = Pair("f", "s", flows, {"uncovered": "nearest"})
    if world.size > 1:
        fluid, solid = SplitMapping(settings, None, world).distribute(fluid, solid)
    mapping, values = WholeMapping(settings, None), (fluid.points[:, 0].copy(), solid.points)
    clock = [process_time()]
    mapping.update(fluid, solid)
    for _ in range(_STEPS):
        for flow, given in zip(flows, values, strict=True):
            mapping.map(flow, given)
        clock.append(process_time())
    times = np.diff(clock)
    nodes = len(fluid.points) + len(solid.points)
    figures = world.gather([nodes, times[0], np.median(times[1:]), peak_megabytes()])
    if figures:
        print(json.dumps(np.max(figures, axis=0).tolist()))


if __name__ == "__main__":
    _measure(sys.argv[1])
