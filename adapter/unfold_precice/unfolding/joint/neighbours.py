"""Each node's nearest neighbours along the surface, laid out in its tangent plane."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...arrays import Floats, Indices
from ...compiled import kernel
from ...threads import in_parallel
from ...vectors import directions, products
from ..algorithms.cloud import Cloud
from .graph import JointGraph

Complexes = NDArray[np.complex128]


def surface_cloud(graph: JointGraph, edges: csr_array, nodes: Indices, count: int) -> Cloud:
    """`nodes`, each with `count` neighbours among them; one that runs out repeats itself.

    Neighbours are ranked by the edges walked and then by distance, so that on stretched cells
    they do not all lie on one line. Offsets add up edge by edge, so neither a tight bend nor the
    gap between the meshes shows in them.
    """
    steps, points = edges[nodes][:, nodes], graph.points[nodes]
    starts, ends = steps.indptr.astype(np.int32), steps.indices.astype(np.int32)
    origins = np.repeat(np.arange(len(nodes)), np.diff(starts))
    strides, turns = _strides(points, graph.normals[nodes], graph.tangents[nodes], origins, ends)
    neighbours = np.empty((len(nodes), min(count, len(nodes) - 1)), np.int32)
    offsets = np.empty(neighbours.shape, complex)
    in_parallel(_walk, len(nodes), starts, ends, strides, turns, neighbours, offsets, grain=4096)
    flat = np.stack([offsets.real, offsets.imag][: graph.dimension], axis=2)
    return Cloud(points, neighbours, flat, graph.dimension)


def _strides(
    points: Floats, normals: Floats, tangents: Floats, start: Indices, end: Indices
) -> tuple[Complexes, Complexes]:
    """Each edge, and the turn of its end's tangent frame, as complex numbers in its start's."""
    middle = directions(normals[start] + normals[end])

    def carried(nodes: Indices) -> Floats:
        """Their tangents, after the least rotation that takes their normals to `middle`."""
        lean = products(tangents[nodes], middle) / (1 + products(normals[nodes], middle))
        return tangents[nodes] - lean[:, None] * (normals[nodes] + middle)

    first = carried(start)
    second = np.asarray(np.cross(middle, first), float)
    stride, turn = (
        products(vector, first) + 1j * products(vector, second)
        for vector in (points[end] - points[start], carried(end))
    )
    return stride.astype(complex, copy=False), turn.astype(complex, copy=False)


@kernel
def _walk(
    first: int,
    last: int,
    starts: Indices,
    ends: Indices,
    strides: Complexes,
    turns: Complexes,
    neighbours: Indices,
    offsets: Complexes,
) -> None:
    """Fill rows `first:last` of `neighbours` and `offsets`, (n, k), one ring after another."""
    size, count = neighbours.shape
    seen_from = np.full(size, -1, np.int32)
    found = np.empty(size, np.int32)
    places, frames = np.empty(size, np.complex128), np.empty(size, np.complex128)
    for centre in range(first, last):
        found[0], places[centre], frames[centre], seen_from[centre] = centre, 0, 1, centre
        done, filled = 0, 1
        while done < filled <= count:
            ring = filled
            for node in found[done:ring]:
                for edge in range(starts[node], starts[node + 1]):
                    end = ends[edge]
                    if seen_from[end] != centre:
                        seen_from[end], found[filled] = centre, end
                        places[end] = places[node] + frames[node] * strides[edge]
                        frames[end] = frames[node] * turns[edge]
                        filled += 1
            for rank in range(ring, min(filled, count + 1)):  # the ring's nearest come first
                for other in range(rank + 1, filled):
                    if abs(places[found[other]]) < abs(places[found[rank]]):
                        found[rank], found[other] = found[other], found[rank]
            done = ring
        for rank in range(count):
            node = found[rank + 1 if rank + 1 < filled else 0]
            neighbours[centre, rank], offsets[centre, rank] = node, places[node]
