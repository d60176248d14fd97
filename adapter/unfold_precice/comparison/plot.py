"""A picture of a comparison: bars of time and error, and where on the fluid mesh errors lie."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats
from ..atomic import replacing
from ..optional import require
from ..vectors import principal_axes
from .methods import Outcome
from .names import BASELINES

_MAPS_IN_A_ROW = 5
_MOST_DOTS = 20_000
_DECADES = 4


def new_figure(width: float, height: float) -> Any:
    """Sized in inches. It needs no display, and leaves pyplot's state alone."""
    return require("matplotlib.figure", "paper").Figure((width, height), layout="constrained")


def save_figure(figure: Any, path: Path) -> None:
    with replacing(path) as scratch:
        figure.savefig(scratch, dpi=100)


def plot_comparison(path: Path, outcomes: Sequence[Outcome], points: Floats, title: str) -> None:
    """`points` are the fluid's nodes."""
    errors = {each.method: each.errors.absolute for each in outcomes if each.errors is not None}
    heights = [1.2 + 0.25 * len(outcomes), 0.1 + 2.2 * ceil(len(errors) / _MAPS_IN_A_ROW)]
    figure = new_figure(12, sum(heights))
    figure.suptitle(title, parse_math=False)
    top, bottom = figure.subfigures(2, height_ratios=heights)
    _draw_bars(top, outcomes)
    if errors:
        _draw_maps(bottom, errors, points)
    save_figure(figure, path)


def _draw_bars(figure: Any, outcomes: Sequence[Outcome]) -> None:
    names = [each.method + (" (refused)" if each.refusal else "") for each in outcomes]
    kinds = dict.fromkeys(BASELINES, "tab:gray") | {"atlas": "tab:orange"}
    colours = [kinds.get(each.method, "tab:blue") for each in outcomes]
    trips = [each.errors for each in outcomes]
    panels = {
        "Seconds": [each.seconds for each in outcomes],
        "Largest |P − P′| / 2": [trip.absolute.max() if trip else 0 for trip in trips],
        "Largest |P − P′| / (2 |P|), %": [100 * t.largest_relative if t else 0 for t in trips],
    }
    for axes, (label, values) in zip(
        figure.subplots(1, 3, sharey=True), panels.items(), strict=True
    ):
        lengths = np.nan_to_num(values)
        is_wide = lengths.max() > 100 * lengths.min(where=lengths > 0, initial=np.inf)
        bars = axes.barh(names, lengths, color=colours, log=is_wide)
        axes.bar_label(bars, [f"{length:.3g}" if length else "" for length in lengths], padding=2)
        axes.set(xlabel=label, xmargin=0.2, ylim=(len(names) - 0.5, -0.5))


def _draw_maps(figure: Any, errors: dict[str, Floats], points: Floats) -> None:
    """Seen along the body's thinnest direction, with the largest errors in front."""
    view = np.pad(points, ((0, 0), (0, 3 - points.shape[1])))
    view = view @ principal_axes(view)[:2].T
    largest = max(values.max() for values in errors.values()) or 1.0
    scale = {"norm": "log", "vmin": largest / 10**_DECADES, "vmax": largest, "cmap": "magma_r"}
    columns = min(len(errors), _MAPS_IN_A_ROW)
    grid = figure.subplots(ceil(len(errors) / columns), columns, squeeze=False).ravel()
    for axes in grid:
        axes.set_axis_off()
    for axes, (name, values) in zip(grid, errors.items(), strict=False):
        shown = np.argsort(-values)[:: ceil(len(values) / _MOST_DOTS)][::-1]
        shades = np.maximum(values[shown], scale["vmin"])
        size = np.clip(20_000 / len(shown), 2, 20)
        dots = axes.scatter(*view[shown].T, size, shades, linewidths=0, rasterized=True, **scale)
        axes.set(title=name, aspect="equal")
    figure.colorbar(dots, ax=grid.tolist(), label="|P − P′| / 2 at each fluid node")
