"""Integrals over the fluid's patches, against the shape functions of either mesh."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from ..arrays import Floats, Indices
from ..vectors import lengths, sums_at
from .patches import Patches
from .shapes import SolidShapes

_POINTS_A_CROSSING = 2.5  # along each solid facet that a patch spans
_MOST_POINTS_A_FACET = 100  # on average, so that slivers cannot blow up the work
_CHUNK = 50_000  # points
Ordered = list[tuple[Patches, Indices]]  # each with its (m, 2) Gauss orders


class Integrals(NamedTuple):
    """Of unit pressure on each source.

    forces: three matrices (nodes, sources), one for each axis.
    areas: (nodes, sources) how much of each source's ground each node carries.
    moments: (sources, 3) about the given origin.
    """

    forces: list[csr_array]
    areas: csr_array
    moments: Floats


def gauss_orders(patches: Patches, crossings: Floats, facet_count: int) -> Indices:
    """(m, 2) enough points to see every solid facet, from a short list of orders."""
    wanted = _POINTS_A_CROSSING * np.minimum(crossings, facet_count) + 1
    excess = wanted.prod(axis=1).sum() / (_MOST_POINTS_A_FACET * (facet_count + len(patches)))
    halvings = np.ceil(2 * np.log2(wanted / max(excess, 1) ** 0.5)) / 2
    return np.maximum(np.round(2**halvings), patches.least_order).astype(int)


def integrate(
    groups: Ordered,
    shape: tuple[int, int],
    origin: Floats,
    solid: SolidShapes | None,
) -> Integrals:
    """Over patches with their orders. Without `solid`, the fluid's own nodes take the loads."""
    nodes, sources = shape
    entries, moments = [(np.zeros(0), *np.zeros((2, 0), np.int32))], np.zeros((sources, 3))
    for patches, at, weights in _chunks(groups):
        points, vectors = patches.sample(at)
        shares = patches.interpolation(at) * weights[:, None]
        if solid:
            carriers = solid.at(points.reshape(-1, 3), vectors.reshape(-1, 3))
        else:
            carriers = _rows(patches.element.values(at), patches.nodes[:, None], nodes)
        vectors *= patches.wetted[:, None, None]
        forces = -vectors[..., None] * shares[:, None]
        areas = lengths(vectors)[..., None, None] * np.abs(shares[:, None])
        columns = patches.sources[:, None, None] + sources * np.arange(4)[:, None]
        part = (
            carriers.T @ _rows(np.concatenate([forces, areas], 2), columns, 4 * sources)
        ).tocoo()
        entries.append((part.data, *np.array(part.coords, np.int32)))
        turning = shares.T @ np.cross(vectors, points - origin)
        moments += sums_at(patches.sources.ravel(), turning.reshape(-1, 3), sources)
    values, *places = map(np.concatenate, zip(*entries, strict=True))
    entries.clear()
    total = coo_array((values, tuple(places)), shape=(nodes, 4 * sources)).tocsr()
    *by_axis, by_area = (total[:, k * sources : (k + 1) * sources] for k in range(4))
    return Integrals(by_axis, by_area, moments)


def _chunks(groups: Ordered) -> Iterator[tuple[Patches, Floats, Floats]]:
    for patches, orders in groups:
        keys = orders[:, 0] << 32 | orders[:, 1]
        for key in np.unique(keys):
            chosen = np.flatnonzero(keys == key)
            at, weights = patches.element.rule(*orders[chosen[0]])
            for part in np.array_split(
                chosen, min(len(chosen), len(chosen) * len(at) // _CHUNK + 1)
            ):
                yield patches[part], at, weights


def _rows(values: Floats, columns: Indices, width: int) -> csr_array:
    """A row for each point, from arrays that broadcast to (patches, points, ...)."""
    values, columns = np.broadcast_arrays(values, columns)
    count = values.shape[0] * values.shape[1]
    starts = values.size // count * np.arange(count + 1)
    return csr_array((values.flatten(), columns.flatten(), starts), shape=(count, width))
