"""Accept a joint unfolding as charts, or refuse it and name a better choice."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Indices
from ...errors import InputError
from ...settings import FIT_UNFOLDINGS, Settings
from ..embedding import Chart
from .graph import JointGraph
from .measure import MOST_SPOILT, Measure, merged
from .unfold import Unfolded

_MOST_LEFT_OUT = 0.25  # of the nodes; those in no chart fall back to barycentric weights


@dataclass(frozen=True)
class MeasuredChart(Chart):
    """`measure` has an entry for each node that the chart serves, leaving out its margin."""

    measure: Measure


class FoldError(InputError):
    """The surface did not unfold. `charts` shows how it went wrong."""

    def __init__(self, message: str, charts: list[MeasuredChart] | None = None):
        super().__init__(message)
        self.charts = charts or []


def accepted_charts(
    graph: JointGraph, pieces: list[Unfolded], settings: Settings, given: tuple[Indices, Indices]
) -> list[MeasuredChart]:
    """`given` holds the caller's number of each distinct fluid node, and of each solid node."""
    charts = [_chart(graph, unfolded, given) for unfolded in pieces]
    served = sum(unfolded.piece.owned.sum() for unfolded in pieces)
    left_out = 1 - served / np.count_nonzero(graph.areas)
    name, advice = repr(settings.unfolding), _advice(settings)
    if left_out > _MOST_LEFT_OUT:
        raise FoldError(
            f"The unfolding {name} folds {100 * left_out:.0f} % of the nodes, however the surface "
            f"is cut: the meshes are too coarse or too stretched for it. {advice}",
            charts,
        )
    measure = merged(chart.measure for chart in charts)
    if not measure.sound:
        raise FoldError(
            f"The unfolding {name} folds the surface, so values would come from the wrong place: "
            f"{100 * measure.folded.mean():.1f} % of the nodes are folded and "
            f"{100 * measure.overlapped.mean():.1f} % overlapped, where together "
            f"{100 * MOST_SPOILT:g} % is the limit. {advice}",
            charts,
        )
    return charts


def _chart(graph: JointGraph, unfolded: Unfolded, given: tuple[Indices, Indices]) -> MeasuredChart:
    nodes, coordinates = graph.origins[unfolded.piece.nodes], unfolded.coordinates
    solid = graph.is_solid[unfolded.piece.nodes]
    return MeasuredChart(
        given[0][nodes[~solid]],
        coordinates[~solid],
        given[1][nodes[solid]],
        coordinates[solid],
        unfolded.owned_measure,
    )


def _advice(settings: Settings) -> str:
    if settings.unfolding not in FIT_UNFOLDINGS:
        return "Choose 'ltsa', or the default, 'atlas'."
    if settings.neighbours < Settings.neighbours:
        return "Raise the number of neighbours, or choose the default, 'atlas'."
    return "Choose the default, 'atlas'."
