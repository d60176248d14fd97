"""A uniform load, carried by the transpose of one direction's rows, against what is due."""

import numpy as np
from scipy.sparse import coo_array, csr_array

from ..arrays import Flags, Floats, Indices
from ..surface.placement import Placement
from ..surface.shares import astray_rows, due_shares, node_areas
from ..surface.strips import in_charts
from .rows import Rows

_STARVED = 0.6  # of a node's share: from this miss on, a chart is too small to spread the load
_LEAST_WEIGHT = 0.002


class Loading:
    """`rows` belong to `placement`; `back_rows` and `back` are those of the other direction.

    The front and the back of a shell are two layers, each of which must load it evenly. Rows
    that are astray form a third, which is left alone.
    areas: (2, t) of each row's node, in its layer.
    bodies: (t,) of each row's node.
    wetted: (n,) the source nodes that the other mesh covers.
    shares, slack: (2, n) what each source node is due, and may miss; 0 leaves it free.
    """

    def __init__(
        self,
        placement: Placement,
        rows: Rows,
        back: Placement,
        back_rows: Rows,
        back_covered: Flags,
    ):
        order, target = rows.stencils.targets, placement.target
        nodes = target.node_of[placement.nodes[order]]
        is_astray = astray_rows(placement, len(back.nodes) > back.front_count)
        self.layers = np.where(is_astray, 2, placement.behind)[order].astype(np.int8)
        areas = (node_areas(placement, back) / np.bincount(target.node_of))[nodes]
        self.areas = np.stack([areas * (self.layers == layer) for layer in (0, 1)])
        columns, count = in_charts(back.target, rows.source), len(rows.source.points)
        self.wetted = np.bincount(columns, back.at_nodes(back_covered), count) > 0
        self.shares, self.slack = (
            np.stack([np.bincount(columns, layer, count) * self.wetted for layer in layers])
            for layers in due_shares(back, placement, is_astray)
        )
        self.bodies = target.bodies[nodes]
        self._rows, self._back_matrix = rows, back_rows.matrix
        self._source_of_back_row = columns[
            back.target.node_of[back.nodes[back_rows.stencils.targets]]
        ]
        self._back_column_of_row = in_charts(target, back_rows.source)[nodes]

    def excess(self, matrix: csr_array) -> Floats:
        """(2, n) by how much `matrix` overloads each source node."""
        excess = np.zeros_like(self.shares)
        for layer in np.flatnonzero(self.shares.any(axis=1)):
            excess[layer] = self.areas[layer] @ matrix - self.shares[layer]
        return excess * (self.shares > 0)

    def widening(self) -> tuple[Indices, Indices]:
        """Pairs of a stencil and a source node, where the source is much the finer mesh.

        There a row must reach all nodes about its own cells: those that it gives values to.
        """
        rows, back = self._rows, self._back_matrix
        is_starved = np.abs(self.excess(rows.matrix)) > np.maximum(
            _STARVED * self.shares, 2 * self.slack
        )
        is_crowded = np.zeros(back.shape[1], bool)
        is_crowded[
            back[np.flatnonzero(is_starved.any(axis=0)[self._source_of_back_row])].indices
        ] = True
        entries = np.flatnonzero(is_crowded[back.indices])
        entries = entries[np.abs(back.data[entries]) > _LEAST_WEIGHT]
        nodes = self._source_of_back_row[np.searchsorted(back.indptr, entries, side="right") - 1]
        pairs = (self.wetted[nodes], (back.indices[entries], nodes))
        about = coo_array(pairs, (back.shape[1], len(rows.source.points))).tocsr()
        crowded = np.flatnonzero(is_crowded[self._back_column_of_row])
        owners, nodes = about[self._back_column_of_row[crowded]].nonzero()
        return rows.stencil_of_row[crowded[owners]], nodes
