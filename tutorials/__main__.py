"""python -m tutorials [CASE] [--results FOLDER]"""

import argparse
import json
import runpy
import signal
import sys
from pathlib import Path

from .tools.case import Case, print_table
from .tools.processes import ProgramError

HERE = Path(__file__).resolve().parent


def run(case: Case) -> None:
    """A case.py has `run(case)`, the `COLUMNS` of its table, and `draw(folder)`."""
    script = runpy.run_path(str(case.source / "case.py"))
    runs = script["run"](case)
    print_table(runs, script["COLUMNS"])
    (case.results / "figures.json").write_text(json.dumps(runs, indent=2))
    script["draw"](case.results / "unfolded").savefig(case.results / "picture.png")


def main() -> None:
    cases = sorted(path.parent.name for path in HERE.glob("*/metadata.yaml"))
    parser = argparse.ArgumentParser(prog="python -m tutorials", description="Run a tutorial.")
    parser.add_argument("case", nargs="?", default="flexible-blade", choices=cases)
    parser.add_argument(
        "--results",
        type=Path,
        metavar="FOLDER",
        help="write to FOLDER/CASE (default: tutorials/CASE/results)",
    )
    arguments = parser.parse_args()
    source = HERE / arguments.case
    results = arguments.results / arguments.case if arguments.results else source / "results"
    case = Case(source, results.resolve())

    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    try:
        run(case)
    except (ProgramError, OSError) as error:
        sys.exit(f"{arguments.case} failed: {error}")
    except KeyboardInterrupt:
        print(f"\n{arguments.case} was interrupted; its solvers are stopped.", file=sys.stderr)
        sys.exit(130)
    print(f"\nResults and picture.png are in {case.results}")


if __name__ == "__main__":
    main()
