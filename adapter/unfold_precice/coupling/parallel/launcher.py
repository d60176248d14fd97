"""What mpirun or srun has told this process, before MPI is started."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

_RANK_VARIABLES = ("PMI_RANK", "PMIX_RANK", "OMPI_COMM_WORLD_RANK")
_LAUNCHER_PREFIXES = ("PMI", "OMPI_", "SLURM_", "HYDRA_", "MPI_LOCAL")
_HEAD_START_SECONDS = 2


def launcher_rank() -> int | None:
    return next((int(os.environ[name]) for name in _RANK_VARIABLES if name in os.environ), None)


def leave_launcher() -> None:
    """MPI will then start this process in a world of its own."""
    for name in [name for name in os.environ if name.startswith(_LAUNCHER_PREFIXES)]:
        del os.environ[name]


@contextmanager
def rank_zero_first() -> Iterator[None]:
    """Hold back a failure on the other ranks. If rank 0 shares it, the job ends meanwhile."""
    try:
        yield
    except (Exception, KeyboardInterrupt):
        if launcher_rank():
            time.sleep(_HEAD_START_SECONDS)
        raise
