"""The paper's second step: every piece to the plane, the nodes of both meshes at once."""

from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from ...arrays import Floats
from ...errors import InputError
from ...settings import FIT_UNFOLDINGS, Settings
from ..algorithms import Algorithm, chosen_algorithm
from ..algorithms.alignment import hlle, lle, ltsa
from ..algorithms.cloud import Cloud
from ..algorithms.limits import require_room
from .graph import JointGraph
from .measure import Measure, measured
from .neighbours import surface_cloud
from .pieces import Piece, halves, openness, pieces_around

_CLOSED = 0.1  # an openness at which no attempt is worth its time
_MOST_NODES = 150_000  # in one solve, whose cost grows faster than its size
_MOST_DISTORTION = 4.0
# A piece is cut again only while it owns more than this share of all nodes.
_CUT_IF_FOLDED = 1 / 256
_CUT_IF_DISTORTED = 1 / 16


class Unfolded(NamedTuple):
    """`coordinates` and `measure` are those of `piece.nodes`."""

    piece: Piece
    coordinates: Floats
    measure: Measure

    @property
    def owned_measure(self) -> Measure:
        return self.measure.at(self.piece.owned)


def unfold_pieces(graph: JointGraph, settings: Settings, plane: Floats | None) -> list[Unfolded]:
    """Cut by `plane`, a point and a normal, if there is one, and then until each piece unfolds.

    LTSA tries each piece ahead of a slow algorithm. It alone decides the cuts for those that the
    paper finds unfit: any of them would pass on pieces small enough to be flat.
    """
    algorithm, fit = chosen_algorithm(settings), settings.unfolding in FIT_UNFOLDINGS
    scout = algorithm if algorithm in (lle, hlle) else ltsa
    waiting, done = _first_pieces(graph, plane), []
    while waiting:
        piece = waiting.pop()
        share = piece.owned.sum() / len(graph.points)
        can_cut = share > _CUT_IF_FOLDED and piece.owned.sum() > settings.neighbours
        closed = plane is None and openness(graph, piece.nodes) < _CLOSED
        if can_cut and (closed or len(piece.nodes) > _MOST_NODES):
            waiting += halves(graph, piece)
            continue
        require_room(settings, len(piece.nodes))
        cloud = surface_cloud(graph, graph.steps, piece.nodes, settings.neighbours)
        strict = plane is None and can_cut and share > _CUT_IF_DISTORTED
        unfolded = _attempt(scout, piece, cloud)
        good = _is_good(unfolded, strict)
        if good and algorithm is not scout:
            unfolded = _attempt(algorithm, piece, cloud)
            good = not fit or _is_good(unfolded, strict)
        if good:
            done.append(unfolded)
        elif can_cut:
            waiting += halves(graph, piece)
    return done


def _is_good(unfolded: Unfolded, strict: bool) -> bool:
    measure = unfolded.owned_measure
    return measure.sound and not (strict and measure.distortion > _MOST_DISTORTION)


def _first_pieces(graph: JointGraph, plane: Floats | None) -> list[Piece]:
    if plane is None:
        return pieces_around(graph, np.arange(len(graph.points)))
    front = (graph.points - plane[0]) @ plane[1] > 0
    if front.all() or not front.any():
        raise InputError(
            "The cutting plane misses the surface: every node is on one side of it. Give a point "
            "inside the body and then the normal, or leave the plane out for an automatic cut."
        )
    return [piece for side in (front, ~front) for piece in pieces_around(graph, side.nonzero()[0])]


def _attempt(algorithm: Algorithm, piece: Piece, cloud: Cloud) -> Unfolded:
    holds_together = connected_components(cloud.graph(), directed=False)[0] == 1
    coordinates = algorithm(cloud) if holds_together else np.zeros((len(cloud), cloud.dimension))
    return Unfolded(piece, *measured(cloud, coordinates))
