"""What an unfolding produces: coordinates for the nodes of both meshes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Indices


@dataclass(frozen=True)
class Chart:
    """One unfolded piece of the interface. Coordinates are (n, 2), or (n, 1) on curves."""

    fluid_nodes: Indices
    fluid_coordinates: Floats
    solid_nodes: Indices
    solid_coordinates: Floats


class Stencils(NamedTuple):
    """Source and target nodes in shared 2D coordinates, as an interpolation takes them.

    nodes: (s, k) int32 source nodes, nearest first; `sizes` (s,) int32 says how many are in use.
    coordinates: (s, k, 2) of those nodes; the second is 0 on curves.
    targets: (t,) int32 target nodes; stencil i serves `targets[starts[i]:starts[i + 1]]`.
    target_coordinates: (t, 2), in the order of `targets`.
    on_nose: (s,) whether the stencil is known to lie on a smooth nose, and so on no edge.
    """

    nodes: Indices
    sizes: Indices
    coordinates: Floats
    starts: Indices
    targets: Indices
    target_coordinates: Floats
    on_nose: Flags


def nodes_in_use(stencils: Stencils) -> Flags:
    """(s, k) where `stencils.nodes` holds a node."""
    return np.arange(stencils.nodes.shape[1]) < stencils.sizes[:, None]


class Members(NamedTuple):
    """One mesh's part of all charts: chart i has `nodes[starts[i]:starts[i + 1]]`."""

    starts: Indices
    nodes: Indices
    coordinates: Floats

    @classmethod
    def joined(cls, sizes: list[Indices], nodes: list[Indices], places: list[Floats]) -> "Members":
        starts = np.append(0, np.cumsum(np.concatenate(sizes)))
        return cls(starts, np.concatenate(nodes), np.concatenate(places, dtype=np.float32))

    def of(self, chart: int) -> tuple[Indices, Floats]:
        span = slice(self.starts[chart], self.starts[chart + 1])
        return self.nodes[span].copy(), self.coordinates[span].astype(float)


@dataclass(frozen=True)
class Embedding(Sequence[Chart]):
    """Many charts, kept as a few arrays."""

    fluid: Members
    solid: Members

    @classmethod
    def of(cls, charts: Sequence[Chart]) -> "Embedding":
        if isinstance(charts, Embedding):
            return charts

        def members(side: str) -> Members:
            nodes = [getattr(chart, f"{side}_nodes") for chart in charts]
            places = [getattr(chart, f"{side}_coordinates") for chart in charts]
            return Members.joined([np.array([len(part) for part in nodes])], nodes, places)

        return cls(members("fluid"), members("solid"))

    def __len__(self) -> int:
        return len(self.fluid.starts) - 1

    def __getitem__(self, index: Any) -> Any:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[chart] for chart in chosen]
        return Chart(*self.fluid.of(chosen), *self.solid.of(chosen))
