"""Bare points that are like sections in parallel planes far apart: a stretched, structured mesh.

No ball tells the faces of a thin body apart across such long cells, but a circle does within each
section, and the sections are then joined node by node.
"""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import depth_first_order

from ..arrays import Floats, Indices
from ..vectors import directions, extent, lengths, products
from .curves import FLAT, trace_curve
from .topology import components

_LEAST_STRETCH = 3.0  # of the planes' distance over the nodes', if there are many planes
_FEW_PLANES = 50
_LEAST_NODES = 8  # in a section


def loft_sections(points: Floats) -> Indices | None:
    """Unoriented triangles, or None if the points, in spatial order, are not such a stack."""
    found = _levels(points)
    if found is None:
        return None
    levels, plane = found
    facets, previous = [], None
    for nodes in levels:
        chains = _chains(points, nodes)
        if chains is None:
            return None
        if previous is not None:
            following = [_matching_chain(plane, chain, chains) for chain, _ in previous]
            if len({int(chain.min()) for chain in following if len(chain)}) != len(chains) or any(
                len(new) != len(old) or is_closed != chains[0][1]
                for new, (old, is_closed) in zip(following, previous, strict=True)
            ):
                return None
            chains = [(chain, chains[0][1]) for chain in following]
            facets += [
                _band(old, new, is_closed)
                for (old, is_closed), (new, _) in zip(previous, chains, strict=True)
            ]
        previous = chains
    return np.vstack(facets).astype(np.int32)


def _levels(points: Floats) -> tuple[Indices, Floats] | None:
    """The nodes of each plane, (levels, nodes), and all points within the planes, as complex."""
    if len(points) < 3 * _LEAST_NODES:
        return None
    steps = np.diff(points, axis=0)[:: len(points) // 2000 + 1]
    sizes = lengths(steps)
    spacing, ways = np.quantile(sizes, 0.25), directions(steps)
    ways = ways[sizes <= spacing]
    for _ in range(4):  # the shortest steps lie in the planes, but for a few
        axes = np.linalg.eigh(ways.T @ ways)[1].T
        rises = np.abs(ways @ axes[0])
        ways = ways[rises <= max(3 * np.median(rises), 1e-3)]
    if np.median(rises) > 1e-2:
        return None
    axis = axes[0]
    for tolerance in (spacing, 10 * FLAT * extent(points)):
        heights = products(points, axis)
        order = np.argsort(heights)
        breaks = np.flatnonzero(np.diff(heights[order]) > spacing / 2) + 1
        width = breaks[0] if len(breaks) else 0
        if width < _LEAST_NODES or not np.array_equal(
            np.append(breaks, len(order)), width * np.arange(1, len(breaks) + 2)
        ):
            return None
        levels = order.reshape(-1, width)
        if np.ptp(heights[levels], axis=1).max() > tolerance:
            return None
        centred = (points[levels] - points[levels].mean(axis=1, keepdims=True)).reshape(-1, 3)
        spreads, axes = np.linalg.eigh(np.einsum("ni,nj->ij", centred, centred))
        axis = axes[:, 0]
    if len(levels) > _FEW_PLANES and np.ptp(heights) < _LEAST_STRETCH * spacing * len(levels):
        return None  # the advancing front does as well there, and is faster
    if spreads[1] <= FLAT**2 * spreads[2]:  # straight rows: a plate
        return None
    return np.sort(levels, axis=1), products(points, axes[:, 1]) + 1j * products(points, axes[:, 2])


def _chains(points: Floats, nodes: Indices) -> list[tuple[Indices, bool]] | None:
    """The curves of one section, each as its nodes in order and whether it is closed."""
    segments = trace_curve(points[nodes], certain=True)
    assert segments is not None
    degrees = np.bincount(segments[:, :2].ravel(), minlength=len(nodes))
    links = coo_array((np.ones(len(segments)), tuple(segments.T[:2])), (len(nodes),) * 2).tocsr()
    pieces = components(len(nodes), segments[:, 0], segments[:, 1])
    if np.bincount(pieces).min() < _LEAST_NODES // 2:
        return None
    starts = np.lexsort((degrees, pieces))[np.cumsum(np.bincount(pieces)) - np.bincount(pieces)]
    chains = [
        (nodes[depth_first_order(links, start, False, False)], bool(degrees[start] == 2))
        for start in starts
    ]
    # Open curves within closed ones are the inside of a volume mesh.
    return chains if len({is_closed for _, is_closed in chains}) == 1 else None


def _matching_chain(plane: Floats, chain: Indices, others: list[tuple[Indices, bool]]) -> Indices:
    """The nearest of `others`, reordered so that its nodes answer those of `chain`."""
    shape = plane[chain] - plane[chain].mean()
    other, is_closed = min(others, key=lambda one: abs(plane[one[0]].mean() - plane[chain].mean()))
    if len(other) != len(chain):
        return other[:0]
    orders = np.stack([other, other[::-1]])
    spectra = np.fft.fft(plane[orders] - plane[other].mean()) * np.conj(np.fft.fft(shape))
    overlaps = np.fft.ifft(spectra)[:, : None if is_closed else 1]
    # The modulus ignores a twist; the real part decides among the turns of a round section.
    way, shift = np.unravel_index((overlaps.real + 20 * np.abs(overlaps)).argmax(), overlaps.shape)
    return np.roll(orders[way], -shift)


def _band(lower: Indices, upper: Indices, is_closed: bool) -> Indices:
    quads = np.column_stack([lower, np.roll(lower, -1), np.roll(upper, -1), upper])
    quads = quads[: None if is_closed else -1]
    return np.vstack([quads[:, [0, 1, 2]], quads[:, [2, 3, 0]]])
