"""`unfold-precice compare`: the paper's methods and baselines on the user's own meshes."""

import argparse
import logging
from pathlib import Path

from ..comparison.names import METHODS, USUAL_METHODS
from ..errors import InputError
from ..optional import MissingDependency, require
from ..settings import INTERPOLATIONS, UNCOVERED_RULES
from .inputs import add_input_options, read_inputs
from .options import (
    add_frame_options,
    add_paper_options,
    add_threads_option,
    chosen_settings,
    use_threads,
)

HELP = "map a field there and back by the paper's methods, and print and plot time and errors"

_PICTURES = (".png", ".svg", ".pdf")
_USUAL_PICTURE = Path("comparison.png")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    add = parser.add_argument
    add("--data", required=True, metavar="NAME", help="a field of the fluid")
    add(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help=f"the plot: {', '.join(_PICTURES)} (default: {_USUAL_PICTURE})",
    )
    add(
        "--methods",
        nargs="+",
        action="extend",
        choices=(*METHODS, "all"),
        metavar="NAME",
        help=f"any of {', '.join(METHODS)}, or all (default: {', '.join(USUAL_METHODS)})",
    )
    add(
        "--interpolation",
        choices=INTERPOLATIONS,
        help="in the paper's unfoldings (default: quadratic-least-squares)",
    )
    add("--uncovered", choices=UNCOVERED_RULES, help="for nodes that the other mesh does not reach")
    add_frame_options(parser)
    add_paper_options(parser)
    add_threads_option(parser)


def run(arguments: argparse.Namespace) -> None:
    from ..comparison import table
    from ..comparison.methods import compare
    from ..comparison.plot import plot_comparison
    from ..comparison.round_trip import NEAR_ZERO

    picture = _picture(arguments.output)
    fluid, solid = read_inputs(arguments, [picture] if picture else [])
    field = fluid.field(arguments.data)
    mesh, methods = fluid.mesh_for(field), arguments.methods or USUAL_METHODS
    use_threads(arguments)
    chosen = METHODS if "all" in methods else methods
    pending = compare(mesh, solid.mesh, field.values, chosen, **chosen_settings(arguments))
    title = (
        f"Round trip of {arguments.data}: {len(mesh.points):,} fluid and "
        f"{len(solid.mesh.points):,} solid nodes"
    )
    print(f"{title}\n\n{table.header()}", flush=True)
    outcomes = []
    for outcome in pending:
        outcomes.append(outcome)
        print(table.row(outcome), flush=True)
    print("\nErrors are |P - P'| / 2, and relative ones |P - P'| / (2 |P|).")
    if trips := [outcome.errors for outcome in outcomes if outcome.errors is not None]:
        print(
            f"{trips[0].near_zero:,} nodes are near zero (under {100 * NEAR_ZERO:g} % of the "
            "largest |P|) and left out of the relative error."
        )
    for outcome in outcomes:
        if outcome.refusal:
            print(f"{outcome.method}: {outcome.refusal}")
    if not trips:
        raise InputError("No method could map this pair. The reasons are listed above.")
    if picture:
        plot_comparison(picture, outcomes, mesh.points, title)
        print(f"Wrote {picture}")


def _picture(asked: Path | None) -> Path | None:
    """Where to plot. Without matplotlib there is still the table, unless a plot was asked for."""
    if asked and asked.suffix.lower() not in _PICTURES:
        raise InputError(f"Cannot plot to {asked}. End its name in {', '.join(_PICTURES)}.")
    try:
        require("matplotlib.figure", "paper")
    except MissingDependency as error:
        if asked:
            raise
        logging.getLogger(__name__).warning("There will be no plot. %s", error)
        return None
    return asked or _USUAL_PICTURE
