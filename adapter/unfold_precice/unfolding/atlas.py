"""The default unfolding: a small chart about each source node that some target is closest to."""

import numpy as np

from ..arrays import Floats, Indices
from ..compiled import kernel, routine, wide
from ..surface.cells import spans
from ..surface.search import Location
from ..surface.surface import Surface
from ..surface.topology import following
from ..threads import in_parallel
from ..vectors import distance, dot, lengths, row
from .alignment import Scratch, align, empty_scratch, folds, smooth, whiten
from .bends import follow_nose, stretch_across_bend
from .embedding import Stencils
from .patches import (
    CURVE_NODES,
    MOST_IN_FAN,
    PATCH_NODES,
    Facets,
    Patch,
    crossing,
    empty_patch,
    grow_arc,
    grow_patch,
    position,
)

# Cosines between neighbouring facets. A coarse nose looks like a crease, and must not be cut.
_CREASE = -0.5
_RIM = 0.3
_GENTLE = 0.8
_SMOOTH = 0.92
_LEAST_COSINES = (_CREASE, _CREASE, _GENTLE, _SMOOTH)  # the first for a wide patch alone
_BENT = 0.995  # between any facet of a patch and its first
_CURVED = 0.97  # from here on a patch may hold a nose
_MOST_MISFIT = 0.15  # of a paraboloid, beyond which a crease is a true edge


def unfold_atlas(source: Surface, location: Location, most_nodes: int = PATCH_NODES) -> Stencils:
    surface = Facets(
        source.points,
        source.facets.ravel(),
        source.twins,
        source.facet_normals,
        np.empty(len(source.twins), np.float32),
    )
    _set_cosines(surface, lengths(spans(source.points, source.facets)))
    corners = 3 * location.facet.astype(np.int64) + (location.barycentric + [2e-6, 1e-6, 0]).argmax(
        axis=1
    )
    if source.is_curve:
        corners -= corners % 3 == 2
    fans = corners.copy()
    if not source.is_curve:
        _first_of_fans(surface, fans)
    targets = np.argsort(fans, kind="stable").astype(np.int32)
    starts = np.flatnonzero(np.diff(fans[targets], prepend=-1, append=-1))
    seeds, width = corners[targets[starts[:-1]]], CURVE_NODES if source.is_curve else most_nodes
    stencils = Stencils(
        np.zeros((len(seeds), width), np.int32),
        np.zeros(len(seeds), np.int32),
        np.zeros((len(seeds), width, 2)),
        starts,
        targets,
        np.empty((len(targets), 2)),
        np.zeros(len(seeds), bool),
    )

    def unfold(start: int, stop: int) -> None:
        _unfold(start, stop, surface, seeds, location, stencils, empty_patch(), empty_scratch())

    in_parallel(unfold, len(seeds))
    return stencils


@kernel
def _set_cosines(surface: Facets, sizes: Floats) -> None:
    """A sharp turn into much smaller facets is the rim of a cap, and never a nose."""
    for edge in range(len(surface.twins)):
        own, beyond = edge // 3, surface.twins[edge] // 3
        cosine = dot(row(surface.normals, own), row(surface.normals, beyond))
        small, large = min(sizes[own], sizes[beyond]), max(sizes[own], sizes[beyond])
        if beyond >= 0 and small <= 1e-6 * large:  # a sliver's normal means nothing
            cosine = 1.0
        elif beyond < 0 or (cosine < _RIM and large > 4 * small):
            cosine = -1.0
        surface.cosines[edge] = cosine


@kernel
def _first_of_fans(surface: Facets, corners: Indices) -> None:
    """Replace each corner by the lowest that lies smoothly round the same node."""
    for index in range(len(corners)):
        start = corners[index]
        lowest, count, corner = start, 1, start
        for clockwise in (True, False):
            while count <= MOST_IN_FAN:
                edge = corner if clockwise else following(following(corner))
                twin = crossing(surface, edge, _SMOOTH)
                corner = following(twin) if clockwise and twin >= 0 else twin
                if corner < 0 or corner == start:
                    break
                lowest, count = min(lowest, corner), count + 1
            if corner == start:
                break
            corner = start
        if count <= MOST_IN_FAN:
            corners[index] = lowest


@routine
def _chart(
    surface: Facets,
    seed: int,
    centre: tuple[float, float],
    most_nodes: int,
    patch: Patch,
    scratch: Scratch,
) -> tuple[int, bool]:
    """Leave a chart about `seed` in the scratch space. Return its size, and if it is a nose."""
    size = facet_count = wide(0)
    for attempt in range(int(most_nodes <= PATCH_NODES), len(_LEAST_COSINES)):
        least_cosine = _LEAST_COSINES[attempt]
        if most_nodes == CURVE_NODES:
            size, facet_count, _ = grow_arc(surface, patch, seed, least_cosine)
        else:
            size, facet_count, hinge_count = grow_patch(
                surface, patch, seed, centre, least_cosine, PATCH_NODES if attempt else most_nodes
            )
            align(patch, size, hinge_count, scratch.matrix)
        smooth(surface.points, patch, size, facet_count, scratch)
        is_folded, bend = folds(scratch.chart, patch, facet_count), 1.0
        for facet in range(facet_count):
            normal = row(surface.normals, patch.facets[facet, 3])
            bend = min(bend, dot(normal, row(surface.normals, seed // 3)))
        if bend > _BENT and not is_folded:
            return size, False
        is_nose, is_sound = False, bend > _CURVED and not is_folded
        if not is_sound:
            misfit, is_nose = follow_nose(
                surface.points, surface.normals, patch, size, facet_count, scratch
            )
            is_smooth = misfit < _MOST_MISFIT or bend > _SMOOTH or least_cosine == _SMOOTH
            is_sound = is_nose or (is_smooth and not is_folded and attempt > 0)
        if is_sound:
            stretch_across_bend(surface.normals, patch, size, facet_count, scratch.chart)
            return size, is_nose
    for node in range(size):  # too curled for any smooth chart: keep the aligned coordinates
        scratch.chart[0, node], scratch.chart[1, node] = patch.flat[0, node], patch.flat[1, node]
    whiten(scratch.chart, size, patch.facets, facet_count)
    return size, False


@kernel
def _unfold(
    start: int,
    stop: int,
    surface: Facets,
    seeds: Indices,
    location: Location,
    stencils: Stencils,
    patch: Patch,
    scratch: Scratch,
) -> None:
    """Fill these stencils. A target starts at its closest point, or at NaN if that is not in."""
    chart = scratch.chart
    for stencil in range(start, stop):
        seed, first = seeds[stencil], stencils.targets[stencils.starts[stencil]]
        share = 1.0  # a chart for one place is centred on it, and others on their node
        for slot in range(stencils.starts[stencil], stencils.starts[stencil + 1]):
            other = stencils.targets[slot]
            apart = distance(row(location.barycentric, other), row(location.barycentric, first))
            share *= location.facet[other] == location.facet[first] and apart < 1e-5
        centre = (
            share * location.barycentric[first, (seed + 1) % 3],
            share * location.barycentric[first, (seed + 2) % 3],
        )
        size, stencils.on_nose[stencil] = _chart(
            surface, seed, centre, stencils.nodes.shape[1], patch, scratch
        )
        stencils.sizes[stencil] = size
        for node in range(size):
            stencils.nodes[stencil, node] = patch.nodes[node]
            stencils.coordinates[stencil, node, 0] = chart[0, node]
            stencils.coordinates[stencil, node, 1] = chart[1, node]
        for slot in range(stencils.starts[stencil], stencils.starts[stencil + 1]):
            target, u, v = stencils.targets[slot], 0.0, 0.0
            for corner in range(3):
                node = wide(surface.nodes[3 * location.facet[target] + corner])
                node = position(patch.nodes, size, node)
                weight = location.barycentric[target, corner] if node >= 0 else np.nan
                u, v = u + weight * chart[0, node], v + weight * chart[1, node]
            stencils.target_coordinates[slot, 0], stencils.target_coordinates[slot, 1] = u, v
