"""The pieces of the fluid mesh over which pressure is integrated."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Indices
from .blocks import Block
from .elements import EDGES, FACES, Element


@dataclass(frozen=True)
class Patches:
    """Cells of one kind, and the values that press on them.

    points: (m, k, 3) of their nodes.
    nodes: (m, k) the fluid's node numbers.
    sources: (m, k) the values that the shape functions interpolate, or (m, 1) for a constant.
    signs: (m,) turn the cell's normal to face as the surface does.
    wetted: (m,) turn that into the fluid.
    depth: (3,) what an edge is swept along to give it an area.
    """

    element: Element
    points: Floats
    nodes: Indices
    sources: Indices
    signs: Floats
    wetted: Floats
    depth: Floats

    def __len__(self) -> int:
        return len(self.signs)

    def __getitem__(self, chosen: Indices | slice) -> "Patches":
        names = "points", "nodes", "sources", "signs", "wetted"
        return replace(self, **{name: getattr(self, name)[chosen] for name in names})

    @property
    def least_order(self) -> int:
        """Gauss points each way that make the total force and moment exact."""
        return 4 if self.element.is_quadratic else 2

    @property
    def sides(self) -> Floats:
        """(m, 2, 2, 3) the two sides that run along u, and the two along v."""
        corners = self.points[:, self.element.corners]
        return corners[:, [[1, 2], [3, 2]]] - corners[:, [[0, 3], [0, 1]]]

    def sample(self, at: Floats) -> tuple[Floats, Floats]:
        """Positions, and area vectors per reference area, at (q, 2) points: both (m, q, 3)."""
        functions = np.stack([self.element.values(at), *self.element.slopes(at)])
        points, along_u, along_v = np.tensordot(functions, self.points, (2, 1)).swapaxes(1, 2)
        across = self.depth if self.element.shape == "edge" else along_v
        vectors = np.cross(along_u, across) * self.signs[:, None, None]
        return np.ascontiguousarray(points), vectors

    def interpolation(self, at: Floats) -> Floats:
        """(q, sources) the weights of a patch's values."""
        return np.ones((len(at), 1)) if self.sources.shape[1] == 1 else self.element.values(at)


def cell_patches(block: Block, points: Floats, wetted: Floats, on: str, depth: Floats) -> Patches:
    """`wetted` turns the surface's facets into the fluid; `on` is "nodes" or "faces"."""
    sources = block.nodes if on == "nodes" else block.numbers[:, None]
    signs = block.signs, wetted[block.facet]
    return Patches(block.element, points[block.nodes], block.nodes, sources, *signs, depth)


def dual_patches(block: Block, points: Floats, depth: Floats) -> Patches:
    """Each corner's own part of linear cells: the ground that a face centre stands for."""
    corners, nodes = points[block.nodes], block.nodes.reshape(-1, 1)
    ahead, astern = ((corners + np.roll(corners, step, axis=1)) / 2 for step in (-1, 1))
    if block.element.shape == "edge":
        element, parts = EDGES[2], [corners, ahead]
        signs = np.tile([1.0, -1.0], len(corners))
    else:
        centres = np.broadcast_to(corners.mean(axis=1, keepdims=True), corners.shape)
        element, parts = FACES[4], [corners, ahead, centres, astern]
        signs = np.ones(len(nodes))
    outlines = np.stack(parts, axis=2).reshape(len(nodes), len(parts), 3)
    return Patches(
        element,
        outlines,
        np.repeat(nodes, len(parts), axis=1),
        nodes,
        signs,
        np.ones(len(nodes)),
        depth,
    )
