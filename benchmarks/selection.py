"""The options by which both benchmarks choose their cases."""

from argparse import ArgumentParser, ArgumentTypeError
from fnmatch import fnmatch
from pathlib import Path

from .accuracy.cases import Cases


def case_parser(name: str, description: str | None, tables: list[str]) -> ArgumentParser:
    parser = ArgumentParser(prog=f"python -m benchmarks.{name}", description=description)
    parser.add_argument("folder", nargs="?", type=_folder, help="real cases, one folder each")
    parser.add_argument("--cases", nargs="+", default=["*"], help="names or patterns: 'blade*'")
    parser.add_argument("--tables", nargs="+", default=tables, choices=tables)
    parser.add_argument("--store", type=Path, help="keep preCICE's results here, and reuse them")
    return parser


def matching(groups: list[Cases], patterns: list[str]) -> list[Cases]:
    """The cases of each group that the patterns name. Exits if there are none at all."""
    chosen = [
        {name: build for name, build in cases.items() if any(fnmatch(name, p) for p in patterns)}
        for cases in groups
    ]
    if not any(chosen):
        known = dict.fromkeys(name for cases in groups for name in cases)
        raise SystemExit(f"No case matches {' '.join(patterns)}. Choose from: {', '.join(known)}.")
    return chosen


def _folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise ArgumentTypeError(f"{text} is not a folder")
    return Path(text)
