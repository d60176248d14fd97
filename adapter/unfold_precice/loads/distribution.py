"""The linear maps from pressure to loads, built once for a pair of surfaces."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, diags_array

from ..arrays import Flags, Floats, Indices
from ..quality import Quality
from ..surface.surface import Surface
from ..vectors import lengths, sums_at
from .blocks import blocks_of
from .couples import Couples
from .patches import Patches, dual_patches
from .quadrature import Integrals, Ordered, gauss_orders, integrate
from .shapes import SolidShapes


@dataclass(frozen=True)
class Distribution:
    """Of the pressure on each source, as three matrices where a force has three components.

    on_solid: (solid nodes, sources) forces by the solid's shape functions.
    moments: (sources, 3) what those forces lack of the moment, because of the gap.
    shares: (solid nodes, sources) where each source's moment is applied.
    on_fluid: (fluid nodes, sources) forces where no cell of the solid lies underneath.
    """

    on_solid: list[csr_array]
    moments: Floats
    shares: csr_array
    on_fluid: list[csr_array]


@dataclass(frozen=True)
class Distributor:
    """Two matched surfaces, and for each of the fluid's given nodes:

    facet: the solid's facet under it.
    quality: its gap, and whether it is covered or wets a shell.
    """

    fluid: Surface
    solid: Surface
    shapes: SolidShapes | None
    facet: Indices
    quality: Quality

    def of_patches(self, groups: list[Patches], sources: int) -> Distribution:
        near, far = self._split(groups)
        on_solid = self._on_solid(near, sources)
        shape = len(self.fluid.given_points), sources
        on_fluid = integrate(far, shape, self._origin, None).forces
        return self._completed(
            on_solid.forces, on_solid.moments, _by_source(on_solid.areas), on_fluid
        )

    def of_faces(self, area_vectors: Floats) -> Distribution:
        """Each fluid node is the centre of a face, whose force is spread over its ground."""
        fluid = self.fluid
        duals = [
            dual_patches(block, fluid.given_points, fluid.plane_normal)
            for block in blocks_of(fluid)[0]
        ]
        near, far = self._split(duals)
        is_near = np.ones(len(area_vectors), bool)
        for patches, _ in far:
            is_near[patches.sources] = False
        spread = self._on_solid(near, len(area_vectors)).areas @ diags_array(1.0 * is_near)
        shares = _by_source(spread)[:, fluid.given_of[fluid.node_of]]
        placed = area_vectors * (np.abs(shares).sum(axis=0) > 0)[:, None]
        return self._completed(
            [shares @ diags_array(axis) for axis in placed.T],
            np.cross(fluid.given_points - self._origin, placed),
            shares,
            [diags_array(axis).tocsr() for axis in (area_vectors - placed).T],
        )

    def forces(self, distribution: Distribution, pressure: Floats) -> tuple[Floats, Floats]:
        """(n, 3) forces on the solid's nodes, and those left on the fluid's."""
        on_solid, on_fluid = (
            np.column_stack([matrix @ pressure for matrix in matrices])
            for matrices in (distribution.on_solid, distribution.on_fluid)
        )
        if self._couples:
            moments = distribution.shares @ (distribution.moments * pressure[:, None])
            on_solid += self._couples.forces(moments)
        if not self.solid.has_cells:  # then nothing tells coincident nodes apart
            on_solid = shared_equally(self.solid, on_solid)
        return on_solid, on_fluid

    @cached_property
    def _origin(self) -> Floats:
        return self.fluid.points.mean(axis=0)

    @cached_property
    def _couples(self) -> Couples | None:
        if self.shapes is None:
            return None
        return Couples(self.solid.given_points, [block.nodes for block in self.shapes.blocks])

    def _split(self, groups: list[Patches]) -> tuple[Ordered, Ordered]:
        """The patches that lie on the solid's cells and the rest, with their Gauss orders."""
        near: Ordered = []
        far: Ordered = []
        for patches in groups:
            is_near: Flags = np.zeros(len(patches), bool)
            if self.shapes:
                is_near = self._lies_on_cells(patches)
                chosen = patches[is_near]
                crossings = self.shapes.crossings(self.facet[chosen.nodes[:, :4]], chosen.sides)
                near.append((chosen, gauss_orders(chosen, crossings, len(self.solid.facets))))
            rest = patches[~is_near]
            far.append((rest, np.full((len(rest), 2), rest.least_order)))
        return near, far

    def _lies_on_cells(self, patches: Patches) -> Flags:
        """The gap may be a solid cell wide, plus what the fluid's own facets cut off a curve."""
        nodes, quality = patches.nodes, self.quality
        slack = 0.3 * lengths(patches.sides).max(axis=(1, 2))
        is_close = quality.gap[nodes] <= self.solid.facet_sizes[self.facet[nodes]] + slack[:, None]
        return np.asarray(((is_close | quality.two_sided[nodes]) & quality.covered[nodes]).all(1))

    def _on_solid(self, near: Ordered, sources: int) -> Integrals:
        return integrate(near, (len(self.solid.given_points), sources), self._origin, self.shapes)

    def _completed(
        self,
        on_solid: list[csr_array],
        moments: Floats,
        shares: csr_array,
        on_fluid: list[csr_array],
    ) -> Distribution:
        arms = self.solid.given_points - self._origin
        placed = sum(
            np.cross(matrix.T @ arms, axis)
            for matrix, axis in zip(on_solid, np.eye(3), strict=True)
        )
        return Distribution(on_solid, moments - placed, shares, on_fluid)


def _by_source(areas: csr_array) -> csr_array:
    """Scaled so that each column adds up to 1, unless it is empty."""
    totals = areas.sum(axis=0)
    return areas @ diags_array(1 / np.where(totals > 0, totals, np.inf))


def shared_equally(surface: Surface, values: Floats) -> Floats:
    """(n, components) values of the given nodes, averaged over those that coincide."""
    nodes = surface.node_of
    return (sums_at(nodes, values, len(surface.points)) / np.bincount(nodes)[:, None])[nodes]
