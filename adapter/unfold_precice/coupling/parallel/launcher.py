"""What mpirun or srun has told this process, before MPI is started."""

import os

_RANK_VARIABLES = ("PMI_RANK", "PMIX_RANK", "OMPI_COMM_WORLD_RANK")
_LAUNCHER_PREFIXES = ("PMI", "OMPI_", "SLURM_", "HYDRA_", "MPI_LOCAL")


def launcher_rank() -> int | None:
    return next((int(os.environ[name]) for name in _RANK_VARIABLES if name in os.environ), None)


def leave_launcher() -> None:
    """MPI will then start this process in a world of its own."""
    for name in [name for name in os.environ if name.startswith(_LAUNCHER_PREFIXES)]:
        del os.environ[name]
