"""Motion rows for targets that lie well off the source."""

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.spatial import KDTree

from ..arrays import Flags, Floats, Indices
from ..vectors import lengths
from .rows import Rows

_FROM, _UNTIL = 0.01, 0.03  # gaps, over the body's size, between which blending sets in
_ANCHORS = 28
_ANCHORS_PER_GAP = 4
_TRIFLE = 2e-9  # of the body's size; an arm this short is as good under any rotation
_FEW = 0.03
_MOST_CHANGE = 1.0  # the sum of absolute weights


def blended(matrix: csr_array, rows: Rows, has_depth: Flags, bodies: Indices) -> csr_array:
    """Replace far rows by a moving linear fit to a sample of them, which keeps linear fields.

    Neighbours there draw on different charts, which would leave seams. `has_depth` and
    `bodies`, the target's, are by row.
    """
    size, gaps = rows.source.size, rows.gaps
    far = np.flatnonzero(has_depth & (gaps > _FROM * size))
    if len(far) <= _ANCHORS:
        return matrix
    points = rows.points[far] - rows.points[far[0]]
    levels = np.floor(np.log2(gaps[far] / size / _ANCHORS_PER_GAP))
    cells = np.floor(points / (size * 2**levels)[:, None] + 0.37)
    anchors = np.unique(np.column_stack([bodies[far], levels, cells]), axis=0, return_index=True)[1]
    apart = np.column_stack([points, 100 * size * bodies[far]])
    distances, near = KDTree(apart[anchors]).query(apart, range(1, min(_ANCHORS, len(anchors)) + 1))
    closeness = (1 - (distances / (1.01 * distances[:, -1:] + 1e-9 * size)) ** 2) ** 2
    closeness *= distances < 50 * size
    fit, is_exact = _linear_fit(points[anchors[near]] - points[:, None], closeness)
    shares = np.zeros(len(gaps))
    shares[far] = np.clip((gaps[far] / size - _FROM) / (_UNTIL - _FROM), 0, 1) * is_exact
    counts = np.bincount(far, minlength=len(gaps)) * near.shape[1]
    arrays = (
        (fit * shares[far, None]).ravel(),
        far[anchors[near]].ravel(),
        np.append(0, counts.cumsum()),
    )
    return csr_array((csr_array(arrays, (len(gaps),) * 2) + diags_array(1 - shares)) @ matrix)


def completed(matrix: csr_array, rows: Rows) -> csr_array:
    """Let the few rows that stop short of their target reach it by the nearest nodes in space.

    Where many do, the source is a shell, and rigid arms suit it better.
    """
    source, levers = rows.source, rows.levers(matrix)
    short = np.flatnonzero(lengths(levers) > max(source.rounding, _TRIFLE * source.size))
    if not 0 < len(short) <= max(_FEW * len(levers), _ANCHORS):
        return matrix
    near, is_own = rows.nearest_nodes(short, 2 * _ANCHORS)
    offsets = source.points[near] - rows.points[short, None]
    at_target, reaches = _linear_fit(offsets, is_own + 1e-300)
    at_foot, _ = _linear_fit(offsets + levers[short, None], is_own + 1e-300)
    changes = at_target - at_foot
    changes *= (reaches & (np.abs(changes).sum(axis=1) < _MOST_CHANGE))[:, None] & is_own
    pairs = np.array([np.repeat(short, near.shape[1]), near.ravel()], np.int32)
    return (
        matrix + csr_array((changes.ravel(), tuple(pairs)), matrix.shape)
        if changes.any()
        else matrix
    )


def _linear_fit(offsets: Floats, closeness: Floats) -> tuple[Floats, Flags]:
    """Weights (t, k) that give the value at offset 0, and where they are small and exact."""
    shares = closeness / closeness.sum(axis=1, keepdims=True)
    mean = np.einsum("tk,tkd->td", shares, offsets)
    roots = np.sqrt(shares)
    slopes = np.linalg.pinv((offsets - mean[:, None]) * roots[..., None], 1e-7) * roots[:, None]
    weights = shares - np.einsum("td,tdk->tk", mean, slopes)
    miss = np.abs(np.einsum("tk,tkd->td", weights, offsets)).max(axis=1)
    is_exact = miss <= 1e-10 * np.abs(offsets).max(axis=(1, 2))
    return weights, is_exact & (np.abs(weights).sum(axis=1) < 12)
