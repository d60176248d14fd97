"""One bridge on one rank, from start to exit."""

import atexit
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, cast

from ..optional import require_precice
from .bridge import Bridge
from .case import Case
from .config import Config, Coupling
from .links.direct import DirectLink
from .links.hooked import HookedLink
from .links.link import Link
from .links.rendezvous import await_solver
from .parallel.conductor import Conductor, follow, wait_quietly
from .parallel.regions import Slab, known_slabs
from .transfer import Transfer


def work(config: Config, case: Case, coupling: Coupling, leave: Callable[[], NoReturn]) -> NoReturn:
    require_precice()
    from mpi4py import MPI

    def finish() -> NoReturn:
        MPI.Finalize()
        leave()

    world = MPI.COMM_WORLD.Dup()
    transfer = Transfer(config, case, coupling.pairs, world, logs=world.rank == 0)
    slabs = known_slabs(config, case, coupling, transfer, world)
    ranks, conductor = world if slabs else MPI.COMM_SELF, None
    if ranks.size < world.size:
        if world.rank > 0:
            follow(transfer, world)
            finish()
        conductor = Conductor(transfer, world)
        transfer = cast(Transfer, conductor)
    links = [
        _link(case, name, coupling, transfer, ranks, slabs)
        for name in (coupling.relay, coupling.deputy)
    ]
    bridge = Bridge(coupling, links[0], links[1], transfer)
    bridge.connect(lambda link: _await_solvers(link, config.wait))
    bridge.run()
    if conductor:
        conductor.dismiss()
    # The ranks of both participants share one communicator, which the first finalize() clears.
    # The relay sent last, and so has data to flush.
    _close(links if ranks.size == 1 else links[:1], finish)


def _link(
    case: Case,
    name: str,
    coupling: Coupling,
    transfer: Transfer,
    ranks: Any,
    slabs: dict[str, Slab] | None,
) -> Link:
    if case.is_hooked(name):
        return HookedLink(case, name, transfer, ranks)
    meshes = [tag["name"] for tag in case.named("participant", name).all("receive-mesh")]
    slabs = slabs or {mesh: Slab(case.dimension(mesh)) for mesh in meshes}
    substeps = coupling.substeps if name == coupling.relay else 1
    return DirectLink(case, name, transfer, ranks, slabs=slabs, substeps=substeps)


def _await_solvers(link: Link, seconds: float) -> None:
    for solver in link.solvers:
        folder = Path()
        if link.ranks.rank == 0:
            folder = await_solver(link.case, solver, link.name, seconds)
        wait_quietly(link.ranks)
        os.chdir(link.ranks.bcast(folder))


def _close(links: list[Link], finish: Callable[[], NoReturn]) -> NoReturn:
    def close_the_rest() -> NoReturn:
        while links:
            links.pop(0).close()
        finish()

    # A participant with Python actions shuts the interpreter down when it is finalized, and would
    # crash on return. By then its connections are closed, so the rest is done on the way out.
    atexit.register(close_the_rest)
    close_the_rest()
