"""Run a case in a folder of its own, which leaves the case's files as they are."""

import json
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .processes import run_together

Figures = dict[str, Any]
CONFIG = "precice-config.xml"

# Each replaces the nearest-neighbor mappings of a case; \1 is their attributes.
_RBF = r"<mapping:rbf-pum-direct\1><basis-function:{} /></mapping:rbf-pum-direct>"
BUILT_IN = {
    "nearest-neighbor": r"\g<0>",
    "nearest-projection": r"<mapping:nearest-projection\1/>",
    "rbf-thin-plate-splines": _RBF.format("thin-plate-splines"),
    "rbf-compact-c6": _RBF.format('compact-polynomial-c6 support-radius="0.2"'),
}


@dataclass(frozen=True)
class Case:
    """Each run has a folder in `results`, and returns what its solvers put in figures.json."""

    source: Path
    results: Path

    def run_unfolded(self, *options: str, name: str = "unfolded") -> Figures:
        """`options` are those of `unfold-precice convert`."""
        folder = self.new_folder(name)
        shutil.copyfile(self.source / CONFIG, folder / CONFIG)
        run_together({folder: ["unfold-precice", "convert", CONFIG, *options]})
        return self.start(folder, sorted(self.source.glob("*/run.sh")))

    def run_built_in(self, mapping: str) -> Figures:
        return self._run_direct(mapping, BUILT_IN[mapping])

    def run_matching(self) -> Figures:
        """The reference: both solvers couple at the same nodes, so nothing is interpolated."""
        return self._run_direct("matching", BUILT_IN["nearest-neighbor"], ["--matching"])

    def new_folder(self, name: str) -> Path:
        print(f"\n== {self.source.name}: {name}", flush=True)
        folder = self.results / name
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir(parents=True)
        return folder

    def start(
        self, folder: Path, scripts: Sequence[Path], solid_options: Sequence[str] = ()
    ) -> Figures:
        commands = {}
        for script in scripts:
            name = script.parent.name
            commands[folder / name] = [script, *(solid_options if name.startswith("solid") else ())]
        run_together(commands)
        figures: Figures = {}
        for path in sorted(folder.glob("*/figures.json")):
            figures |= json.loads(path.read_text())
        return figures

    def _run_direct(self, name: str, mapping: str, solid_options: Sequence[str] = ()) -> Figures:
        folder = self.new_folder(name)
        config = (self.source / CONFIG).read_text()
        (folder / CONFIG).write_text(re.sub(r"<mapping:nearest-neighbor([^>]*)/>", mapping, config))
        solvers = [*self.source.glob("fluid-*/run.sh"), *self.source.glob("solid-*/run.sh")]
        return self.start(folder, solvers, solid_options)


def save_figures(**figures: float | list[float]) -> None:
    """For a solver: leave its headline results in its folder."""
    Path("figures.json").write_text(json.dumps(figures, indent=2))


def print_table(rows: dict[str, Figures], columns: dict[str, str]) -> None:
    """In Markdown. `columns` maps each heading to a format string over a row's figures."""
    table = [["Run", *columns]]
    table += [
        [name, *(cell.format(**row) for cell in columns.values())] for name, row in rows.items()
    ]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    table.insert(1, ["-" * width for width in widths])
    print()
    for line in table:
        print("|", " | ".join(map(str.ljust, line, widths)), "|")
