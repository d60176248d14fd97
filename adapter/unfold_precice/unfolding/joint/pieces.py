"""Cut the joint graph into pieces. They overlap, so that no node extrapolates at a cut."""

from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from ...arrays import Flags, Floats, Indices
from .graph import JointGraph

_FEWEST_NODES = 4
_ROUND = 0.4  # below this length of the mean normal, a piece is cut between its two faces


class Piece(NamedTuple):
    """Connected `nodes`, sorted. Each node is `owned` by one piece; the rest are its margin."""

    nodes: Indices
    owned: Flags


def pieces_around(graph: JointGraph, owned: Indices) -> list[Piece]:
    """The connected parts of `owned` with its margin of one to two cells of the coarser mesh."""
    inside = np.zeros(len(graph.points), bool)
    inside[owned] = True
    is_owned = inside.copy()
    inside[graph.hosts[owned[graph.is_hosted[owned]]]] = True
    inside[graph.rings[np.flatnonzero(inside)].indices] = True
    inside |= graph.is_hosted & inside[graph.hosts].all(axis=1)
    stranded = inside & graph.is_hosted & ~(graph.steps @ inside)
    inside[graph.hosts[stranded]] = True
    nodes = np.flatnonzero(inside)
    labels = connected_components(graph.steps[nodes][:, nodes], directed=False)[1]
    ordered, sizes = nodes[np.argsort(labels, kind="stable")], np.bincount(labels)
    worthwhile = (sizes >= _FEWEST_NODES) & (np.bincount(labels, is_owned[nodes]) > 0)
    ends = sizes.cumsum()
    parts = [ordered[ends[label] - sizes[label] : ends[label]] for label in worthwhile.nonzero()[0]]
    return [Piece(part, is_owned[part]) for part in parts]


def openness(graph: JointGraph, nodes: Indices) -> float:
    """The length of the mean normal: 1 for a plane, 0.64 for half a tube, 0 for a closed body."""
    return float(np.linalg.norm(_shares(graph, nodes) @ graph.normals[nodes]))


def halves(graph: JointGraph, piece: Piece) -> list[Piece]:
    """Cut a round piece where its normal turns from front to back, and any other crosswise."""
    owned = piece.nodes[piece.owned]
    traits = (graph.normals if openness(graph, piece.nodes) < _ROUND else graph.points)[owned]
    shares = _shares(graph, owned)
    centred = traits - shares @ traits
    front = centred @ np.linalg.eigh(centred.T * shares @ centred)[1][:, -1] > 0
    if front.all() or not front.any():
        front = np.arange(len(owned)) < len(owned) // 2
    return pieces_around(graph, owned[front]) + pieces_around(graph, owned[~front])


def _shares(graph: JointGraph, nodes: Indices) -> Floats:
    areas = graph.areas[nodes] + 1e-100
    return areas / areas.sum()
