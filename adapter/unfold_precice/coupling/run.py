"""The mapper: check the case, then start the processes that its bridges need."""

from functools import partial
from logging import getLogger
from multiprocessing import Pipe

from ..errors import InputError
from ..threads import set_threads
from .case import Case
from .checks import require_matching_bridge, require_sound_names
from .config import Config, Coupling
from .links.rendezvous import release_solvers
from .parallel.launcher import launcher_rank
from .parallel.regions import obstacle_to_regions
from .processes import Job, run_in_children
from .worker import couple, couple_at_front, map_for_front

_log = getLogger(__name__)


def run_bridges(config: Config, bridges: list[Coupling]) -> None:
    case = Case(config.precice)
    require_sound_names(config, case)
    for bridge in bridges:
        require_matching_bridge(config, case, bridge)
    set_threads(config.threads)
    rank = launcher_rank()
    alone: list[Job] = [partial(couple, config, case, bridge) for bridge in bridges]
    jobs = alone if rank is None else _jobs_of_rank(config, case, bridges, rank)
    try:
        run_in_children(jobs)
    except BaseException:
        for bridge in [] if rank else bridges:
            release_solvers(case, bridge.relay)
            release_solvers(case, bridge.deputy)
        raise


def _jobs_of_rank(config: Config, case: Case, bridges: list[Coupling], rank: int) -> list[Job]:
    if len(bridges) > 1:
        raise InputError(
            "Under MPI each bridge is a run of its own. Start one with each of: "
            + ", ".join(f"--bridge {bridge.relay}" for bridge in bridges)
        )
    given = config, case, bridges[0]
    obstacle = obstacle_to_regions(*given)
    if rank == 0:
        scatters = f"Rank 0 receives and scatters, as {obstacle}."
        _log.info(scatters if obstacle else "Each rank receives its own region.")
    if not obstacle:
        return [partial(couple, *given)]
    front, ranks = Pipe()
    jobs = [partial(map_for_front, *given, front), partial(couple_at_front, *given, ranks)]
    return list(jobs[: 1 if rank else 2])
