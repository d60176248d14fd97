"""Reproduce the paper's study: print its tables as Markdown, and draw its pictures."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from unfold_precice.comparison import table
from unfold_precice.comparison.methods import Outcome, compare
from unfold_precice.comparison.names import USUAL_METHODS
from unfold_precice.comparison.plot import plot_comparison
from unfold_precice.settings import FIT_UNFOLDINGS, UNFIT_UNFOLDINGS

from ..measuring import print_table
from . import published
from .cases import Case, blade_case, cylinder_case, nozzle_case
from .fit_nodes import largest_relative_errors
from .pictures import plot_fit_nodes, plot_unfoldings
from .speed import speed_rows

_PARTS = ("cylinder", "blade", "nozzle", "fit-nodes", "speed")
_FIT_NODES = (6, 8, 10, 12, 14, 17, 20, 25, 30)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.study", description=__doc__)
    add = parser.add_argument
    add("--parts", nargs="+", choices=_PARTS, default=_PARTS)
    add("--scale", type=float, default=1.0, help="of the nodes along each direction")
    add("-o", "--output", type=Path, default=Path("build/study"), help="folder for the pictures")
    arguments = parser.parse_args(argv)
    folder, scale = arguments.output, arguments.scale
    folder.mkdir(parents=True, exist_ok=True)
    print("The meshes are generated stand-ins: the paper's own are not available.")
    cases = {"blade": blade_case(scale), "nozzle": nozzle_case(scale)}
    if "cylinder" in arguments.parts:
        _unfold_cylinder(cylinder_case(scale), folder)
    for name, case in cases.items():
        if name in arguments.parts:
            _map_pressure(name, case, folder)
    if "fit-nodes" in arguments.parts:
        _vary_fit_nodes(cases, folder)
    if "speed" in arguments.parts:
        points = np.vstack([sample.points for sample in cases["nozzle"][:2]])
        header = ("Algorithm", "Seconds", "scikit-learn", "Ratio")
        print_table(f"Beside scikit-learn, on {len(points):,} nodes", header, speed_rows(points))
    print(f"\nThe pictures are in {folder}.")


def _outcomes(case: Case, methods: Sequence[str], **chosen: str) -> list[Outcome]:
    fluid, solid, settings = case
    return list(compare(fluid.mesh(), solid.mesh(), fluid.pressure, methods, **settings, **chosen))


def _title(name: str, case: Case) -> str:
    return f"The {name}: {len(case.fluid):,} and {len(case.solid):,} nodes"


def _unfold_cylinder(case: Case, folder: Path) -> None:
    outcomes = _outcomes(case, FIT_UNFOLDINGS + UNFIT_UNFOLDINGS)
    rows = (
        [
            each.method,
            *table.measure_cells(each)[1:],
            "refused" if each.refusal else "accepted",
            "fit" if each.method in FIT_UNFOLDINGS else "unfit",
        ]
        for each in outcomes
    )
    header = ("Unfolding", *table.MEASURE_COLUMNS[1:], "Here", "The paper")
    print_table(_title("3/4 cylinder", case), header, rows)
    plot_unfoldings(folder / "cylinder.png", outcomes, case.fluid)


def _map_pressure(name: str, case: Case, folder: Path) -> None:
    outcomes = _outcomes(case, USUAL_METHODS)
    (spline,) = _outcomes(case, ["ltsa"], interpolation="polyharmonic")
    outcomes.insert(-1, replace(spline, method="ltsa, polyharmonic"))
    reported = (published.LARGEST_RELATIVE[name], published.TIMES[name])
    rows = (
        [
            each.method,
            *table.error_cells(each),
            *(column.get(each.method, "") for column in reported),
        ]
        for each in outcomes
    )
    header = ("Method", *table.ERROR_COLUMNS, "The paper's", "The paper's time")
    print_table(_title(name, case), header, rows)
    near_zero = max(each.errors.near_zero for each in outcomes if each.errors)
    print(f"\n{near_zero} nodes are near zero, and left out of the relative error.")
    plot_comparison(folder / f"{name}.png", outcomes, case.fluid.points, _title(name, case))


def _vary_fit_nodes(cases: dict[str, Case], folder: Path) -> None:
    errors = {
        name: {each: largest_relative_errors(case, each, _FIT_NODES) for each in FIT_UNFOLDINGS}
        for name, case in cases.items()
    }
    rows = (
        [f"{name}, {unfolding}", *map(table.percent, shares)]
        for name in errors
        for unfolding, shares in errors[name].items()
    )
    print_table("Largest relative error against l", ("l", *map(str, _FIT_NODES)), rows)
    plot_fit_nodes(folder / "fit-nodes.png", _FIT_NODES, errors)


if __name__ == "__main__":
    main()
