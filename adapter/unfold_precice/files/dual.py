"""Cells between the centres of faces, so that values on faces keep their surface and its sides."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Indices
from .skin import Faces, area_vectors

_SHARPEST_FOLD = -0.5  # the cosine of 120 degrees; sharper edges stay cut
_MOST_LEFT_OUT = 0.02  # of the centres; a strip one face wide has no cells between them


def dual_cells(blocks: Sequence[Faces], points: Floats) -> Indices | None:
    """Nothing, unless the faces make a surface or a 2D curve that is oriented alike throughout."""
    is_curve = blocks[0].shape == "line"
    if is_curve and points.shape[1] == 3:
        return None
    join = _segments if is_curve else _fans
    cells = join([faces.corners for faces in blocks], len(points))
    if cells is None:
        return None
    normals = np.concatenate([area_vectors(points, faces.corners) for faces in blocks])
    around = normals[cells] / np.linalg.norm(normals, axis=1).clip(1e-300)[cells, None]
    cells = cells[((around * np.roll(around, 1, axis=1)).sum(axis=2) > _SHARPEST_FOLD).all(axis=1)]
    left_out = np.bincount(cells.ravel(), minlength=len(normals)) == 0
    return cells if left_out.mean() <= _MOST_LEFT_OUT else None


def _segments(blocks: list[Indices], node_count: int) -> Indices | None:
    """From each edge to the one that starts where it ends."""
    starts, ends = np.concatenate(blocks).T
    if len(np.unique(starts)) < len(starts) or len(np.unique(ends)) < len(ends):
        return None
    starting_at = np.full(node_count, -1)
    starting_at[starts] = np.arange(len(starts))
    segments = np.column_stack([np.arange(len(ends)), starting_at[ends]])
    return segments[segments[:, 1] >= 0]


def _fans(blocks: list[Indices], node_count: int) -> Indices | None:
    """Around each node, triangles from one of its faces to each pair of the others that meet."""
    starts = np.concatenate([corners.ravel() for corners in blocks])
    ends = np.concatenate([np.roll(corners, -1, axis=1).ravel() for corners in blocks])
    widths = np.concatenate([np.full(len(corners), corners.shape[1]) for corners in blocks])
    faces = np.repeat(np.arange(len(widths)), widths)
    starts, ends, faces = (column[starts != ends] for column in (starts, ends, faces))
    edges = starts * node_count + ends
    if len(np.unique(edges)) < len(edges):
        return None
    _, own, twins = np.intersect1d(edges, ends * node_count + starts, True, return_indices=True)
    hubs = np.zeros(node_count, int)
    hubs[starts] = faces
    fans = np.column_stack([hubs[starts[own]], faces[twins], faces[own]])
    return fans[(fans[:, :1] != fans[:, 1:]).all(axis=1)]
