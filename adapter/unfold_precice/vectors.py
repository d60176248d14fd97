"""3D vectors as tuples, which kernels keep in registers."""

from math import sqrt

import numpy as np

from .arrays import Floats, Indices
from .compiled import routine

Vector = tuple[float, float, float]


@routine
def row(array: Floats, index: int) -> Vector:
    return array[index, 0], array[index, 1], array[index, 2]


@routine
def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@routine
def along(start: Vector, length: float, way: Vector) -> Vector:
    return start[0] + length * way[0], start[1] + length * way[1], start[2] + length * way[2]


@routine
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@routine
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@routine
def distance(a: Vector, b: Vector) -> float:
    between = minus(a, b)
    return sqrt(dot(between, between))


@routine
def unit(a: Vector) -> Vector:
    """The direction of `a`, or zero."""
    square = dot(a, a)
    scale = 1 / sqrt(square) if square > 0 else 0.0
    return scale * a[0], scale * a[1], scale * a[2]


@routine
def normal_of(points: Floats, a: int, b: int, c: int) -> Vector:
    origin = row(points, a)
    return unit(cross(minus(row(points, b), origin), minus(row(points, c), origin)))


def products(a: Floats, b: Floats) -> Floats:
    """Row-by-row dot products of two arrays."""
    return np.einsum("...i,...i->...", a, b)


def lengths(rows: Floats) -> Floats:
    return np.sqrt(products(rows, rows))


def directions(rows: Floats) -> Floats:
    return rows / np.maximum(lengths(rows), np.finfo(float).tiny)[..., None]


def extent(points: Floats) -> float:
    """The diagonal of the bounding box: the length that tolerances are relative to."""
    return float(np.linalg.norm([np.ptp(column) for column in points.T]))


def principal_axes(points: Floats) -> Floats:
    """Orthonormal rows, from the direction of most spread to that of least."""
    centred = points - points.mean(axis=0)
    return np.linalg.eigh(np.einsum("ni,nj->ij", centred, centred))[1].T[::-1].copy()


def sums_at(indices: Indices, rows: Floats, count: int) -> Floats:
    """Add each row to the one of `count` rows that its index names."""
    return np.column_stack([np.bincount(indices, column, count) for column in rows.T])
