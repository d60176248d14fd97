"""Steady potential flow round a lifting body on the wall y = 0, by Morino's panel method.

Each quad carries a constant source and a constant doublet. The sources cancel the wind's normal
part, and the doublets keep the perturbation potential at zero inside the body. A wake leaves the
trailing edge with the potential's jump there (the Kutta condition). The wall is a mirror.
"""

import numpy as np
from numba import njit

from .surface import area_vectors, corners

WAKE_LENGTH = 100  # in sizes of the body
MIRROR = np.array([1.0, -1.0, 1.0])


def pressure_coefficient(grid: np.ndarray) -> np.ndarray:
    """On the quads of an (m, n, 3) grid laid out as `Blade.surface`'s, in a wind along x."""
    centres = corners(grid).mean(axis=2)
    potential = _perturbation_potential(grid, centres.reshape(-1, 3)).reshape(centres.shape[:2])
    tangents = np.stack(np.gradient(centres, axis=(0, 1), edge_order=2), axis=-2)
    slopes = np.stack(np.gradient(potential + centres[..., 0], edge_order=2), axis=-1)
    velocity = np.linalg.pinv(tangents) @ slopes[..., None]
    return 1 - (velocity**2).sum(axis=(2, 3))


def panel_forces(grid: np.ndarray, pressure: np.ndarray) -> np.ndarray:
    return -pressure[..., None] * area_vectors(grid)


def _perturbation_potential(grid: np.ndarray, centres: np.ndarray) -> np.ndarray:
    strips = grid.shape[1] - 1
    far = grid[0] + [WAKE_LENGTH * np.ptp(grid, axis=(0, 1)).max(), 0, 0]
    body, wake = _panels(grid), _panels(np.stack([grid[0], far]))

    doublets, sources = _influence(centres, *body)
    np.fill_diagonal(doublets, -0.5)  # a panel's own doublet, seen from inside
    mirrored_doublets, mirrored_sources = _influence(centres * MIRROR, *body)
    doublets += mirrored_doublets
    shed = _influence(centres, *wake)[0] + _influence(centres * MIRROR, *wake)[0]
    doublets[:, -strips:] += shed
    doublets[:, :strips] -= shed
    normal_wind = body[1][:, 0]
    return np.linalg.solve(doublets, -(sources + mirrored_sources) @ normal_wind)


def _panels(grid: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The corners (p, 4, 3) and unit normals (p, 3) of the quads."""
    areas = area_vectors(grid).reshape(-1, 3)
    return corners(grid).reshape(-1, 4, 3), areas / np.linalg.norm(areas, axis=1, keepdims=True)


@njit(cache=True)
def _influence(
    points: np.ndarray, panels: np.ndarray, normals: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The integrals of d(1/r)/dn and of 1/r over each panel, over 4 pi: (points, panels) each."""
    doublets = np.empty((len(points), len(panels)))
    sources = np.empty_like(doublets)
    for j in range(len(panels)):
        normal = (normals[j, 0], normals[j, 1], normals[j, 2])
        for i in range(len(points)):
            a, b = _ray(points[i], panels[j, 0]), _ray(points[i], panels[j, 1])
            c, d = _ray(points[i], panels[j, 2]), _ray(points[i], panels[j, 3])
            angle = _solid_angle(a, b, c) + _solid_angle(a, c, d)
            height = -(_dot(a, normal) + _dot(b, normal)) / 2
            rim = _edge(a, b, normal) + _edge(b, c, normal)
            rim += _edge(c, d, normal) + _edge(d, a, normal)
            doublets[i, j] = angle / (4 * np.pi)
            sources[i, j] = (rim - height * angle) / (4 * np.pi)
    return doublets, sources


@njit(inline="always")
def _ray(start: np.ndarray, end: np.ndarray) -> tuple:
    """x, y, z and length."""
    x, y, z = end[0] - start[0], end[1] - start[1], end[2] - start[2]
    return x, y, z, np.sqrt(x * x + y * y + z * z)


@njit
def _dot(a: tuple, b: tuple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@njit
def _cross(a: tuple, b: tuple) -> tuple:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@njit
def _solid_angle(a: tuple, b: tuple, c: tuple) -> float:
    """Of a triangle, positive from its front (Van Oosterom and Strackee)."""
    below = a[3] * b[3] * c[3] + _dot(a, b) * c[3] + _dot(b, c) * a[3] + _dot(c, a) * b[3]
    return -2 * np.arctan2(_dot(a, _cross(b, c)), below)


@njit
def _edge(a: tuple, b: tuple, normal: tuple) -> float:
    """One edge's part of the integral of 1/r over a flat polygon (Hess and Smith)."""
    step = (b[0] - a[0], b[1] - a[1], b[2] - a[2])
    length = np.sqrt(_dot(step, step))
    if length == 0:
        return 0.0
    distance = _dot(_cross(a, b), normal) / length
    return distance * np.log((a[3] + b[3] + length) / (a[3] + b[3] - length))
