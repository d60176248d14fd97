"""Run the methods on one pair of meshes and one field."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, as_floats
from ..errors import InputError, require_choice
from ..interface import Interface
from ..mesh import Mesh
from ..settings import Settings
from ..unfolding.joint.measure import Measure, merged
from ..unfolding.joint.verdict import FoldError, MeasuredChart
from . import baselines
from .names import BASELINES, METHODS, USUAL_METHODS
from .round_trip import RoundTrip, round_trip_errors

_PAPERS_OWN = ("interpolation", "neighbours", "fit_nodes", "landmark_share", "cutting_plane")


@dataclass(frozen=True)
class Outcome:
    """How one method did. `errors` is None if there is a `refusal`.

    seconds: the set-up and one mapping in each direction.
    charts: of the paper's unfoldings, folded ones too.
    """

    method: str
    seconds: float
    errors: RoundTrip | None
    charts: Sequence[MeasuredChart] = ()
    refusal: str = ""

    @property
    def measure(self) -> Measure | None:
        return merged(chart.measure for chart in self.charts) if self.charts else None


def compare(
    fluid: Mesh | ArrayLike,
    solid: Mesh | ArrayLike,
    values: ArrayLike,
    methods: Sequence[str] = USUAL_METHODS,
    **settings: Any,
) -> Iterator[Outcome]:
    """Map the fluid's `values` to the solid and back by each method, yielding as it goes.

    `settings` are those of `Interface`. The paper's unfoldings use its quadratic fit unless
    `interpolation` says otherwise; "atlas" is the default mapping, untouched by the paper's
    settings. Input that no method could use is refused at once.
    """
    for method in methods:
        require_choice("method", method, METHODS)
    if "unfolding" in settings:
        raise InputError("Name the unfoldings to compare in `methods`.")
    papers = {"interpolation": "quadratic-least-squares", **settings}
    shared = {name: value for name, value in settings.items() if name not in _PAPERS_OWN}
    checked = Settings(unfolding="ltsa", **papers)
    default = Interface(fluid, solid, **shared)  # also loads the kernels, which no row should pay
    field = as_floats("Values", values)
    default.to_fluid(default.to_solid(field), rigid=False)

    def outcome(method: str) -> Outcome:
        start, charts = perf_counter(), []
        try:
            if method in BASELINES:
                returned = _by_baseline(method, default.fluid, default.solid, field, checked)
            else:
                chosen = shared if method == "atlas" else {**papers, "unfolding": method}
                interface = Interface(default.fluid, default.solid, **chosen)
                returned = interface.to_fluid(interface.to_solid(field), rigid=False)
                charts = [] if method == "atlas" else _measured(interface.embedding)
        except InputError as error:
            charts = error.charts if isinstance(error, FoldError) else []
            return Outcome(method, perf_counter() - start, None, charts, str(error))
        return Outcome(method, perf_counter() - start, round_trip_errors(field, returned), charts)

    return map(outcome, dict.fromkeys(methods))


def _measured(charts: Sequence[object]) -> list[MeasuredChart]:
    return [chart for chart in charts if isinstance(chart, MeasuredChart)]


def _by_baseline(name: str, fluid: Mesh, solid: Mesh, values: Floats, settings: Settings) -> Floats:
    builders: dict[str, Callable[[Mesh, Floats], baselines.Mapper]] = {
        "nearest-neighbour": baselines.nearest_neighbour,
        "least-squares-3d": partial(baselines.least_squares_3d, fit_nodes=settings.fit_nodes),
        "projection": baselines.projection,
        "rbf": baselines.rbf,
    }
    if settings.transform:
        solid = Mesh(settings.transform.apply(solid.points), list(solid.cells))
    there = builders[name](fluid, solid.points)(values)
    return np.asarray(builders[name](solid, fluid.points)(there))
