"""Weights for motion, whose transpose carries forces: exact for rigid motion, smooth in load."""

import numpy as np
from scipy.sparse import coo_array, csr_array

from ..arrays import Indices
from ..unfolding.embedding import nodes_in_use
from .depth import Depth, depth_nodes
from .far_rows import blended, completed
from .loading import Loading
from .moments import Groups, correct, empty_matrix
from .rows import Rows

_ROUNDS = 24
_GAIN = 1.4  # under 2, since the correction passes a nudge on in part at most
_MOMENTUM = 0.8  # for the nodes that pass on little
_MOST_NUDGE = 1.5


def motion_weights(rows: Rows, loading: Loading) -> csr_array:
    depth = depth_nodes(rows, loading.wetted)
    matrix = completed(_evened(rows, _groups(rows, loading.widening(), depth), loading), rows)
    return blended(matrix, rows, depth.found[rows.stencil_of_row], loading.bodies)


def _evened(rows: Rows, groups: Groups, loading: Loading) -> csr_array:
    """Correct `rows` in space, and nudge them until their transpose loads the nodes evenly.

    The correction takes out whatever a nudge does to polynomials, so accuracy keeps its order.
    """
    source_count = len(rows.source.points)
    matrix, nudges = empty_matrix(groups, source_count), np.zeros((3, source_count))
    correct(rows, groups, np.arange(len(groups.reach)), loading.layers, nudges, matrix)
    shape = (len(groups.reach), source_count)
    pulls = csr_array((groups.closeness, groups.nodes, groups.node_starts), shape)
    support = np.stack([np.bincount(rows.stencil_of_row, areas) @ pulls for areas in loading.areas])
    steps, gains = np.zeros_like(support), np.full_like(support, _GAIN)
    excess = np.zeros_like(support)
    for _ in range(_ROUNDS):
        last, excess = excess, loading.excess(matrix)
        is_off = (np.abs(excess) > loading.slack) & (support > 0)
        if not is_off.any():
            break
        has_overshot = is_off & (steps * excess > 0)
        gains[has_overshot & (np.abs(excess) > 0.7 * np.abs(last))] /= 2
        steps *= _MOMENTUM * (is_off & ~has_overshot)
        misses = excess - np.sign(excess) * loading.slack / 3
        steps[is_off] -= (gains * misses)[is_off] / support[is_off]
        nudges[:2] = np.clip(nudges[:2] + steps, -_MOST_NUDGE, _MOST_NUDGE)
        chosen = np.flatnonzero(pulls @ is_off.any(axis=0))
        correct(rows, groups, chosen, loading.layers, nudges, matrix)
    matrix.eliminate_zeros()
    return matrix


def _groups(rows: Rows, widening: tuple[Indices, Indices], depth: Depth) -> Groups:
    stencils = rows.stencils
    in_use = nodes_in_use(stencils)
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
    starts = pattern.indptr.astype(np.int32)
    return Groups(
        stencils.starts,
        starts,
        pattern.indices,
        pattern.data.astype(np.float32),
        depth.found,
        depth.reach,
    )
