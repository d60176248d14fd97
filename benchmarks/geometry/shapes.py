"""Nozzles, tubes, spheres and plates, each with a smooth pressure."""

from collections.abc import Callable

import numpy as np
from scipy.spatial import ConvexHull

from unfold_precice.arrays import Floats

from .sample import Sample
from .sheets import Count, sheet, split


def nozzle(
    nodes: Count = (64, 94), layout: str = "quads", turn: float = 0.25, seed: int = 0
) -> Sample:
    """The wall of a converging-diverging nozzle along z; `turn` is the share of a full circle."""

    def radius(v: Floats) -> Floats:
        return 0.6 + 0.4 * v - 0.42 * np.exp(-(((v - 0.3) / 0.22) ** 2))

    return _revolved(radius, 2.5, turn, split(nodes, 0.7 if turn < 1 else 1.5), layout, seed)


def tube(
    nodes: Count = (32, 40),
    layout: str = "quads",
    radius: float = 0.5,
    length: float = 4.0,
    seed: int = 0,
) -> Sample:
    counts = split(nodes, 2 * np.pi * radius / length)
    return _revolved(lambda v: np.full_like(v, radius), length, 1.0, counts, layout, seed)


def _revolved(
    radius: Callable[[Floats], Floats],
    length: float,
    turn: float,
    counts: tuple[int, int],
    layout: str,
    seed: int,
) -> Sample:
    def wall(u: Floats, v: Floats) -> tuple[Floats, Floats, Floats]:
        angle = 2 * np.pi * turn * u
        points = np.column_stack([radius(v) * np.cos(angle), radius(v) * np.sin(angle), length * v])
        expansion = 0.55 - 0.45 * np.tanh((v - 0.32) / 0.2)
        return points, expansion * (1 + 0.08 * np.cos(2 * angle + 2 * v)), np.zeros_like(u)

    return sheet(wall, counts[0] + (turn == 1), counts[1], layout, seed).welded()


def plate(nodes: Count = (20, 20), layout: str = "quads", seed: int = 0) -> Sample:
    """The unit square at z = 0, with its normals along +z."""

    def flat(u: Floats, v: Floats) -> tuple[Floats, Floats, Floats]:
        return np.column_stack([u, v, 0 * u]), np.sin(3 * u + 0.5) * np.cos(2 * v), 0 * u

    return sheet(flat, *split(nodes, 1.0), layout, seed)


def sphere(nodes: int = 1000, radius: float = 1.0) -> Sample:
    """Evenly spread triangles, on a Fibonacci lattice. The pressure depends on direction alone."""
    z = 1 - (2 * np.arange(nodes) + 1) / nodes
    ring = np.sqrt(1 - z**2) * np.exp(1j * np.pi * (3 - 5**0.5) * np.arange(nodes))
    unit = np.column_stack([ring.real, ring.imag, z])
    triangles = ConvexHull(unit).simplices
    inward = np.linalg.det(unit[triangles]) < 0
    triangles[inward] = triangles[inward, ::-1]
    return Sample(radius * unit, (triangles,), _waves(unit), np.zeros(nodes))


def bifurcation(spacing: float = 0.08) -> Sample:
    """A tube that forks in two, with open ends. Contouring a grid leaves it full of slivers."""
    import pyvista

    axes = np.array([[0, 0, -1], [0.6, 0, 0.8], [-0.6, 0, 0.8]])

    def level(points: Floats) -> Floats:
        along = np.maximum(points @ axes.T, 0)
        squares = (points**2).sum(axis=1, keepdims=True) - along**2
        return np.exp(-squares / 0.09).sum(axis=1) - np.exp(-1)

    low, high = np.array([-1.6, -0.61, -1.2]), np.array([1.6, 0.63, 1.2])
    counts = np.ceil((high - low) / spacing).astype(int)
    grid = pyvista.ImageData(dimensions=counts + 1, spacing=(high - low) / counts, origin=low)
    wall = grid.contour([0.0], level(np.asarray(grid.points)), compute_normals=False)
    points = np.array(wall.points, float)
    for _ in range(4):  # Newton's method, from the contour onto the true surface
        slope = np.column_stack([level(points + step) - level(points) for step in 1e-7 * np.eye(3)])
        slope[np.abs(points[:, 2]) > 1.2 - 1e-6, 2] = 0
        points -= 1e-7 * slope * (level(points) / (slope**2).sum(axis=1))[:, None]
    return Sample(points, (np.array(wall.regular_faces),), _waves(points), np.zeros(len(points)))


def _waves(points: Floats) -> Floats:
    x, y, z = points.T
    return np.sin(2 * x + z) + np.cos(2 * y - z)
