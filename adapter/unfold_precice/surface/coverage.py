"""Which nodes the other mesh reaches, and whether the two lie on each other at all."""

import numpy as np

from ..arrays import Flags, Floats
from ..errors import MismatchError
from ..vectors import lengths, principal_axes, products
from .placement import Placement
from .search import closest, first_hits
from .surface import Surface

_OFFSET = 0.08  # of the body's size: how far a shell's mid-surface may lie from the wetted one
_OVERHANG = 0.02  # and how far a node may lie beyond the source's border
_CELLS = 1.5  # or either of them, in source cells
_LEAST_BURIED = 0.02  # of the solid's nodes; fewer are dents in a rough surface
_SAMPLE = 500


def coverage(on_fluid: Placement, on_solid: Placement, is_strict: bool) -> tuple[Flags, Flags]:
    """Whether each row of the two placements is covered. Raises if the meshes do not match.

    With `is_strict`, one of the meshes must also lie almost wholly on the other.
    """
    fluid, solid = on_fluid.source, on_solid.source
    _refuse_other_units(fluid, solid, is_strict)
    chord = _spreads(fluid)[0 if fluid.is_curve or fluid.section else 1]
    thickness, is_inside = _thickness_and_enclosure(on_fluid, chord)
    covered, close = [], []
    for placement in (on_fluid, on_solid):
        size, cell = min(fluid.size, solid.size), placement.source.facet_sizes
        cell = cell[placement.location.facet]
        offset, overhang = _offset_and_overhang(placement)
        reached = offset <= np.maximum(_CELLS * cell, _OFFSET * size)
        reached &= overhang <= np.maximum(_CELLS * cell, _OVERHANG * size)
        covered.append(reached)
        is_close = reached & (offset <= np.maximum(0.3 * cell, thickness / 3))
        close.append(_share(placement, is_close))
    is_beam = solid.is_curve and not fluid.is_curve and fluid.section is None
    if is_inside or (is_beam and on_fluid.location.gap.max() <= _OFFSET * fluid.size):
        covered[1] |= on_solid.location.gap <= 0.6 * chord
    elif max(close) < 0.5 or (
        is_strict and max(_share(on_fluid, covered[0]), _share(on_solid, covered[1])) < 0.9
    ):
        raise MismatchError(_mismatch(fluid, solid, max(close)))
    covered[0] &= ~_is_buried(on_fluid)
    return covered[0] | (on_fluid.shared >= 0), covered[1] | (on_solid.shared >= 0)


def _share(placement: Placement, flags: Flags) -> float:
    return float(flags[placement.target.used[placement.target.node_of[placement.nodes]]].mean())


def _offset_and_overhang(placement: Placement) -> tuple[Floats, Floats]:
    """The gap, split into its parts off the source and beyond the source's border."""
    source, target = placement.source, placement.target
    arms = placement.points - placement.interpolate(source.points)
    if source.is_curve and target.section:
        arms -= np.outer(products(arms, target.section.axis), target.section.axis)
    gaps = lengths(arms)
    heights = np.abs(products(arms, source.facet_normals[placement.location.facet]))
    at_border = placement.interpolate(source.on_border) > 0.999
    overhang = np.sqrt(np.maximum(gaps**2 - heights**2, 0)) * at_border
    return np.where(at_border, heights, gaps), overhang


def _thickness_and_enclosure(on_fluid: Placement, chord: float) -> tuple[float, bool]:
    """How thick the wetted body is, and whether the solid is a structure inside it."""
    fluid, solid = on_fluid.source, on_fluid.target
    rows = np.flatnonzero(solid.used[solid.node_of[on_fluid.nodes]])
    rows = rows[:: len(rows) // _SAMPLE + 1]
    facets, gaps = on_fluid.location.facet[rows], on_fluid.location.gap[rows]
    normals = fluid.facet_normals[facets]
    through = first_hits(fluid.tree, facets, -normals, fluid.is_curve)[1]
    thickness = float(np.sort(through)[len(through) // 2])
    depths = products((on_fluid.interpolate(fluid.points) - on_fluid.points)[rows], normals)
    on_skin = gaps <= np.maximum(0.3 * fluid.facet_sizes[facets], 0.1 * min(thickness, fluid.size))
    within = (depths > 0.7 * gaps) & (gaps < through)
    is_thin = thickness < 0.35 * chord
    is_inside = (
        np.isfinite(thickness)
        and np.mean(on_skin | within) > 0.95
        and (is_thin or np.mean(within & ~on_skin) > 0.05)
        and solid.size > (0.25 if is_thin else 0.6) * fluid.size
    )
    return thickness, bool(is_inside)


def _is_buried(on_fluid: Placement) -> Flags:
    """Solid nodes under the skin that lies against the fluid: ribs, or a volume's inside."""
    fluid, solid, location = on_fluid.source, on_fluid.target, on_fluid.location
    feet = on_fluid.interpolate(fluid.points)
    depths = products(feet - on_fluid.points, fluid.facet_normals[location.facet])
    slack = 0.03 * fluid.facet_sizes[location.facet]
    buried = (depths > slack) & (on_fluid.interpolate(fluid.on_border) < 0.5)
    deep = np.flatnonzero(buried)
    buried[deep] = depths[deep] > 1.8 * closest(solid.tree, feet[deep]).gap + slack[deep]
    return buried & (buried.mean() > _LEAST_BURIED)


def _spreads(surface: Surface) -> Floats:
    """The extents along the principal axes, largest first."""
    points = surface.points[surface.used]
    return -np.sort([-np.ptp(products(points, axis)) for axis in principal_axes(points)])


def _refuse_other_units(fluid: Surface, solid: Surface, is_strict: bool) -> None:
    """A scaled copy may well touch the original, or lie within one of its cells."""
    small, large = sorted((fluid, solid), key=lambda surface: surface.size)
    if small.size == 0 or large.size < 8 * small.size:
        return
    is_speck = is_strict and large.size > 100 * small.size and small.size < large.facet_sizes.min()
    if is_speck or _are_alike(fluid, solid):
        raise MismatchError(_mismatch(fluid, solid, None))


def _are_alike(fluid: Surface, solid: Surface) -> bool:
    """Whether the two have the same proportions."""
    first, second = _spreads(fluid), _spreads(solid)
    return bool(
        np.allclose(
            first * second[0], second * first[0], rtol=0.25, atol=0.02 * first[0] * second[0]
        )
    )


def _mismatch(fluid: Surface, solid: Surface, share: float | None) -> str:
    boxes = [
        (one.points[one.used].min(axis=0), one.points[one.used].max(axis=0))
        for one in (fluid, solid)
    ]
    (fluid_low, fluid_high), (solid_low, solid_high) = boxes
    fluid_box, solid_box = (" to ".join(map(vector_text, box)) for box in boxes)
    ratio = _spreads(solid)[0] / (_spreads(fluid)[0] or np.nan)
    if not _are_alike(fluid, solid) and share is not None:
        cause = "They differ in shape: check that both are the same wetted surface"
    elif not 0.8 < ratio < 1.25:
        ratio = float(f"{solid.size / fluid.size:.2g}")
        cause = (
            f"The solid is {ratio:g} times the size of the fluid, so their units probably differ: "
            f"try a scale of {1 / ratio:.3g}"
        )
    elif np.abs((fluid_high - fluid_low) - (solid_high - solid_low)).max() < 0.05 * fluid.size:
        shift = (fluid_low + fluid_high - solid_low - solid_high) / 2
        shift[np.abs(shift) < 1e-3 * fluid.size] = 0
        cause = (
            f"The solid is probably shifted: try a shift of {vector_text(shift)}"
            if np.linalg.norm(shift) > 0.01 * fluid.size
            else "The solid is probably mirrored or turned by half a turn: state the rotation"
        )
    else:
        cause = "The solid is probably turned, or its axes are swapped: state the rotation"
    return (
        f"The meshes do not lie on each other. The fluid's bounding box is {fluid_box}, the "
        f"solid's {solid_box}. {cause}. A scale, rotation and shift (Transform in Python) take "
        "the solid into the fluid's frame."
    )


def vector_text(vector: Floats) -> str:
    return "(" + ", ".join(f"{value:.6g}" for value in vector) + ")"
