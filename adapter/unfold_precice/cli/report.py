"""`unfold-precice report`: one page that says whether to trust a mapping."""

import argparse
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from .fields import add_field_options, cache_files, field_requests, start_transfer
from .inputs import add_input_options, read_inputs
from .options import add_mapping_options

if TYPE_CHECKING:
    from ..files.transfer import Mapped, Transfer

HELP = "write an HTML page, and its figures as JSON, that says whether to trust a mapping"

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("report.html"),
        metavar="PAGE",
        help="the JSON goes beside it (default: report.html)",
    )
    add_field_options(parser)
    add_mapping_options(parser)


def run(arguments: argparse.Namespace) -> None:
    requests = field_requests(arguments)
    outputs = [*report_files(arguments.output), *cache_files(arguments)]
    # Uncovered nodes are what the page is there to show; its verdict names them.
    arguments.uncovered = arguments.uncovered or "nearest"
    transfer = start_transfer(arguments, *read_inputs(arguments, outputs))
    taken = [transfer.take(request) for request in requests]
    write_transfer_report(arguments.output, transfer, [transfer.map(*pair) for pair in taken])


def report_files(page: Path | None) -> list[Path]:
    if page and page.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The report is a web page, so {page} must end in .html.")
    return [page, page.with_suffix(".json")] if page else []


def write_transfer_report(page: Path, transfer: "Transfer", mapped: "Sequence[Mapped]") -> None:
    from ..report import write_report
    from .report_fields import sample_of

    fluid, solid = (transfer.source, transfer.target)[:: 1 if transfer.to == "solid" else -1]
    samples = [sample_of(transfer, item) for item in mapped]
    interface = transfer.interface(mapped[0].given.on if mapped else "nodes")
    figures = write_report(page, interface, samples, names=(fluid.path.name, solid.path.name))
    logger.info("%s See %s.", figures["verdict"]["headline"], page)
