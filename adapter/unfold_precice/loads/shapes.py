"""The solid's shape functions, at any point of the fluid."""

import numpy as np
from scipy.sparse import coo_array, csr_array

from ..arrays import Floats, Indices
from ..surface.cells import spans
from ..surface.matching import locate
from ..surface.search import Location
from ..surface.surface import Surface
from ..vectors import directions, products
from .blocks import Block, given_blocks
from .elements import Element

_NEWTON_STEPS = 3


class SolidShapes:
    def __init__(self, surface: Surface, cells: tuple[Indices, ...]):
        self.surface = surface
        self.blocks, self._cell_of = given_blocks(surface, cells)

    def locate(self, points: Floats, normals: Floats) -> Location:
        return locate(self.surface, points, directions(normals))

    def at(self, points: Floats, normals: Floats) -> csr_array:
        """(points, solid nodes) the values under each point, on the face of its normal."""
        location = self.locate(points, normals)
        cells, entries = self._cell_of[location.facet], []
        for block in self.blocks:
            rows = np.flatnonzero(np.isin(cells, block.numbers, kind="table"))
            nodes = block.nodes[np.searchsorted(block.numbers, cells[rows])]
            at = self._on_facet(block, nodes, location.facet[rows], location.barycentric[rows])
            if not block.element.is_affine:
                offsets = self.surface.given_points[nodes] - points[rows, None]
                at = _closest_in_cell(block.element, offsets, at)
            values = block.element.values(at)
            entries.append((values.ravel(), np.repeat(rows, nodes.shape[1]), nodes.ravel()))
        values, rows, columns = map(np.concatenate, zip(*entries, strict=True))
        shape = len(points), len(self.surface.given_points)
        return coo_array((values, (rows, columns)), shape=shape).tocsr()

    def crossings(self, facets: Indices, ways: Floats) -> Floats:
        """(m, w) how many facets like `facets` (m,) lie along each of the vectors (m, w, 3)."""
        corners = self.surface.points[self.surface.facets[facets]]
        vectors = spans(self.surface.points, self.surface.facets[facets])[:, None]
        squares = np.maximum(products(vectors, vectors), np.finfo(float).tiny)
        if not self.surface.is_curve:  # the gradients of the barycentric coordinates
            vectors = np.cross(vectors, np.roll(corners, 1, axis=1) - corners) / 2
        return np.abs(ways @ vectors.transpose(0, 2, 1)).max(axis=2) / squares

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
