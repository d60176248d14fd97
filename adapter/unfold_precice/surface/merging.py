"""Repeated nodes become one, unless they lie on two sheets that face apart."""

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..vectors import directions, extent, lengths, products, sums_at
from .cells import are_segments, spans
from .ordering import coincident, spatial_order

SAME = 1e-7  # of the body's size


def merge_nodes(
    points: Floats, facets: Indices | None, sides: Indices | None
) -> tuple[Floats, Indices]:
    """The distinct nodes in spatial order, and which of them each given node is."""
    unused = np.zeros(len(points), bool)
    if facets is not None:
        unused = np.bincount(facets.ravel(), minlength=len(points)) == 0
    keys = coincident(points, SAME * extent(points[~unused]))
    if (keys == np.arange(len(keys))).all():
        order = spatial_order(points)
        node_of = np.empty(len(order), np.int32)
        node_of[order] = np.arange(len(order))
        return points[order], node_of
    if facets is not None:
        keys = 3 * keys + np.where(unused, 2, _on_opposed_sheet(points, facets, keys, unused))
    if sides is not None:
        keys = keys + 3 * len(points) * np.unique(sides, return_inverse=True)[1]
    _, first, groups, counts = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    # The mean, because values are averaged too: a linear field then stays exact.
    offsets = sums_at(groups, points - points[first][groups], len(first)) / counts[:, None]
    merged = points[first] + offsets
    order = spatial_order(merged)
    return merged[order], np.argsort(order).astype(np.int32)[groups]


def _on_opposed_sheet(points: Floats, facets: Indices, leaders: Indices, unused: Flags) -> Flags:
    """Where two fans of facets cover the same ground, facing apart, flag one of them."""
    count, corners = len(points), facets.ravel()
    facing = directions(sums_at(corners, np.repeat(spans(points, facets), 3, axis=0), count))
    if are_segments(facets):
        borders = np.tile([[1.0], [-1.0], [0.0]], (len(facets), 1))
    else:
        borders = (points[np.roll(facets, 1, 1)] - points[np.roll(facets, -1, 1)]).reshape(-1, 3)
    # The border of a fan adds up to nothing if it is closed, and cancels that of its reverse.
    opening, girth = sums_at(corners, borders, count), np.bincount(corners, lengths(borders), count)
    reference: Indices = np.arange(count)
    reference[leaders[~unused]] = np.flatnonzero(~unused)
    reference = reference[leaders]
    opposed = products(facing, facing[reference]) < -0.9
    overlaid = opposed & (lengths(opening + opening[reference]) <= 1e-3 * girth)
    return opposed & np.isin(leaders, leaders[overlaid])


def doubled_sheet(node_of: Indices, facets: Indices) -> Indices:
    """(d, 2) pairs of given nodes where whole facets come twice, as seams do not."""
    is_double = np.bincount(node_of) == 2
    doubled = np.zeros(len(is_double), bool)
    if is_double.any():
        doubled[facets] = True
        doubled[facets[~is_double[facets].all(axis=1)]] = False
    given = np.flatnonzero(doubled[node_of])
    return given[np.argsort(node_of[given], kind="stable")].reshape(-1, 2)
