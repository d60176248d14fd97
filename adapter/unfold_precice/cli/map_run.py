"""The work of `unfold-precice map`, kept apart so that `--help` does not import it."""

import argparse
import logging
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from tqdm import tqdm

from ..atomic import replacing
from ..errors import InputError
from ..files import Field, protect_inputs, read_mesh
from ..files.names import listed
from ..files.requests import Request
from ..files.results import Result
from ..files.series import Step, is_series, listed_steps, numbered_steps
from ..files.transfer import Mapped, Transfer
from ..files.writing import is_deck, output_format, write_results
from .fields import cache_files, field_requests, start_transfer
from .inputs import read_inputs
from .report import report_files, write_transfer_report

logger = logging.getLogger(__name__)


def map_files(arguments: argparse.Namespace) -> None:
    """No output appears unless all of them are complete."""
    requests, for_deck = field_requests(arguments), any(list(map(is_deck, arguments.output)))
    if for_deck and arguments.to == "fluid":
        raise InputError("Solver decks are for the solid. Write a .vtu or .csv file.")
    if not 0 < arguments.load_set < 10**8:
        raise InputError(f"--load-set must be from 1 to 99999999, not {arguments.load_set}.")
    side = "fluid" if arguments.to == "solid" else "solid"
    given = getattr(arguments, side)
    steps, series = _steps(given, arguments.series)
    series |= any(path.suffix.lower() == ".pvd" for path in arguments.output)
    names = [_numbered(path, len(steps)) if series else [path] for path in arguments.output]
    collections = {
        path.with_suffix(".pvd"): files
        for path, files in zip(arguments.output, names, strict=True)
        if series and output_format(path) == "vtu"
    }
    outputs = [file for files in names for file in files]
    outputs += [*collections, *report_files(arguments.report), *cache_files(arguments)]
    protect_inputs(outputs, [given, *(step.path for step in steps)])
    first = argparse.Namespace(**vars(arguments) | {side: steps[0].path})
    transfer = start_transfer(arguments, *read_inputs(first, outputs))
    if not requests:
        fields = listed(transfer.source.field_names)
        raise InputError(f"Say what to map with --data. {transfer.source.path} has: {fields}.")

    pieces: list[Path] = []
    with ExitStack() as staged:
        total = len(steps) * len(requests)
        bar = tqdm(
            total=total,
            unit="field",
            disable=arguments.quiet or total == 1,
            delay=0 if series else 2,
        )
        progress = staged.enter_context(bar)
        for index, step in enumerate(steps):
            if index:
                before = transfer.source
                transfer.advance(read_mesh(step.path, before.sets, before.mesh.dimension))
                pieces += transfer.source.files[1:]
            mapped = []
            for request, field in _taken(transfer, requests, for_deck):
                mapped.append(transfer.map(request, field, for_deck))
                progress.update()
            for files in names:
                scratch = staged.enter_context(replacing(files[index]))
                write_results(scratch, transfer.target, _results(mapped), arguments.load_set)
        for path, files in collections.items():
            from ..files.writers.vtu import write_collection

            times = [step.time for step in steps]
            write_collection(
                staged.enter_context(replacing(path)), list(zip(times, files, strict=True))
            )
        progress.close()
        protect_inputs(outputs, pieces)
        if arguments.report:
            write_transfer_report(arguments.report, transfer, mapped)
    for item in mapped:
        logger.info("%s", _describe(item))
    written = (str(files[0]) + f" to {files[-1].name}" * (len(files) > 1) for files in names)
    logger.info("Wrote %s.", ", ".join([*written, *map(str, collections)]))


def _steps(source: Path, files: Sequence[Path] | None) -> tuple[list[Step], bool]:
    if files:
        named = {path.resolve(): path for path in (source, *files)}
        return numbered_steps(list(named.values())), True
    return (listed_steps(source), True) if is_series(source) else ([Step(0.0, source)], False)


def _numbered(path: Path, count: int) -> list[Path]:
    suffix = ".vtu" if output_format(path) == "vtu" else path.suffix
    digits = max(4, len(str(count - 1)))
    return [path.with_name(f"{path.stem}_{index:0{digits}}{suffix}") for index in range(count)]


def _taken(
    transfer: Transfer, requests: Sequence[Request], for_deck: bool
) -> list[tuple[Request, Field]]:
    taken = [transfer.take(request, for_deck) for request in requests]
    for load, count in Counter(request.load for request, _ in taken).items():
        if for_deck and count > 1:
            raise InputError(
                f"{count} fields give {load}, and a deck takes one. Write a deck for each; "
                "--cache keeps the set-up between them."
            )
    return taken


def _results(mapped: Sequence[Mapped]) -> list[Result]:
    """The forces of several pressures are told apart by those pressures' names."""
    counts = Counter(item.result.name for item in mapped)
    return [
        item.result._replace(name=f"{item.given.name}_{item.result.name}")
        if counts[item.result.name] > 1 and item.result.name != item.given.name
        else item.result
        for item in mapped
    ]


def _describe(item: Mapped) -> str:
    values, how = item.result.values, item.request.load or item.request.constraint
    if item.request.load == "forces" or item.request.constraint == "conservative":
        totals = ", ".join(f"{total:.9g}" for total in values.sum(axis=0).ravel())
        return f"{item.given.name!r} as {how}: total ({totals})"
    return f"{item.given.name!r} as {how}: from {values.min():.6g} to {values.max():.6g}"
