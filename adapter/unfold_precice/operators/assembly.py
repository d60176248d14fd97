"""From rows on a surface's distinct nodes to operators on the caller's."""

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Flags, Floats, Indices
from ..interpolation.rows import Rows
from ..surface.placement import Placement
from ..surface.surface import Surface
from ..vectors import lengths, products
from .arms import Arms, arms_of
from .sparse import Operator
from .transfer import Transfer

_ARM_NODES = 9


def assemble(
    placement: Placement,
    rows: Rows,
    matrix: csr_array,
    kept: Flags,
    dimension: int,
    is_motion: bool,
) -> Transfer:
    """`matrix` has the rows and columns of `rows`; the placement's rows not `kept` give zero."""
    source, order = placement.source, rows.stencils.targets
    points = placement.points[order]
    if rows.source is not source:
        matrix = _across_strip(matrix, source, points)
    matrix = _on_given_nodes(matrix, source)
    if not kept.all():
        matrix = csr_array(matrix.multiply(kept[order, None]))
    count = placement.front_count
    results = np.append(placement.nodes[:count], np.arange(count, len(order)))[order]
    operator = Operator.of(matrix, results, np.argsort(source.node_of, kind="stable"))
    arms = _arms(source, rows, operator, points, kept[order]) if is_motion else None
    return Transfer(operator, placement.nodes[count:], arms, dimension)


def _across_strip(matrix: csr_array, strip: Surface, points: Floats) -> csr_array:
    """Share each weight between the two planes, by where the target lies between them."""
    assert strip.section is not None
    pairs, depth = strip.section.pairs, strip.section.depth
    heights = products(points - strip.points[pairs[0, 0]], depth) / (depth @ depth)
    upper = np.repeat(np.clip(heights, -0.2, 1.2), np.diff(matrix.indptr))
    weights = matrix.data[:, None] * np.column_stack([1 - upper, upper])
    arrays = (weights.ravel(), pairs[matrix.indices].ravel(), 2 * matrix.indptr)
    return csr_array(arrays, shape=(matrix.shape[0], len(strip.points)))


def _on_given_nodes(matrix: csr_array, source: Surface) -> csr_array:
    """Repeated nodes share their weight equally."""
    count = len(source.node_of)
    if count == len(source.points):
        return csr_array(
            (matrix.data, source.given_of[matrix.indices], matrix.indptr), matrix.shape
        )
    shares = 1 / np.bincount(source.node_of)[source.node_of]
    return matrix @ csr_array((shares, (source.node_of, np.arange(count))))


def _arms(
    source: Surface, rows: Rows, operator: Operator, points: Floats, kept: Flags
) -> Arms | None:
    """An arm for each row whose weights stop short of its target."""
    origin = source.points[source.facets[0, 0]]
    levers = points - origin - operator(source.given_points - origin)[operator.rows]
    short = np.flatnonzero((lengths(levers) > source.rounding) & kept)
    if not len(short):
        return None
    stencils = rows.stencil_of_row[short]
    sizes = rows.stencils.sizes[stencils, None]
    is_long = lengths(levers[short]) > 2 * rows.source.facet_sizes[rows.facets[short]]
    spans = np.where(is_long[:, None], sizes, np.minimum(sizes, _ARM_NODES))
    nodes = rows.stencils.nodes[stencils[:, None], np.arange(_ARM_NODES) * spans // _ARM_NODES]
    nodes = np.where(sizes >= 2, nodes, np.tile(rows.source.facets[rows.facets[short]], 3))
    if rows.source is not source:
        assert source.section is not None
        nodes = source.section.pairs[nodes].reshape(len(short), -1)
    spanning = _spanning_nodes(source)[source.bodies[nodes[:, 0]]]
    given = source.given_of
    results = operator.rows[short].astype(np.int64)
    return arms_of(results, levers[short], given[nodes], source.given_points, given[spanning])


def _spanning_nodes(surface: Surface) -> Indices:
    """(bodies, 3) two nodes far apart, and the one farthest from the line through them."""
    bodies, points = surface.bodies, surface.points

    def farthest(distances: Floats) -> Indices:
        return np.lexsort((distances, bodies))[np.cumsum(np.bincount(bodies)) - 1]

    first = farthest(points[:, 0])
    offsets = points - points[first][bodies]
    second = farthest(lengths(offsets))
    return np.column_stack(
        [first, second, farthest(lengths(np.cross(offsets, offsets[second][bodies])))]
    )
