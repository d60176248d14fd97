"""Facets for a mesh that came without cells."""

import numpy as np

from ..arrays import Floats, Indices
from ..compiled import kernel, wide
from ..vectors import distance, minus, row
from .cells import are_segments, equal_shares
from .curves import extrusions, trace_curve
from .flips import cosine_at
from .inflation import inflated_blade, inflated_section
from .meshing import triangulate
from .stacks import loft_sections
from .topology import bodies_of, following
from .webs import without_webs

_FEWEST_TO_INFLATE = 12


def reconstruct(points: Floats, dimension: int) -> tuple[Indices, bool]:
    """Facets on points in spatial order, and whether they are oriented already."""
    for pairs, _ in extrusions(points) if dimension == 3 else []:
        section = _outline(points[pairs[:, 0]], certain=False)
        if section is not None:
            (a, d), (b, c) = pairs[section[:, 0]].T, pairs[section[:, 1]].T
            return np.vstack([np.column_stack([a, b, c]), np.column_stack([c, d, a])]), False
    curve = _outline(points, certain=dimension == 2)
    if curve is not None:
        return curve, False
    lofted = loft_sections(points)
    if lofted is not None:
        return _trimmed(points, lofted), False
    return triangulate(points), True


def _outline(points: Floats, certain: bool) -> Indices | None:
    """Loose ends may mean that the curve has strayed from one face of a section to the other."""
    if (curve := trace_curve(points, certain)) is None:
        return None
    curve = without_webs(points, curve)
    loose = _loose_ends(curve, len(points))
    thick = inflated_section(points) if loose and len(points) >= _FEWEST_TO_INFLATE else None
    if thick is None or (again := trace_curve(thick, certain=True)) is None:
        return curve
    again = without_webs(thick, again)
    return again if _loose_ends(again, len(points)) <= loose else curve


def _trimmed(points: Floats, lofted: Indices) -> Indices:
    """Between face centres a thin nose looks like a web, and the blade would fall apart."""
    facets = without_webs(points, lofted)
    has_parted = len(facets) < len(lofted) and (
        bodies_of(facets, len(points)).max() > bodies_of(lofted, len(points)).max()
    )
    thick = inflated_blade(points, lofted) if has_parted else None
    return facets if thick is None else without_webs(thick, lofted)


def _loose_ends(segments: Indices, node_count: int) -> int:
    return int(np.abs(np.bincount(segments[:, :2].ravel(), minlength=node_count) - 2).sum())


def corner_areas(points: Floats, facets: Indices, twins: Indices) -> Floats:
    """The area that each facet lumps on its corners, whichever way a rectangle was cut."""
    shares = equal_shares(points, facets)
    if not are_segments(facets):
        _share_as_quads(points, facets.ravel(), twins, shares.ravel())
    return shares


@kernel
def _share_as_quads(points: Floats, nodes: Indices, twins: Indices, shares: Floats) -> None:
    """A rectangle's nodes lie on a circle, and its diagonals halve each other."""
    for edge in range(len(nodes)):
        if twins[edge] < 0:
            continue
        apex, beyond = following(following(edge)), following(following(wide(twins[edge])))
        a, b = wide(nodes[edge]), wide(nodes[following(edge)])
        c, d = wide(nodes[apex]), wide(nodes[beyond])
        diagonal = distance(row(points, a), row(points, b))
        skew = distance(
            minus(row(points, c), row(points, a)), minus(row(points, b), row(points, d))
        )
        if (
            skew < 0.2 * diagonal
            and abs(cosine_at(points, c, a, b) + cosine_at(points, d, a, b)) < 0.002
        ):
            first = edge - edge % 3
            third = (shares[first] + shares[first + 1] + shares[first + 2]) / 3
            shares[edge] = shares[following(edge)] = 0.75 * third
            shares[apex] = 1.5 * third
