"""The study's own two pictures: thirteen unfoldings, and the error against l."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from unfold_precice.comparison.methods import Outcome
from unfold_precice.comparison.plot import new_figure, save_figure

from ..geometry import Sample


def plot_unfoldings(path: Path, outcomes: Sequence[Outcome], fluid: Sample) -> None:
    """The fluid's nodes, coloured by their angle round the cylinder."""
    angles = np.arctan2(fluid.points[:, 1] + 1e-9, fluid.points[:, 0]) % (2 * np.pi)
    figure = new_figure(12, 6.5)
    grid = figure.subplots(3, 5).ravel()
    for axes in grid:
        axes.set_axis_off()
    for axes, outcome in zip(grid, outcomes, strict=False):
        for chart in outcome.charts:
            colours = angles[chart.fluid_nodes]
            axes.scatter(*chart.fluid_coordinates.T, 4, colours, cmap="turbo", linewidths=0)
        axes.set_aspect("equal")
        axes.set_title(outcome.method + (" (refused)" if outcome.refusal else ""), fontsize=10)
    save_figure(figure, path)


def plot_fit_nodes(
    path: Path, counts: Sequence[int], errors: dict[str, dict[str, list[float]]]
) -> None:
    """`errors` by case and then by unfolding."""
    figure = new_figure(10, 3.5)
    for axes, case in zip(figure.subplots(1, len(errors), squeeze=False)[0], errors, strict=True):
        for name, shares in errors[case].items():
            axes.semilogy(counts, 100 * np.array(shares), marker=".", label=name)
        axes.set(title=case, xlabel="l", ylabel="Largest relative error, %")
    axes.legend()
    save_figure(figure, path)
