"""Weights for motion, whose transpose carries forces: exact for rigid motion, smooth in load."""

import numpy as np
from scipy.sparse import coo_array, csr_array

from ..arrays import Indices
from .depth import depth_nodes
from .loading import Loading
from .moments import Groups, correct, empty_matrix
from .rows import Rows

_ROUNDS = 10
_GAIN = 3.3  # a row passes on about a third of a nudge
DEBUG = False


def motion_weights(rows: Rows, loading: Loading) -> csr_array:
    """Correct `rows` in space, and nudge them until their transpose loads the nodes evenly.

    The correction takes out whatever a nudge does to polynomials, so accuracy keeps its order.
    """
    groups, source_count = _groups(rows, loading.widening()), len(rows.source.points)
    matrix, nudges = empty_matrix(groups, source_count), np.zeros_like(loading.shares)
    shape = (len(groups.reach), source_count)
    near = csr_array((groups.is_near.astype(float), groups.nodes, groups.node_starts), shape)
    support = np.stack([np.bincount(rows.stencil_of_row, areas) @ near for areas in loading.areas])
    chosen = np.arange(len(groups.reach))
    gains, last = np.full_like(nudges, _GAIN), np.zeros_like(nudges)
    for _ in range(_ROUNDS):
        correct(rows, groups, chosen, loading.layers, nudges, matrix)
        excess = loading.excess(matrix)
        is_off = (np.abs(excess) > loading.slack) & (support > 0)
        if DEBUG: print(_, len(chosen), is_off.sum(), (loading.shares > 0).sum(), np.abs(excess / (loading.slack + 1e-300)).max(), matrix.nnz / matrix.shape[0])
        if not is_off.any():
            break
        # Some nodes pass on far less than most; their gain grows until the miss changes sign.
        ratios = np.divide(excess, last, out=np.zeros_like(last), where=last != 0)
        gains *= np.select([ratios > 0.5, ratios < -0.5], [2.0, 0.5], 1.0)
        steps, last = gains * (excess - np.sign(excess) * loading.slack / 3), excess * is_off
        nudges[is_off] -= steps[is_off] / support[is_off]
        chosen = np.flatnonzero(near @ is_off.any(axis=0))
    matrix.eliminate_zeros()
    return matrix


def _groups(rows: Rows, widening: tuple[Indices, Indices]) -> Groups:
    stencils, depth = rows.stencils, depth_nodes(rows)
    in_use = np.arange(stencils.nodes.shape[1]) < stencils.sizes[:, None]
    plain = np.flatnonzero(np.diff(rows.matrix.indptr) <= 3)  # these may reach outside the chart
    entries = rows.matrix[plain].nonzero()
    pairs = [
        (np.repeat(np.arange(len(in_use), dtype=np.int32), stencils.sizes), stencils.nodes[in_use]),
        (rows.stencil_of_row[plain[entries[0]]], entries[1]),
        widening,
        (depth.stencils, depth.nodes),
    ]
    owners, nodes = (np.concatenate(column, dtype=np.int32) for column in zip(*pairs, strict=True))
    is_near = np.ones(len(nodes), bool)
    is_near[len(nodes) - len(depth.nodes) :] = False
    shape = (len(in_use), len(rows.source.points))
    pattern = coo_array((is_near, (owners, nodes)), shape=shape).tocsr()
    starts = pattern.indptr.astype(np.int64)
    return Groups(stencils.starts, starts, pattern.indices, pattern.data, depth.found, depth.reach)
