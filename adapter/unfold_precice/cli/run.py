"""`unfold-precice run`."""

import argparse
from dataclasses import replace
from pathlib import Path

from ..errors import InputError, require_choice
from .options import add_threads_option

HELP = "be the mapper process of a converted case; also under mpirun"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("config", type=Path, metavar="unfold-config.xml")
    add("--wait", type=float, metavar="SECONDS", help="for each solver to start (default: 120)")
    add("--log-balances", action="store_true", help="log forces and moments in each time window")
    add("--bridge", metavar="RELAY", help="run only this one of several bridges, as mpirun needs")
    add_threads_option(parser)


def run(arguments: argparse.Namespace) -> None:
    from ..coupling.parallel.launcher import rank_zero_first

    with rank_zero_first():
        _run(arguments)


def _run(arguments: argparse.Namespace) -> None:
    from ..coupling.config import read_config
    from ..coupling.run import run_bridges

    config = read_config(arguments.config)
    if arguments.wait is not None and not arguments.wait > 0:
        raise InputError(f"--wait must be a positive number of seconds, not {arguments.wait}.")
    config = replace(
        config,
        threads=config.threads if arguments.threads is None else arguments.threads,
        wait=arguments.wait or config.wait,
        log_balances=arguments.log_balances or config.log_balances,
    )
    bridges = {bridge.relay: bridge for bridge in config.bridges}
    if not bridges:
        raise InputError(
            f"{arguments.config} has no <bridge>. An in-process case needs only its solvers."
        )
    if arguments.bridge is not None:
        require_choice("bridge", arguments.bridge, bridges)
        bridges = {arguments.bridge: bridges[arguments.bridge]}
    run_bridges(config, list(bridges.values()))
