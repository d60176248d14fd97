"""Time iterations between solvers that only write and read."""

import multiprocessing
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

from unfold_precice.arrays import Floats
from unfold_precice.cli import main as command

from ..reference.configuration import Mapping, Transfer, configuration
from ..speed.cases import pair

_PATIENCE_SECONDS = 900


def iteration_rows(sizes: list[str]) -> Iterator[list[object]]:
    for size in sizes:
        case = pair("blade", size, "shuffled")
        points = {"fluid": case.fluid.points, "solid": case.solid.points}
        radius = 5 * case.fluid.size / len(case.fluid) ** 0.5
        transfers = [Transfer("solid", points["fluid"][:, 0]), Transfer("fluid", points["solid"])]
        for scheme in ("serial-explicit", "serial-implicit"):
            explicit = scheme.endswith("explicit")
            text = configuration(Mapping.compact_c6(radius), transfers, 3, 11 if explicit else 3)
            text = text.replace('mode="all"', 'mode="off"').replace("serial-explicit", scheme)
            if not explicit:
                text = text.replace("<participants", '<max-iterations value="3"/><participants')
            direct, bridge, inside = (
                1e3 * _seconds(text, points, form) for form in ("direct", "bridge", "in-process")
            )
            times = [f"{direct:.1f}", f"{bridge:.1f}", f"{direct / bridge:.1f}×", f"{inside:.1f}"]
            yield [size, scheme, *times]


def _seconds(text: str, points: dict[str, Floats], form: str) -> float:
    context = multiprocessing.get_context("spawn")
    with TemporaryDirectory() as name:
        config = Path(name, "precice-config.xml")
        config.write_text(text)
        if form != "direct":
            with redirect_stdout(StringIO()):
                command(["convert", str(config), *["--in-process"] * (form == "in-process")])
        with context.Pool(2) as pool:
            solvers = [
                pool.apply_async(_solver, (config, side, points[side], form == "in-process"))
                for side in points
            ]
            if form == "bridge":
                mapper = [sys.executable, "-m", "unfold_precice", "run", "-q", "unfold-config.xml"]
                subprocess.run(mapper, cwd=name, check=True, timeout=_PATIENCE_SECONDS)
            return [solver.get(_PATIENCE_SECONDS) for solver in solvers][0]


def _solver(config: Path, side: str, points: Floats, wrapped: bool) -> float:
    """The median time of an iteration, the first three left out."""
    import logging

    import precice

    import unfold_precice

    logging.basicConfig(level=logging.WARNING)
    os.chdir(config.parent)
    participant = (unfold_precice if wrapped else precice).Participant(side, str(config), 0, 1)
    nodes = participant.set_mesh_vertices(side, points)
    sent, received = ("data0", "data1") if side == "fluid" else ("data1", "data0")
    values = np.sin(points[:, 0].copy() if side == "fluid" else points)
    participant.initialize()
    clock = []
    while participant.is_coupling_ongoing():
        clock.append(perf_counter())
        participant.requires_writing_checkpoint()
        participant.read_data(side, received, nodes, 1.0)
        participant.write_data(side, sent, nodes, values * len(clock))
        participant.advance(1.0)
        participant.requires_reading_checkpoint()
    participant.finalize()
    return float(np.median(np.diff(clock[3:])))
