"""The solid's shape functions, at any point of the fluid."""

from functools import cached_property

import numpy as np
from scipy.sparse import coo_array, csr_array

from ..arrays import Floats, Indices
from ..surface.cells import spans
from ..surface.matching import locate
from ..surface.surface import Surface
from ..vectors import directions, products
from .blocks import Block, blocks_of
from .elements import Element

_NEWTON_STEPS = 3


class SolidShapes:
    def __init__(self, surface: Surface, cells: tuple[Indices, ...]):
        self.surface = surface
        self.blocks, numbers = blocks_of(surface, cells)
        self._cells_of_facets = []  # for each block, the row of each facet's cell, or -1
        for block in self.blocks:
            row_of = np.full(numbers.max() + 1, -1)
            row_of[block.numbers] = np.arange(len(block.numbers))
            self._cells_of_facets.append(row_of[numbers])

    def at(self, points: Floats, normals: Floats) -> csr_array:
        """(points, solid nodes) the values under each point, on the face of its normal."""
        location = locate(self.surface, points, directions(normals))
        entries = []
        for block, cell_of in zip(self.blocks, self._cells_of_facets, strict=True):
            rows = np.flatnonzero(cell_of[location.facet] >= 0)
            nodes = block.nodes[cell_of[location.facet[rows]]]
            at = self._on_facet(block, nodes, location.facet[rows], location.barycentric[rows])
            if not block.element.is_affine:
                offsets = self.surface.given_points[nodes] - points[rows, None]
                at = _closest_in_cell(block.element, offsets, at)
            values = block.element.values(at)
            entries.append((values.ravel(), np.repeat(rows, nodes.shape[1]), nodes.ravel()))
        values, rows, columns = map(np.concatenate, zip(*entries, strict=True))
        shape = len(points), len(self.surface.given_points)
        return coo_array((values, (rows, columns)), shape=shape).tocsr()

    def crossings(self, facets: Indices, sides: Floats) -> Floats:
        """(m, 2) how many facets like any of `facets` (m, f) lie along `sides` (m, 2, 2, 3)."""
        most = np.zeros((len(facets), 2))
        for column in facets.T:
            spanned = sides.reshape(-1, 4, 3) @ self._gradients[column]
            most = np.maximum(
                most, np.abs(spanned).reshape(-1, 2, 2 * spanned.shape[2]).max(axis=2)
            )
        return most

    @cached_property
    def _gradients(self) -> Floats:
        """(facets, 3, corners) of the barycentric coordinates; one serves a segment."""
        points, facets = self.surface.points, self.surface.facets
        vectors = spans(points, facets)[:, None]
        vectors /= np.maximum(products(vectors, vectors), np.finfo(float).tiny)[..., None]
        if not self.surface.is_curve:
            sides = points[np.roll(facets, 1, axis=1)] - points[facets]
            vectors = np.cross(vectors, sides) / 2
        return vectors.transpose(0, 2, 1).copy()

    def _on_facet(self, block: Block, nodes: Indices, facets: Indices, weights: Floats) -> Floats:
        """Reference coordinates, interpolated between those of the facet's corners."""
        same = self.surface.facets[facets][:, :, None] == self.surface.node_of[nodes][:, None]
        return np.einsum("qc,qcd->qd", weights, np.array(block.element.nodes)[same.argmax(axis=2)])


def _closest_in_cell(element: Element, offsets: Floats, at: Floats) -> Floats:
    """Gauss-Newton from `at` to the cell's point nearest the origin; `offsets` is (q, k, 3)."""

    def combined(weights: Floats) -> Floats:
        return np.einsum("qk,qkd->qd", weights, offsets)

    at = at.copy()
    miss = combined(element.values(at))
    for _ in range(_NEWTON_STEPS):
        u, v = map(combined, element.slopes(at))
        uu, uv, vv = products(u, u), products(u, v), products(v, v) + (element.shape == "edge")
        on_u, on_v = products(miss, u), products(miss, v)
        step = np.column_stack([vv * on_u - uv * on_v, uu * on_v - uv * on_u])
        determinant = uu * vv - uv**2
        step /= np.where(determinant > 0, determinant, np.inf)[:, None]
        trial = element.clipped(at - step)
        trial_miss = combined(element.values(trial))
        closer = products(trial_miss, trial_miss) < products(miss, miss)
        at[closer], miss[closer] = trial[closer], trial_miss[closer]
    return at
