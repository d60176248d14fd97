"""`unfold-precice map`: fields from one mesh file to another."""

import argparse
from pathlib import Path

from .fields import add_field_options
from .inputs import add_input_options
from .options import add_mapping_options

HELP = "map fields from one mesh file to another, or turn them into a solver's loads"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    add = parser.add_argument
    add(
        "-o",
        "--output",
        type=Path,
        action="append",
        required=True,
        metavar="FILE",
        help=".vtu, .csv, .inp (CalculiX, Abaqus) or .bdf (Nastran); may be repeated",
    )
    add("--report", type=Path, metavar="PAGE", help="also write this HTML report")
    add(
        "--series",
        type=Path,
        nargs="+",
        action="extend",
        metavar="FILE",
        help="further time steps of the source; a .pvd source needs no list",
    )
    add("--load-set", type=int, default=1, metavar="ID", help="Nastran's SID (default: 1)")
    add_field_options(parser)
    add_mapping_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from .map_run import map_files

    map_files(arguments)
