"""The two mesh files that `map`, `report` and `compare` start from."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..files import MeshFile


def add_input_options(parser: argparse.ArgumentParser) -> None:
    for side in ("fluid", "solid"):
        parser.add_argument(side, type=Path, metavar=side.upper(), help=f"the {side}'s mesh file")
        parser.add_argument(
            f"--{side}-set",
            nargs="+",
            action="extend",
            default=[],
            metavar="NAME",
            help=f"use only these sets, surfaces, patches or zones of the {side}",
        )


def read_inputs(
    arguments: argparse.Namespace, outputs: Sequence[Path] = ()
) -> "tuple[MeshFile, MeshFile]":
    """The fluid and the solid. Refuses `outputs` that would replace one of their files."""
    from ..files import protect_inputs, read_pair

    fluid, solid = read_pair(
        arguments.fluid, arguments.solid, arguments.fluid_set, arguments.solid_set, outputs
    )
    protect_inputs(outputs, [*fluid.files, *solid.files])
    return fluid, solid
