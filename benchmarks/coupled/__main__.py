"""Print the tables of docs/coupling.md. Run it on an idle machine."""

from argparse import ArgumentParser

from ..measuring import print_table
from ..speed.cases import SIZES
from .iterations import iteration_rows
from .ranks import rank_rows


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.coupled", description=__doc__)
    parser.add_argument("--sizes", nargs="+", default=["20k", "200k"], choices=SIZES)
    parser.add_argument("--tables", nargs="+", choices=["iterations", "ranks"])
    arguments = parser.parse_args()
    tables = arguments.tables or ["iterations", "ranks"]
    if "iterations" in tables:
        header = ["Nodes", "Scheme", "Built-in RBF, ms", "`run`, ms", "Faster by", "In-process, ms"]
        print_table("One coupled iteration", header, iteration_rows(arguments.sizes))
    if "ranks" in tables:
        header = ["Ranks", "Nodes with halo", "Set-up, CPU s", "Step, CPU ms", "Peak, MB"]
        size = arguments.sizes[-1]
        print_table(f"The busiest rank, {size} nodes", header, rank_rows(size))


if __name__ == "__main__":
    main()
