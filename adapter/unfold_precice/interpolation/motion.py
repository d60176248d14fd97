"""Weights for motion, whose transpose carries forces: exact for rigid motion, smooth in load."""

import numpy as np
from scipy.sparse import coo_array, csr_array

from ..arrays import Floats, Indices
from .depth import depth_nodes
from .moments import Groups, correct, empty_matrix
from .rows import Rows

_TOLERATED = 0.1  # of a node's share of a uniform load
_STARVED = 0.6  # the miss from which on a chart is too small to spread its rows' loads
_ROUNDS = 8
_LEAST_WEIGHT = 0.002

# The other direction's matrix, between the source node of each of its rows and, for each row of
# this direction, its column there.
Reverse = tuple[Indices, csr_array, Indices]


def motion_weights(
    rows: Rows, areas: Floats, layers: Indices, shares: Floats, reverse: Reverse
) -> csr_array:
    """Correct `rows` in space, then even out the loads that their transpose gives.

    areas: (t,) of the rows' nodes.
    layers: (t,) 1 for rows on the back of a shell, which is loaded by itself; else 0.
    shares: (2, n) the area that each source node is due from each layer; 0 leaves it free.
    """
    source_count = len(rows.source.points)
    depth = depth_nodes(rows)
    groups = _groups(
        rows, depth, _widening(rows, _excess(rows.matrix, areas, layers, shares), shares, reverse)
    )
    matrix, nudges = empty_matrix(groups, source_count), np.zeros_like(shares)
    near = csr_array(
        (groups.is_near, groups.nodes, groups.node_starts), (len(groups.reach), source_count)
    )
    support = np.stack(
        [np.bincount(rows.stencil_of_row, areas * (layers == k)) @ near for k in (0, 1)]
    )
    chosen = np.arange(len(groups.reach))
    for _ in range(_ROUNDS):
        correct(rows, groups, chosen, layers, nudges, matrix)
        excess = _excess(matrix, areas, layers, shares)
        is_off = np.abs(excess) > 1.5 * _TOLERATED * shares
        if not is_off.any():
            break
        step = (excess - np.sign(excess) * 0.5 * _TOLERATED * shares) * is_off
        nudges -= 1.5 * step / np.maximum(support, 1e-300)
        chosen = np.flatnonzero(near @ is_off.any(axis=0))
    matrix.eliminate_zeros()
    return matrix


def _excess(matrix: csr_array, areas: Floats, layers: Indices, shares: Floats) -> Floats:
    loads = np.stack(
        [(areas * (layers == k)) @ matrix if shares[k].any() else shares[k] for k in (0, 1)]
    )
    return np.where(shares > 0, loads - shares, 0)


def _widening(
    rows: Rows, excess: Floats, shares: Floats, reverse: Reverse
) -> tuple[Indices, Indices]:
    """Where the source is much the finer mesh, a row must reach all nodes within its own cells."""
    sources, matrix, targets = reverse
    is_starved = (np.abs(excess) > _STARVED * shares).any(axis=0)
    is_crowded = np.zeros(matrix.shape[1], bool)
    is_crowded[matrix[np.flatnonzero(is_starved[sources])].indices] = True
    crowded = np.flatnonzero(is_crowded[targets])
    entries = np.flatnonzero(is_crowded[matrix.indices])
    entries = entries[np.abs(matrix.data[entries]) > _LEAST_WEIGHT]
    nodes = sources[np.searchsorted(matrix.indptr, entries, side="right") - 1]
    shape = (matrix.shape[1], len(rows.source.points))
    about = coo_array((np.ones(len(nodes), bool), (matrix.indices[entries], nodes)), shape).tocsr()
    owners, nodes = about[targets[crowded]].nonzero()
    return rows.stencil_of_row[crowded[owners]], nodes


def _groups(
    rows: Rows, depth: tuple[Indices, Indices, Floats], widening: tuple[Indices, Indices]
) -> Groups:
    stencils, (depth_owners, depth_nodes, reach) = rows.stencils, depth
    owners, slots = np.nonzero(np.arange(stencils.nodes.shape[1]) < stencils.sizes[:, None])
    plain = np.flatnonzero(np.diff(rows.matrix.indptr) <= 3)
    entries = rows.matrix[plain].nonzero()
    near = [
        (owners, stencils.nodes[owners, slots]),
        (rows.stencil_of_row[plain[entries[0]]], entries[1]),
        widening,
    ]
    pairs = [
        np.concatenate(column, dtype=np.int32)
        for column in zip(*near, (depth_owners, depth_nodes), strict=True)
    ]
    is_near = np.arange(len(pairs[0])) < len(pairs[0]) - len(depth_owners)
    pattern = coo_array(
        (is_near, tuple(pairs)), shape=(len(reach), len(rows.source.points))
    ).tocsr()
    return Groups(
        stencils.starts, pattern.indptr.astype(np.int64), pattern.indices, pattern.data, reach
    )
