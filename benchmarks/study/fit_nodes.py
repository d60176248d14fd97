"""The error against l. Each surface is unfolded once, since ISOMAP takes minutes."""

from collections.abc import Sequence

import numpy as np

from unfold_precice.comparison.round_trip import round_trip_errors
from unfold_precice.interpolation.least_squares import least_squares_weights
from unfold_precice.interpolation.rows import rows_of
from unfold_precice.settings import Settings
from unfold_precice.surface.matching import match
from unfold_precice.surface.surface import surface_of
from unfold_precice.unfolding.joint.jointly import JointUnfolding

from .cases import Case


def largest_relative_errors(case: Case, unfolding: str, counts: Sequence[int]) -> list[float]:
    fluid, solid = (surface_of(each.points, each.cells, None, 3) for each in case[:2])
    on_fluid, on_solid = match(fluid, solid)
    placements = {"solid": on_fluid, "fluid": on_solid}
    covered = {side: np.ones(len(placements[side].nodes), bool) for side in placements}
    settings = Settings(unfolding, "quadratic-least-squares", **case.settings)
    joint = JointUnfolding(placements, covered, settings)
    pressure = case.fluid.pressure[fluid.given_of]
    errors = []
    for count in counts:
        values = pressure
        for side, placement in placements.items():
            stencils = joint.stencils(side, count)
            weights = least_squares_weights(stencils, count)
            rows = rows_of(placement, stencils, *weights, covered[side])
            values = placement.at_nodes(rows.matrix @ values)
        errors.append(round_trip_errors(pressure, values).largest_relative)
    return errors
