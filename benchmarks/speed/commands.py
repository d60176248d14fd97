"""The command line, timed as whole processes."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from timeit import repeat

import meshio
import numpy as np

from ..geometry import Sample
from ..measuring import print_table
from .cases import pair


def report_commands() -> None:
    print_table("Commands", ["Whole process", "Seconds"], _rows())


def _rows() -> Iterator[tuple[str, str]]:
    case = pair("blade", "20k", "shuffled")
    with TemporaryDirectory() as name:
        folder = Path(name)
        empty_caches = {"NUMBA_CACHE_DIR": f"{folder}/numba", "XDG_CACHE_HOME": f"{folder}/cache"}

        def seconds(arguments: str, runs: int) -> str:
            def run() -> None:
                command, environment = (
                    ["unfold-precice", *arguments.split()],
                    os.environ | empty_caches,
                )
                done = subprocess.run(
                    command, cwd=folder, env=environment, capture_output=True, text=True
                )
                if done.returncode:
                    raise RuntimeError(f"unfold-precice {arguments} failed: {done.stderr}")

            return f"{median(repeat(run, number=1, repeat=runs)):.2f}"

        def map_seconds(cells: bool, runs: int) -> str:
            _write(folder / "fluid.vtu", case.fluid, cells)
            _write(folder / "solid.vtu", case.solid, cells)
            return seconds("map fluid.vtu solid.vtu --data pressure -o mapped.vtu", runs)

        yield "`--help`", seconds("--help", 5)
        yield "The first `map`, which compiles the kernels", map_seconds(False, 1)
        yield "`map`, 20k nodes, bare points", map_seconds(False, 3)
        yield "`map`, 20k nodes, with cells", map_seconds(True, 3)


def _write(path: Path, sample: Sample, cells: bool) -> None:
    blocks = [("quad", *sample.cells)] if cells else [("vertex", np.arange(len(sample))[:, None])]
    meshio.write_points_cells(path, sample.points, blocks, {"pressure": sample.pressure})
