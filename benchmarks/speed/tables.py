"""The tables of set-up, step and memory."""

import sys
from math import isnan, nan
from pathlib import Path

from unfold_precice.threads import thread_count

from ..accuracy.cases import Case, Cases
from ..measuring import print_table
from .mappings import Cost, our_cost, projection_cost, rbf_cost

_LARGE = 500_000  # nodes; beyond this the RBF and the one-thread run take minutes
_QUANTITIES = [
    ("Step (ms)", "step_seconds", 1e3),
    ("Set-up (s)", "setup_seconds", 1),
    ("Peak memory (MB)", "megabytes", 1),
]


def report_mappings(cases: Cases, store: Path | None, full: bool) -> None:
    costs = {}
    for name, build in cases.items():
        print(f"Timing {name}", file=sys.stderr)
        costs[name] = _costs(build(), store, full)
    header = ["Case", "Projection", "RBF", "Ours, 1 thread", f"Ours, {thread_count()} threads"]
    header.append("RBF / ours")
    for title, quantity, unit in _QUANTITIES:
        rows = []
        for name, row in costs.items():
            figures = [unit * getattr(cost, quantity, nan) for cost in row]
            figures.append(figures[1] / figures[3])
            if quantity == "step_seconds":
                figures.append(unit * getattr(row[3], "conservative_step_seconds", nan))
            rows.append([name, *map(_text, figures)])
        print_table(title, header + ["Ours, conservative"] * (quantity == "step_seconds"), rows)


def _costs(case: Case, store: Path | None, full: bool) -> tuple[Cost | None, ...]:
    everything = full or len(case.fluid) + len(case.solid) < _LARGE
    return (
        projection_cost(case, store),
        rbf_cost(case, store) if everything else None,
        our_cost(case, 1) if everything else None,
        our_cost(case, None),
    )


def _text(figure: float) -> str:
    return "-" if isnan(figure) else f"{float(f'{figure:.3g}'):,g}"
