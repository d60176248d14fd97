"""What an unfolding produces: coordinates for the nodes of both meshes."""

from dataclasses import dataclass
from typing import NamedTuple

from ..arrays import Floats, Indices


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
    """

    nodes: Indices
    sizes: Indices
    coordinates: Floats
    starts: Indices
    targets: Indices
    target_coordinates: Floats
