"""Cells of any kind as facets: triangles, or segments written (a, b, b)."""

import numpy as np

from ..arrays import Floats, Indices
from ..errors import InputError
from ..vectors import lengths

_SEGMENTS = {2: [[0, 1, 1]], 3: [[0, 2, 2], [2, 1, 1]]}
_LINEAR_PARTS = {
    3: [[0, 1, 2]],
    4: [[0, 1, 2, 3]],
    6: [[0, 3, 5], [3, 1, 4], [5, 4, 2], [3, 4, 5]],
    8: [[0, 4, 7], [4, 1, 5], [5, 2, 6], [7, 6, 3], [4, 5, 6, 7]],
    9: [[0, 4, 8, 7], [4, 1, 5, 8], [8, 5, 2, 6], [7, 8, 6, 3]],
}


def are_segments(facets: Indices) -> bool:
    return bool((facets[:, 1] == facets[:, 2]).all())


def spans(points: Floats, facets: Indices) -> Floats:
    """Each triangle's area vector, or each segment's vector from start to end."""
    origins = points[facets[:, 0]]
    first = points[facets[:, 1]] - origins
    return first if are_segments(facets) else np.cross(first, points[facets[:, 2]] - origins) / 2


def facets_of(points: Floats, cells: tuple[Indices, ...], dimension: int) -> tuple[Indices, Floats]:
    """The facets, and the area that each lumps on its corners, both (m, 3).

    Lines among faces are feature edges, and are left out.
    """
    faces = [block for block in cells if block.shape[1] > 2 and dimension == 3]
    if not faces:
        segments = np.vstack([block[:, p] for block in cells for p in _SEGMENTS[block.shape[1]]])
        return segments, equal_shares(points, segments)
    parts = [block[:, part] for block in faces for part in _LINEAR_PARTS[block.shape[1]]]
    split = [
        _halves(points, part) if part.shape[1] == 4 else (part, equal_shares(points, part))
        for part in parts
    ]
    for block in faces:
        _refuse_volume_cells(points, block)
    return np.vstack([pair[0] for pair in split]), np.vstack([pair[1] for pair in split])


def equal_shares(points: Floats, facets: Indices) -> Floats:
    shares = [1 / 2, 1 / 2, 0] if are_segments(facets) else [1 / 3] * 3
    return np.outer(lengths(spans(points, facets)), shares)


def _halves(points: Floats, quads: Indices) -> tuple[Indices, Floats]:
    """Cut along a clearly shorter diagonal. The shares stay those of the whole quad."""
    first, second = (lengths(points[quads[:, k]] - points[quads[:, k + 2]]) for k in (0, 1))
    turned = np.where((second < 0.9 * first)[:, None], np.roll(quads, 1, axis=1), quads)
    triangles = np.vstack([turned[:, [0, 1, 2]], turned[:, [2, 3, 0]]])
    areas = lengths(spans(points, triangles)).reshape(2, -1).sum(axis=0)
    return triangles, np.outer(np.tile(areas, 2), [1 / 8, 1 / 4, 1 / 8])


def _refuse_volume_cells(points: Floats, cells: Indices) -> None:
    """Tetrahedra, wedges and hexahedra have as many nodes as some faces, but fill a volume."""
    if cells.shape[1] == 3:
        return
    corners = points[cells[:: len(cells) // 200 + 1]]
    spreads = np.linalg.svd(corners - corners.mean(axis=1, keepdims=True), compute_uv=False)
    if np.mean(spreads[:, 2] > 0.3 * spreads[:, 1]) > 0.5:
        raise InputError(
            f"The cells of {cells.shape[1]} nodes fill a volume. Pass the faces of the skin, or "
            "the nodes without cells."
        )


def longest_edges(points: Floats, facets: Indices) -> Floats:
    a, b, c = (points[corner] for corner in facets.T)
    return np.maximum(np.maximum(lengths(a - b), lengths(b - c)), lengths(c - a))
