"""Outcomes as the rows of a Markdown table that also lines up in a terminal."""

from collections.abc import Sequence
from math import isnan

from .methods import Outcome
from .names import METHODS

ERROR_COLUMNS = ("Seconds", "Largest error", "RMS error", "Largest relative")
MEASURE_COLUMNS = ("Pieces", "Folded", "Overlapped", "Distortion")
_COLUMNS = ("Method".ljust(max(map(len, METHODS))), *ERROR_COLUMNS, *MEASURE_COLUMNS)


def header() -> str:
    return f"{_line(_COLUMNS)}\n{_line(['-' * len(name) for name in _COLUMNS])}"


def row(outcome: Outcome) -> str:
    return _line([outcome.method, *error_cells(outcome), *measure_cells(outcome)])


def error_cells(outcome: Outcome) -> list[str]:
    seconds, errors = f"{outcome.seconds:.2f}", outcome.errors
    if errors is None:
        return [seconds, "refused", "", ""]
    largest = errors.absolute.max()
    return [seconds, f"{largest:.2e}", f"{errors.rms:.2e}", percent(errors.largest_relative)]


def measure_cells(outcome: Outcome) -> list[str]:
    measure = outcome.measure
    if measure is None:
        return [""] * len(MEASURE_COLUMNS)
    shares = (f"{100 * flags.mean():.1f} %" for flags in (measure.folded, measure.overlapped))
    return [str(len(outcome.charts)), *shares, f"{measure.distortion:.3g}"]


def percent(share: float) -> str:
    return "" if isnan(share) else f"{float(f'{100 * share:.3g}'):g} %"


def _line(cells: Sequence[str]) -> str:
    padded = (cell.rjust(len(name)) for cell, name in zip(cells[1:], _COLUMNS[1:], strict=True))
    return f"| {cells[0].ljust(len(_COLUMNS[0]))} | {' | '.join(padded)} |"
