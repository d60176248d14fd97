"""How many nodes get their value from the wrong face of a thin body."""

from pathlib import Path

import numpy as np

from ..geometry import away_from_edges
from ..measuring import print_table
from ..reference import Transfer
from .cases import Case, Cases
from .contenders import BARE, CELLS, NEAREST, PROJECTION, SPLINES, by_precice, by_us


def wrong_faces(case: Case, store: Path | None) -> dict[str, int]:
    """The nodes counted, and each contender's misses, in both directions together."""
    transfers = [Transfer("solid", case.fluid.face), Transfer("fluid", case.solid.face)]
    pairs = [(case.fluid, case.solid), (case.solid, case.fluid)]
    counted = [away_from_edges(source, target, case.chord) for source, target in pairs]
    counts = {"nodes": int(sum(map(np.sum, counted)))}
    for name, mapped in (by_precice(case, transfers, store) | by_us(case, transfers)).items():
        if all(values is not None for values in mapped):
            counts[name] = sum(
                int((np.abs(values - target.face)[nodes] > 0.5).sum())
                for values, (_, target), nodes in zip(mapped, pairs, counted, strict=True)
            )
    radii = [count for name, count in counts.items() if name.startswith("C6")]
    return counts | ({"C6": min(radii)} if radii else {})


def report_faces(cases: Cases, store: Path | None) -> None:
    counts = {name: wrong_faces(build(), store) for name, build in cases.items()}
    columns = ["nodes", NEAREST, PROJECTION, SPLINES, "C6", CELLS, BARE]
    rows = [[name, *(row.get(column, "-") for column in columns)] for name, row in counts.items()]
    totals = [
        sum(row[column] for row in counts.values())
        if all(column in row for row in counts.values())
        else "-"
        for column in columns
    ]
    header = ["Case", "Nodes counted", "Nearest neighbour", "Projection", "TPS", "Best C6"]
    print_table("Wrong face", [*header, "Ours, cells", "Ours, bare"], [*rows, ["All", *totals]])
