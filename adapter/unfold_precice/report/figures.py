"""What can be measured of a mapping without any data."""

from typing import Any

import numpy as np

from ..arrays import Flags, Floats
from ..files.shells import mean_of_faces
from ..interface import Interface
from ..quality import FALLBACKS

SIDES = ("fluid", "solid")


def placed_points(interface: Interface, side: str) -> Floats:
    """In the fluid's frame."""
    points, transform = getattr(interface, side).points, interface.settings.transform
    return transform.apply(points) if transform and side == "solid" else points


def uncovered(interface: Interface, side: str) -> Flags:
    """Nodes of the surface that the other mesh does not reach. Points in no cell do not count."""
    mesh = getattr(interface, side)
    used = np.full(len(mesh.points), not mesh.cells)
    for cells in mesh.cells:
        used[cells] = True
    return used & ~interface.quality(side).covered


def measure(interface: Interface, names: tuple[str, str]) -> dict[str, Any]:
    size = float(np.linalg.norm(np.ptp(interface.fluid.points, axis=0))) or 1.0
    return {
        "unfolding": interface.settings.unfolding,
        "interpolation": interface.settings.interpolation,
        "charts": len(interface.embedding),
        "setup_seconds": interface.setup_seconds,
        "size": size,
        **{
            side: _side(interface, side, name, size)
            for side, name in zip(SIDES, names, strict=True)
        },
    }


def _side(interface: Interface, side: str, name: str, size: float) -> dict[str, Any]:
    mesh, quality = getattr(interface, side), interface.quality(side)
    gaps = quality.gap[quality.covered & np.isfinite(quality.gap)]
    counts = np.bincount(quality.fallback, minlength=len(FALLBACKS)).tolist()
    return {
        "name": name,
        "nodes": len(mesh.points),
        "cells": sum(map(len, mesh.cells)),
        "box": _box(mesh.points),
        "median_gap": float(np.median(gaps)) if len(gaps) else 0.0,
        "largest_gap": float(gaps.max(initial=0)),
        "uncovered": int((uncovered(interface, side)).sum()),
        "uncovered_box": _box(mesh.points[uncovered(interface, side)]),
        "fallbacks": dict(zip(FALLBACKS[1:], counts[1:], strict=True)),
        "uncertain_sides": int(quality.uncertain_side.sum()),
        "two_sided": int(quality.two_sided.sum()),
        "test_error": _test_error(interface, side, size, quality.covered),
    }


def _box(points: Floats) -> list[list[float]] | None:
    return [points.min(axis=0).tolist(), points.max(axis=0).tolist()] if len(points) else None


def _test_error(interface: Interface, to: str, size: float, covered: Flags) -> float:
    """RMS error, over its range, of a smooth wave in space that is mapped to this side."""
    origin = interface.fluid.points.mean(axis=0)
    fluid, solid = (
        np.sin(6 * (placed_points(interface, side) - origin) / size + 0.5).sum(axis=1)
        for side in SIDES
    )
    given, exact = (fluid, solid) if to == "solid" else (solid, fluid)
    errors = (carried(interface, given, to) - exact)[covered]
    return float(np.sqrt(np.mean(errors**2)) / (np.ptp(exact) or 1)) if len(errors) else 0.0


def carried(interface: Interface, values: Floats, to: str) -> Floats:
    """Mapped as a property of the place, which a shell shares with the fluid on both its faces."""
    if to == "fluid":
        return interface.to_fluid(values, rigid=False)
    return mean_of_faces(interface, values)
