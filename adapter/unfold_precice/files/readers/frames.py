"""The local coordinate systems of solver decks."""

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats
from ...errors import InputError


def unit(vectors: ArrayLike) -> Floats:
    lengths = np.linalg.norm(np.asarray(vectors), axis=-1, keepdims=True)
    if not lengths.all():
        raise InputError("one of its coordinate systems has an axis of no length")
    return vectors / lengths


def axes_from(first: Floats, in_plane: Floats) -> Floats:
    """Rows of right-handed unit axes: along `first`, then towards `in_plane`, then across both."""
    third = unit(np.cross(first, in_plane))
    first = np.broadcast_to(unit(first), third.shape)
    return np.stack([first, np.cross(third, first), third], axis=-2)


def cartesian(kind: str, coordinates: Floats) -> Floats:
    """Of rectangular, cylindrical (r, angle, z) or spherical (r, polar, azimuth) coordinates."""
    if kind == "R":
        return coordinates
    radius, angle, last = coordinates[:, 0], np.radians(coordinates[:, 1]), coordinates[:, 2]
    if kind == "S":
        radius, angle, last = radius * np.sin(angle), np.radians(last), radius * np.cos(angle)
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle), last])
