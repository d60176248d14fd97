"""Make preCICE cases, and run them with real preCICE, directly or converted."""

import json
import os
import pickle
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

from unfold_precice.cli import main
from unfold_precice.coupling.case import Case

SCHEMES = ["serial-explicit", "parallel-explicit", "serial-implicit", "parallel-implicit"]
PATIENCE = 240  # seconds; the first run may compile the kernels

_TEMPLATE = """<?xml version="1.0" encoding="UTF-8" ?>
<precice-configuration{root}>
  <log enabled="false" />
  <profiling mode="off" />

  <!-- what is coupled -->
  <data:vector name="Force"{data} />
  <data:vector name="Displacement"{data} />

  <mesh name="Fluid-Mesh" dimensions="{dimension}">
    <use-data name="Force" />
    <use-data name="Displacement" />
  </mesh>
  <mesh name="Solid-Mesh" dimensions="{dimension}">
    <use-data name="Force" />
    <use-data name="Displacement" />
  </mesh>

  <participant name="Fluid">
    <provide-mesh name="Fluid-Mesh" />
    <receive-mesh name="Solid-Mesh" from="Solid" />
    <write-data name="Force" mesh="Fluid-Mesh" />
    <read-data name="Displacement" mesh="Fluid-Mesh" />
    <mapping:{mapping} direction="write" from="Fluid-Mesh" to="Solid-Mesh" constraint="{load}" />
    <mapping:{mapping}
      direction="read"
      from="Solid-Mesh"
      to="Fluid-Mesh"
      constraint="consistent" />{fluid}
  </participant>
  <participant name="Solid">
    <provide-mesh name="Solid-Mesh" />
    <write-data name="Displacement" mesh="Solid-Mesh" />
    <read-data name="Force" mesh="Solid-Mesh" />{solid}
  </participant>

  <m2n:sockets acceptor="Fluid" connector="Solid" exchange-directory=".." />

  <coupling-scheme:{scheme}>
    <participants first="{first}" second="{second}" />
    <max-time-windows value="{windows}" />
    <time-window-size {size} />
    <exchange data="Force" mesh="Solid-Mesh" from="Fluid" to="Solid"{force} />
    <exchange data="Displacement" mesh="Solid-Mesh" from="Solid" to="Fluid"{motion} />{implicit}
  </coupling-scheme:{scheme}>
</precice-configuration>
"""
_IMPLICIT = """
    <max-iterations value="40" />
    <relative-convergence-measure data="Force" mesh="Solid-Mesh" limit="1e-7" />
    <relative-convergence-measure data="Displacement" mesh="Solid-Mesh" limit="1e-7" />
    <acceleration:IQN-ILS>{accelerated}
      <filter type="QR2" limit="1e-3" />
      <initial-relaxation value="0.5" />
      <max-used-iterations value="20" />
      <time-windows-reused value="0" />
    </acceleration:IQN-ILS>"""
_DEFAULTS = dict.fromkeys(("root", "data", "fluid", "solid", "force", "motion"), "") | {
    "dimension": 3,
    "mapping": "nearest-neighbor",
    "load": "conservative",
    "windows": 4,
    "size": 'value="0.1"',
}
REMESHING = ' experimental="true" allow-remeshing="true"'
INITIAL = ' initialize="true"'


def fsi(scheme="serial-implicit", first="Fluid", **changes):
    """The text of an ordinary case. `changes` fill the slots of the template."""
    second = "Solid" if first == "Fluid" else "Fluid"
    sent = {"Fluid": "Force", "Solid": "Displacement"}
    data = [sent[second]] if scheme.startswith("serial") else sent.values()
    accelerated = "".join(f'\n      <data name="{name}" mesh="Solid-Mesh" />' for name in data)
    implicit = _IMPLICIT.format(accelerated=accelerated) if scheme.endswith("implicit") else ""
    slots = _DEFAULTS | {"implicit": implicit} | changes
    return _TEMPLATE.format(scheme=scheme, first=first, second=second, **slots)


class Run:
    """A case in its own folder, and the processes started there."""

    def __init__(self, folder, text):
        folder.mkdir()
        self.folder, self.processes = folder, {}
        self.config, self.settings = folder / "precice-config.xml", folder / "unfold-config.xml"
        self.config.write_text(text)
        self.original = folder / "as-given.xml"
        self.original.write_text(text)
        self.solvers = [tag["name"] for tag in Case(self.config).root.all("participant")]

    def convert(self, *options):
        assert main(["convert", str(self.config), *options]) == 0
        return self

    def edit(self, old, new, path=None):
        path = path or self.settings
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new, 1))
        return self

    def start_solver(self, name, ranks=1, **options):
        script = Path(__file__).with_name("solver.py")
        self._start(name, ranks, script, name, self.original, self.config, json.dumps(options))

    def start_mapper(self, *options, ranks=1, folder="mapper"):
        self._start(
            "mapper", ranks, "-m", "unfold_precice", "run", self.settings, *options, at=folder
        )

    def go(self, mapper=(), mapper_ranks=1, both=None, **options):
        """Run all programs to their end. `options` are by solver; `both` go to each."""
        for name in self.solvers:
            self.start_solver(name, **(both or {}) | options.get(name, {}))
        if self.settings.exists() and "<bridge" in self.settings.read_text():
            self.start_mapper(*mapper, ranks=mapper_ranks)
        deadline = time.monotonic() + PATIENCE
        while None in (statuses := [p.poll() for p in self.processes.values()]):
            if any(statuses) or time.monotonic() > deadline:
                break
            time.sleep(0.05)
        assert set(statuses) == {0}, "\n".join(f"{n}:\n{self.log(n)}" for n in self.processes)
        return self

    def status(self, name):
        return self.processes[name].wait(PATIENCE)

    def log(self, name="mapper"):
        return (self.folder / f"{name}.log").read_text()

    def record(self, name):
        """One entry a window, with the ranks' parts joined."""

        def joined(parts):
            if not isinstance(parts[0], dict):
                return (
                    parts[0]
                    if np.isscalar(parts[0])
                    else np.concatenate([p for p in parts if len(p)])
                )
            return {key: joined([part[key] for part in parts]) for key in parts[0]}

        ranks = pickle.loads((self.folder / name / f"{name}.record").read_bytes())
        return [joined(window) for window in zip(*ranks, strict=True)]

    def iterations(self, name):
        return [window["iterations"] for window in self.record(name)]

    def stop(self):
        for process in self.processes.values():
            if process.poll() is None:
                process.terminate()  # mpirun passes this on to its ranks
                with suppress(subprocess.TimeoutExpired):
                    process.wait(5)
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()

    def _start(self, name, ranks, *arguments, at=None):
        folder = self.folder / (at or name)
        folder.mkdir(exist_ok=True)
        launcher = ["mpirun", "-n", str(ranks)] if ranks > 1 else []
        with (self.folder / f"{name}.log").open("w") as log:
            self.processes[name] = subprocess.Popen(
                [*launcher, sys.executable, *map(str, arguments)],
                cwd=folder,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )


def assert_same_values(run, reference, tolerance=1e-9, windows=slice(None)):
    for name in reference.solvers:
        pairs = zip(run.record(name)[windows], reference.record(name)[windows], strict=True)
        for ours, theirs in pairs:
            for part in ("read", "wrote"):
                for data, values in theirs[part].items():
                    allowed = tolerance * max(np.abs(values).max(), 1)
                    np.testing.assert_allclose(ours[part][data], values, rtol=0, atol=allowed)


def assert_same_run(run, reference, tolerance=1e-9):
    for name in reference.solvers:
        assert run.iterations(name) == reference.iterations(name)
    assert_same_values(run, reference, tolerance)
