"""A smooth motion for any body, and the measures of error."""

import numpy as np
from scipy.spatial import KDTree

from unfold_precice.arrays import Flags, Floats

from .sample import Sample


def displacement(points: Floats, body: Floats) -> Floats:
    """Bending, torsion and stretch at `points`, scaled to the box of the nodes `body`.

    It is smooth in space and no polynomial, so no mapping reproduces it by construction.
    """
    extent = np.ptp(body, axis=0)
    axes = np.argsort(extent, kind="stable")[::-1]
    along, across, *rest = ((points - body.min(axis=0)) / extent.max())[:, axes].T
    through = rest[0] if rest else across
    bending, slope, torsion = 1 - np.cos(1.6 * along), np.sin(1.6 * along), np.sin(1.3 * along)
    components = [
        -1.6 * through * slope + 0.1 * np.sin(along + across),
        0.2 * bending - 0.8 * through * torsion,
        bending + 0.8 * across * torsion + 0.2 * np.cos(2 * across),
    ]
    motion = np.empty_like(points)
    motion[:, axes] = np.column_stack(components if rest else components[::2])
    return 0.05 * extent.max() * motion


def relative_error(values: Floats, exact: Floats) -> float:
    """The RMS error over the field's range; for vectors, that of the widest component."""
    squares = ((values - exact) ** 2).reshape(len(exact), -1).sum(axis=1)
    return float(np.sqrt(squares.mean()) / np.ptp(exact, axis=0).max())


def away_from_edges(source: Sample, target: Sample, chord: float = 1.0) -> Flags:
    """The targets at which `source.face` is a plain ±1, and not part of the jump at an edge.

    They are 5 % of the chord from any edge, and their three nearest sources, leaving out the
    opposite face, lie on their own face.
    """
    edges = np.vstack([_edge_points(sample) for sample in (source, target)])
    away = (KDTree(edges).query(target.points)[0] > 0.05 * chord) & (target.face != 0)
    for face in (1, -1):
        candidates, nodes = source.taken(source.face != -face), away & (target.face == face)
        nearest = KDTree(candidates.points).query(target.points[nodes], 3)[1]
        away[nodes] = (candidates.face[nearest] == face).all(axis=1)
    return away


def _edge_points(sample: Sample) -> Floats:
    """Points along the cells' sides that lie on neither face, or that join the two."""
    sides = sample.sides
    starts, ends = sample.points[sides[sample.face[sides].sum(axis=1) == 0].T]
    return np.vstack([sample.points[sample.face == 0], *np.linspace(starts, ends, 5)])


def moments(points: Floats, forces: Floats) -> Floats:
    """Of each force about the origin: (n, 3), or (n, 1) in 2D."""
    if points.shape[1] == 2:
        return points[:, :1] * forces[:, 1:] - points[:, 1:] * forces[:, :1]
    return np.cross(points, forces)


def imbalance(fluid: Floats, forces: Floats, solid: Floats, loads: Floats) -> tuple[float, float]:
    """The total force and moment lost between the nodes, over the sums of their magnitudes."""
    centre = fluid.mean(axis=0)
    turning = moments(fluid - centre, forces), moments(solid - centre, loads)
    force, moment = (
        float(
            np.linalg.norm(after.sum(axis=0) - before.sum(axis=0))
            / np.linalg.norm(before, axis=1).sum()
        )
        for before, after in ((forces, loads), turning)
    )
    return force, moment
