"""One bridge on one rank, from start to exit."""

import atexit
import os
from multiprocessing.connection import Connection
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
from .parallel.front import Remote, serve, wait_quietly
from .parallel.launcher import leave_launcher
from .parallel.regions import Slab, own_slabs
from .processes import leave
from .transfer import Transfer


def couple(config: Config, case: Case, coupling: Coupling) -> NoReturn:
    """Talk to the solvers and map, alone or as one of the ranks."""
    world = _world()
    transfer = Transfer(config, case, coupling.pairs, world, logs=world.rank == 0)
    slabs = own_slabs(config, case, coupling, transfer, world) if world.size > 1 else None
    links = _run(config, case, coupling, transfer, world, slabs)
    # The ranks of both participants share one communicator, which the first finalize() clears.
    # The relay sent last, and so has data to flush.
    _close(links if world.size == 1 else links[:1])


def couple_at_front(config: Config, case: Case, coupling: Coupling, ranks: Connection) -> NoReturn:
    leave_launcher()
    remote = Remote(ranks)
    links = _run(config, case, coupling, cast(Transfer, remote), _world(), None)
    remote.dismiss()
    _close(links)


def map_for_front(config: Config, case: Case, coupling: Coupling, front: Connection) -> NoReturn:
    world = _world()
    serve(Transfer(config, case, coupling.pairs, world, logs=world.rank == 0), world, front)
    _close([])


def _world() -> Any:
    require_precice()
    from mpi4py import MPI

    return MPI.COMM_WORLD.Dup()


def _run(
    config: Config,
    case: Case,
    coupling: Coupling,
    transfer: Transfer,
    ranks: Any,
    slabs: dict[str, Slab] | None,
) -> list[Link]:
    relay, deputy = (
        _link(case, name, coupling, transfer, ranks, slabs)
        for name in (coupling.relay, coupling.deputy)
    )
    bridge = Bridge(coupling, relay, deputy, transfer)
    bridge.connect(lambda link: _await_solvers(link, config.wait))
    bridge.run()
    return [relay, deputy]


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


def _close(links: list[Link]) -> NoReturn:
    from mpi4py import MPI

    def close_the_rest() -> NoReturn:
        while links:
            links.pop(0).close()
        MPI.Finalize()
        leave(0)

    # A participant with Python actions shuts the interpreter down when it is finalized, and would
    # crash on return. By then its connections are closed, so the rest is done on the way out.
    atexit.register(close_the_rest)
    close_the_rest()
