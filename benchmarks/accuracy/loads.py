"""Balances and smoothness of conservatively mapped forces."""

from pathlib import Path

import numpy as np

from unfold_precice.arrays import Flags, Floats

from ..geometry import Sample, imbalance
from ..measuring import print_table
from ..reference import Transfer
from .cases import Case, Cases
from .contenders import BARE, CELLS, NEAREST, PROJECTION, SPLINES, by_precice, by_us

_COLUMNS = {
    NEAREST: "Nearest neighbour",
    PROJECTION: "Projection",
    SPLINES: "TPS",
    "C6": "Best C6",
    CELLS: "Ours, cells",
    BARE: "Ours, bare",
}
_DIRECTION = np.array([2, 3, 6]) / 7
Figures = dict[str, tuple[float, ...]]  # by contender


def load_figures(case: Case, store: Path | None) -> tuple[Figures, Figures]:
    """Force and moment lost from the pressure load; least and most of a uniform traction."""
    fluid, solid = case.fluid, case.solid
    forces = -fluid.pressure[:, None] * fluid.lumped(fluid.area_vectors)
    traction = np.outer(fluid.areas, _DIRECTION)
    transfers = [Transfer("solid", values, "conservative") for values in (forces, traction)]
    balances: Figures = {}
    shares: Figures = {}
    interior = _interior(solid)
    for name, (loads, even) in (
        by_precice(case, transfers, store) | by_us(case, transfers)
    ).items():
        if loads is not None and even is not None:
            balances[name] = imbalance(fluid.points, forces, solid.points, loads)
            share: Floats = (even @ _DIRECTION / solid.areas)[interior]
            if len(share):
                shares[name] = share.min(), share.max()
    return balances, shares


def report_loads(cases: Cases, store: Path | None) -> None:
    figures = {name: load_figures(build(), store) for name, build in cases.items()}
    header = ["Case", *_COLUMNS.values()]
    print_table(
        "Force / moment lost",
        header,
        ([name, *_texts(pair[0], "{:.0e} / {:.0e}", 0)] for name, pair in figures.items()),
    )
    print_table(
        "Nodal load over the node's share of the area",
        header,
        (
            [name, *_texts(pair[1], "{:.2f} to {:.2f}", 1)]
            for name, pair in figures.items()
            if pair[1]
        ),
    )


def _texts(figures: Figures, form: str, ideal: float) -> list[str]:
    texts = []
    for column in _COLUMNS:
        found = [pair for name, pair in figures.items() if name.startswith(column)]
        best = min(found, key=lambda pair: max(abs(value - ideal) for value in pair), default=None)
        texts.append(form.format(*best).replace("e-0", "e-") if best else "-")
    return texts


def _interior(sample: Sample) -> Flags:
    """The nodes more than two cells from any border or sharp edge; none if ribs branch off."""
    cells = sample.simplices
    distinct, uses = np.unique(np.sort(sample.sides), axis=0, return_counts=True)
    outer = np.linalg.norm(sample.lumped(sample.area_vectors), axis=1) < 0.5 * sample.areas
    outer[distinct[uses == 1]] = True
    for _ in range(2):
        outer[cells[outer[cells].any(axis=1)]] = True
    return ~outer & (uses.max() <= 2)
