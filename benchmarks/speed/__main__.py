"""Print the speed tables of docs/benchmarks.md. Run it on an idle machine."""

from ..selection import case_parser, matching
from .cases import SIZES, generated, real_pairs
from .commands import report_commands
from .tables import report_mappings


def main() -> None:
    parser = case_parser("speed", __doc__, ["mappings", "commands"])
    parser.add_argument("--sizes", nargs="+", default=list(SIZES), choices=SIZES)
    parser.add_argument("--full", action="store_true", help="every contender on every case")
    arguments = parser.parse_args()
    if "mappings" in arguments.tables:
        cases = generated(arguments.sizes, arguments.full)
        cases |= real_pairs(arguments.folder) if arguments.folder else {}
        report_mappings(matching([cases], arguments.cases)[0], arguments.store, arguments.full)
    if "commands" in arguments.tables:
        report_commands()


if __name__ == "__main__":
    main()
