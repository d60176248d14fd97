"""How facets join. Corner 3f + k of facet f also stands for its edge to the next corner;
a segment's corners 0 and 1 stand for its ends."""

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from ..arrays import Flags, Floats, Indices
from ..compiled import routine
from ..vectors import directions, products
from .cells import are_segments

_STRAIGHT = 0.8


@routine
def following(corner: int) -> int:
    return corner - 2 if corner % 3 == 2 else corner + 1


def twins_of(points: Floats, facets: Indices) -> Indices:
    """For each edge, the same edge in the facet beyond, or -1. Shape (3m,)."""
    starts = facets.astype(np.int64)
    if are_segments(facets):
        starts[:, 2] = -1 - np.arange(len(facets))
        keys = starts.ravel()
    else:
        ends = np.roll(starts, -1, axis=1)
        keys = (np.minimum(starts, ends) << 32 | np.maximum(starts, ends)).ravel()
    order = np.argsort(keys)
    repeats = np.concatenate([[False], np.diff(keys[order]) == 0, [False]])
    pairs = np.flatnonzero(repeats[1:-1] & ~repeats[:-2] & ~repeats[2:])
    twins = np.full(len(keys), -1, np.int32)
    twins[order[pairs]], twins[order[pairs + 1]] = order[pairs + 1], order[pairs]
    crowded = (repeats[:-1] | repeats[1:]) & (twins[order] < 0)
    if crowded.any():
        _pair_straightest(points, facets, order[crowded], keys[order[crowded]], twins)
    return twins


def _pair_straightest(
    points: Floats, facets: Indices, edges: Indices, keys: Indices, twins: Indices
) -> None:
    """Where a rib meets a skin, the skin's two facets are twins. `edges` are sorted by key."""
    start, end, apex = (facets[edges // 3, (edges + turn) % 3] for turn in range(3))
    if are_segments(facets):
        wings, is_forward = (
            points[facets[edges // 3, 1 - edges % 3]] - points[start],
            edges % 3 == 0,
        )
    else:
        way, wings = directions(points[end] - points[start]), points[apex] - points[start]
        wings, is_forward = wings - products(wings, way)[:, None] * way, start < end
    wings = directions(wings)
    best, partners = np.full(len(edges), _STRAIGHT), np.arange(len(edges))
    for step in (-3, -2, -1, 1, 2, 3):
        others = np.clip(np.arange(len(edges)) + step, 0, len(edges) - 1)
        scores = 0.01 * (is_forward != is_forward[others]) - products(wings, wings[others])
        is_better = (keys == keys[others]) & (scores > best)
        best[is_better], partners[is_better] = scores[is_better], others[is_better]
    mutual = (partners[partners] == np.arange(len(edges))) & (best > _STRAIGHT)
    twins[edges[mutual]] = edges[partners[mutual]]


def joints(facets: Indices, twins: Indices) -> tuple[Indices, Flags]:
    """One edge of each twin pair, and whether its two facets are oriented alike."""
    edges = np.flatnonzero(twins > np.arange(len(twins)))
    if are_segments(facets):
        return edges, edges % 3 != twins[edges] % 3
    return edges, facets.ravel()[edges] != facets.ravel()[twins[edges]]


def components(count: int, first: Indices, second: Indices) -> Indices:
    links = coo_array((np.ones(len(first)), (first, second)), shape=(count, count))
    return connected_components(links, directed=False)[1]


def bodies_of(facets: Indices, node_count: int) -> Indices:
    """The same number for nodes that are joined by facets."""
    return components(node_count, np.tile(facets[:, 0], 2), facets[:, 1:].T.ravel())


def agreeing_flips(facets: Indices, twins: Indices, areas: Floats) -> Flags:
    """The facets to turn over so that neighbours agree, changing the least area."""
    count = len(facets)
    edges, alike = joints(facets, twins)
    if alike.all():
        return np.zeros(count, bool)
    # Every facet appears twice, as given and turned over; each copy joins those that agree.
    first, second = edges // 3, twins[edges] // 3
    copies = components(
        2 * count,
        np.concatenate([first, first + count]),
        np.concatenate([second + count * ~alike, second + count * alike]),
    )
    given, turned = copies[:count], copies[count:]
    kept = np.bincount(given, areas, minlength=copies.max() + 1)
    return (kept[turned] > kept[given]) | ((kept[turned] == kept[given]) & (turned < given))


def turned_over(facets: Indices, twins: Indices, flips: Flags) -> tuple[Indices, Indices]:
    corners, edges = ([1, 0, 0], [1, 0, 2]) if are_segments(facets) else ([1, 0, 2], [0, 2, 1])
    moved = np.arange(len(twins), dtype=np.int32).reshape(-1, 3)
    moved[flips] = moved[flips][:, edges]
    new_twins = np.append(moved.ravel(), np.int32(-1))[twins[moved.ravel()]]
    return np.where(flips[:, None], facets[:, corners], facets), new_twins


def incidence(facets: Indices, node_count: int) -> csr_array:
    """Facets by nodes, positive where they touch."""
    rows = (np.ones(facets.size), facets.ravel(), 3 * np.arange(len(facets) + 1))
    return csr_array(rows, shape=(len(facets), node_count), copy=True)


def edge_nodes(facets: Indices, edges: Indices) -> Indices:
    """The nodes on the given edges, with repeats."""
    if are_segments(facets):
        return facets.ravel()[edges[edges % 3 < 2]]
    return np.concatenate([facets.ravel()[edges], facets[edges // 3, (edges + 1) % 3]])
