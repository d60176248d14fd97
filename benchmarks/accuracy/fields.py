"""The errors of pressure and of displacement."""

from collections.abc import Iterator
from math import inf
from pathlib import Path
from statistics import geometric_mean

from ..geometry import displacement, relative_error
from ..measuring import print_table
from ..reference import Transfer
from .cases import Case, Cases
from .contenders import BARE, CELLS, NEAREST, PROJECTION, SPLINES, by_precice, by_us

Errors = dict[str, float]  # by contender; infinite where it gave no result
_EQUAL_BELOW = 1e-5  # pressure errors


def field_errors(case: Case, store: Path | None) -> tuple[Errors, Errors]:
    """Of pressure on the solid, and of displacement on the fluid."""
    motion, exact_motion = (
        displacement(s.points, case.fluid.points) for s in (case.solid, case.fluid)
    )
    transfers = [Transfer("solid", case.fluid.pressure), Transfer("fluid", motion)]
    results = by_precice(case, transfers, store) | by_us(case, transfers)
    pressure, moved = (
        {
            name: inf if (values := mapped[index]) is None else relative_error(values, exact)
            for name, mapped in results.items()
        }
        for index, exact in enumerate((case.solid.pressure, exact_motion))
    )
    return pressure, moved


def report_fields(cases: Cases, store: Path | None) -> None:
    errors = {name: field_errors(build(), store) for name, build in cases.items()}
    pressure, motion = ({name: pair[index] for name, pair in errors.items()} for index in (0, 1))
    header = ["Case", "Nearest neighbour", "Projection", "TPS", "Best C6 (radius)"]
    header += ["Ours, cells", "Gain", "Ours, bare", "Gain"]
    gains = {
        (field, form): {name: gain(row, form) for name, row in rows.items() if form in row}
        for field, rows, gain in (("p", pressure, _pressure_gain), ("u", motion, _motion_gain))
        for form in (CELLS, BARE)
    }
    for title, field, rows in (("Pressure", "p", pressure), ("Displacement", "u", motion)):
        print_table(title, header, _rows(rows, gains[field, CELLS], gains[field, BARE]))

    def summary(form: str) -> list[str]:
        on_pressure, on_motion = gains["p", form], gains["u", form]
        if not on_pressure:
            return ["-"] * 4
        worst = min(on_pressure, key=on_pressure.__getitem__)
        behind = [name for name in on_motion if motion[name][form] > motion[name][PROJECTION]]
        return [
            _mean_gain(on_pressure),
            f"{on_pressure[worst]:.2f}× ({worst})",
            _mean_gain(on_motion),
            ", ".join(behind) or "none",
        ]

    measures = [
        "Pressure: gain over preCICE's best setting, geometric mean",
        "Pressure: least gain",
        "Displacement: gain over TPS, geometric mean",
        "Displacement: cases worse than projection",
    ]
    columns = zip(measures, summary(CELLS), summary(BARE), strict=True)
    print_table("Summary", ["", "With cells", "Bare points"], columns)


def _pressure_gain(errors: Errors, form: str) -> float:
    absent = {CELLS, BARE} if form == CELLS else {CELLS, BARE, PROJECTION}
    best = min(error for name, error in errors.items() if name not in absent)
    return max(best, _EQUAL_BELOW) / max(errors[form], _EQUAL_BELOW)


def _motion_gain(errors: Errors, form: str) -> float:
    return errors[SPLINES] / errors[form]


def _mean_gain(gains: dict[str, float]) -> str:
    """Cases on which preCICE gave nothing to compare with are left out; ours count as failure."""
    known = [gain for gain in gains.values() if gain < inf]
    return f"{geometric_mean(known):.2f}×" if known and all(known) else "-"


def _rows(
    errors: dict[str, Errors], with_cells: dict[str, float], bare: dict[str, float]
) -> Iterator[list[str]]:
    for name, row in errors.items():
        radius = min((setting for setting in row if setting.startswith("C6")), key=row.__getitem__)
        texts = [name, *(_text(row[setting]) for setting in (NEAREST, PROJECTION, SPLINES))]
        texts.append(f"{_text(row[radius])} ({radius.split()[1]})")
        for form, gains in ((CELLS, with_cells), (BARE, bare)):
            texts += [_text(row[form]), f"{gains[name]:.2f}"] if form in row else ["-", "-"]
        yield texts


def _text(error: float) -> str:
    return "-" if error == inf else f"{error:.1e}".replace("e-0", "e-")
