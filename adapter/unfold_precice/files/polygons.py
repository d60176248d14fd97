"""Faces in the kinds that `Mesh` takes, and their centres."""

import numpy as np

from ..arrays import Floats, Indices
from .skin import Faces, area_vectors


def mesh_cells(faces: Faces, points: Floats) -> tuple[Indices, int]:
    """The cells, face by face, and how many of them each face has become."""
    width = faces.nodes.shape[1]
    if faces.shape == "line" and width == 3 == points.shape[1]:
        return faces.nodes[:, [0, 2, 2, 1]].reshape(-1, 2), 2
    if faces.shape != "polygon" or width <= 4:
        return faces.nodes, 1
    return _best_fans(faces.nodes, points).reshape(-1, 3), width - 2


def centres(faces: Faces, points: Floats) -> Floats:
    """Centroids of area, which is where finite-volume solvers keep a face's value."""
    middle = points[faces.corners].mean(axis=1)
    if faces.shape == "line" or faces.corners.shape[1] == 3:
        return middle
    rays = points[faces.corners] - middle[:, None]
    following = np.roll(rays, -1, axis=1)
    areas = np.einsum("fkd,fd->fk", np.cross(rays, following), area_vectors(points, faces.corners))
    total = areas.sum(axis=1, keepdims=True)
    shares = np.divide(areas, total, out=np.zeros_like(areas), where=total > 0)
    return middle + np.einsum("fk,fkd->fd", shares, rays + following) / 3


def _best_fans(polygons: Indices, points: Floats) -> Indices:
    """Fan from the corner whose smallest triangle is largest: hanging nodes lie in line."""
    width = polygons.shape[1]
    fan = np.array([[0, corner, corner + 1] for corner in range(1, width - 1)])
    normals = area_vectors(points, polygons)
    best, largest = polygons[:, fan], np.full(len(polygons), -np.inf)
    for apex in range(width):
        triangles = polygons[:, (fan + apex) % width]
        areas = area_vectors(points, triangles.reshape(-1, 3)).reshape(len(polygons), -1, 3)
        smallest = np.einsum("ftd,fd->ft", areas, normals).min(axis=1)
        better = smallest > largest
        best[better], largest[better] = triangles[better], smallest[better]
    return best
