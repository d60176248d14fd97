"""The `unfold-precice` command.

Each subcommand is a module with `HELP`, `add_arguments(parser)` and `run(arguments)`. They import
what is heavy inside `run`, so that `--help` answers at once.
"""

import argparse
import logging
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from ..errors import InputError
from ..optional import MissingDependency

_PROGRAM = "unfold-precice"
_SUBCOMMANDS = ["map", "report", "compare", "convert", "run"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    arguments = _parser().parse_args(argv)
    try:
        with _logging_to_stderr(logging.WARNING if arguments.quiet else logging.INFO):
            return arguments.run(arguments) or 0
    except (InputError, MissingDependency, OSError) as error:
        print(f"{_PROGRAM}: error: {_message(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"{_PROGRAM}: interrupted", file=sys.stderr)
        return 130


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any):
        super().__init__(allow_abbrev=False, **options)
        # Before Python 3.14, argparse takes -1e-3 for an option.
        self._negative_number_matcher = re.compile(r"-\.?\d")


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(_PROGRAM, version(_PROGRAM))
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog=_PROGRAM, description="Map data between non-matching fluid and solid meshes."
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in _SUBCOMMANDS:
        module = import_module(f".{name}", __name__)
        subparser = subparsers.add_parser(name, help=module.HELP, description=module.HELP)
        module.add_arguments(subparser)
        subparser.add_argument(
            "-q", "--quiet", action="store_true", help="log only warnings and errors"
        )
        subparser.set_defaults(run=module.run)
    return parser


@contextmanager
def _logging_to_stderr(level: int) -> Iterator[None]:
    logger, handler = logging.getLogger("unfold_precice"), logging.StreamHandler()
    before = logger.level
    logger.addHandler(handler)
    logger.setLevel(level)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: logger.warning("Warning: %s", message)
            yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(before)


def _message(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)
