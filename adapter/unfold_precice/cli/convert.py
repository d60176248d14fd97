"""`unfold-precice convert`."""

import argparse
from pathlib import Path

HELP = "make a preCICE case map through unfold-precice; keeps the original"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("config", type=Path, metavar="precice-config.xml")
    add("--dry-run", action="store_true", help="show the difference, and change nothing")
    add(
        "--fluid",
        action="append",
        metavar="SOLVER",
        help="the participant that is the fluid (default: worked out from the data)",
    )
    add(
        "--cells",
        action="append",
        metavar="MESH",
        help="ask the solver for this mesh's cells (default: where the case asks already)",
    )
    form = parser.add_mutually_exclusive_group().add_argument
    form(
        "--in-process",
        action="store_true",
        help="no mapper process: all solvers use unfold_precice.Participant",
    )
    form(
        "--in-process-for",
        action="append",
        metavar="SOLVER",
        help="the same, when only this solver does",
    )


def run(arguments: argparse.Namespace) -> None:
    from ..coupling.conversion.files import convert
    from ..coupling.conversion.plan import Choices

    choices = Choices(
        fluids=tuple(arguments.fluid or ()),
        cells=tuple(arguments.cells or ()),
        in_process=None if arguments.in_process else tuple(arguments.in_process_for or ()),
    )
    for line in convert(arguments.config, choices, arguments.dry_run):
        print(line)
