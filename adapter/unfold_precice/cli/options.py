"""The options of every subcommand that builds a mapping."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..settings import INTERPOLATIONS, UNCOVERED_RULES, UNFOLDINGS, Settings

if TYPE_CHECKING:
    from ..interface import Interface
    from ..mesh import Mesh


def add_mapping_options(parser: argparse.ArgumentParser) -> None:
    """One option for each field of `Settings`, and `--threads` and `--cache`."""
    add_method_options(parser)
    add_frame_options(parser)
    add_paper_options(parser)
    add_threads_option(parser)
    parser.add_argument(
        "--cache", type=Path, metavar="FILE", help="keep the mapping here, and reuse it if it fits"
    )


def add_method_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the mapping (the defaults need no tuning)").add_argument
    for name, choices in (("unfolding", UNFOLDINGS), ("interpolation", INTERPOLATIONS)):
        listed = f"{', '.join(choices)} (default: {getattr(Settings, name)})"
        add(f"--{name}", choices=choices, metavar="NAME", help=listed)
    add(
        "--bounded",
        action="store_true",
        default=None,
        help="keep each value within its neighbours' range, for shocks and temperatures",
    )
    add(
        "--uncovered",
        choices=UNCOVERED_RULES,
        help=f"for nodes that the other mesh does not reach (default: {Settings.uncovered})",
    )


def add_frame_options(parser: argparse.ArgumentParser) -> None:
    title = "units and frames (x_fluid = scale * rotation @ x_solid + shift)"
    add = parser.add_argument_group(title).add_argument
    add("--scale", type=float, help="0.001 for a solid in mm and a fluid in m")
    add(
        "--rotation",
        type=float,
        nargs="+",
        metavar="R",
        help="degrees about x, y and z (one angle in 2D), or a matrix row by row",
    )
    add("--shift", type=float, nargs="+", metavar="X", help="in the fluid's units")


def add_paper_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the paper's methods").add_argument
    add("--neighbours", type=int, metavar="K", help="neighbours of a node in the unfolding")
    add("--fit-nodes", type=int, metavar="L", help="nodes in each least-squares fit")
    add("--landmark-share", type=float, metavar="S", help="share of nodes that are landmarks")
    add(
        "--cutting-plane",
        type=float,
        nargs="+",
        metavar="X",
        help="where to cut a closed surface: a point, then a normal",
    )


def add_threads_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--threads", type=int, metavar="N", help="default: the cores, up to 8")


def use_threads(arguments: argparse.Namespace) -> None:
    from ..threads import set_threads

    set_threads(arguments.threads)


def chosen_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keywords for `Interface` that the user has set."""
    from ..transform import Transform

    def given(kind: type) -> dict[str, Any]:
        values = {field.name: getattr(arguments, field.name, None) for field in fields(kind)}
        return {name: value for name, value in values.items() if value is not None}

    settings = given(Settings)
    if frame := given(Transform):
        settings["transform"] = Transform(**frame)
    return settings


def build_interface(arguments: argparse.Namespace, fluid: "Mesh", solid: "Mesh") -> "Interface":
    """Build, or load from `--cache`, the mapping that `add_mapping_options` describes."""
    from ..interface import Interface

    use_threads(arguments)
    settings = chosen_settings(arguments)
    if arguments.cache:
        return Interface.cached(arguments.cache, fluid, solid, **settings)
    return Interface(fluid, solid, **settings)
