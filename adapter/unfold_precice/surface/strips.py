"""A strip one cell thick is mapped along its section, and linearly across."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats, Indices
from ..vectors import products
from .curves import pair_numbers
from .placement import Placement
from .search import closest
from .surface import Surface


def on_section(placement: Placement) -> Placement:
    """The same rows, moved into the middle plane of a strip and placed on its section."""
    section = placement.source.section
    if section is None:
        return placement

    def flattened(points: Floats) -> Floats:
        heights = products(points - section.curve.points[0], section.axis)
        return points - np.outer(heights, section.axis)

    feet = flattened(placement.interpolate(placement.source.points))
    target = replace(placement.target, given_points=flattened(placement.target.given_points))
    location = closest(section.curve.tree, feet)._replace(gap=placement.location.gap)
    return replace(placement, source=section.curve, target=target, location=location)


def in_charts(surface: Surface, charted: Surface) -> Indices:
    """The node of `charted`, the surface itself or its section, that each node stands on."""
    if surface.section is None or not charted.is_curve:
        return np.arange(len(surface.points))
    return pair_numbers(surface.section.pairs)
