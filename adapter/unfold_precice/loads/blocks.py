"""A surface's facets as whole cells again: the caller's, or for bare points the likeliest."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Indices
from ..surface.cells import spans
from ..surface.surface import Surface
from ..surface.topology import incidence
from ..vectors import directions, lengths, products
from .elements import EDGES, FACES, Element

_RIGHT_ANGLE_COSINE = 0.1


@dataclass(frozen=True)
class Block:
    """Cells of one kind, in the spatial order of their facets.

    nodes: (m, k) the caller's node numbers.
    numbers: (m,) each cell's place among all the caller's cells.
    facet: (m,) one of the surface's facets in each cell.
    signs: (m,) +1 where the cell faces as that facet does, -1 where it faces against it.
    """

    element: Element
    nodes: Indices
    numbers: Indices
    facet: Indices
    signs: Floats


def blocks_of(surface: Surface, cells: tuple[Indices, ...] = ()) -> tuple[list[Block], Indices]:
    """The blocks, and the number of each facet's cell. Without `cells`, they are found."""
    return _given_blocks(surface, cells) if cells else _found_blocks(surface)


def _given_blocks(surface: Surface, cells: tuple[Indices, ...]) -> tuple[list[Block], Indices]:
    """Without lines among faces, repeats and collapsed cells."""
    elements = EDGES if surface.is_curve else FACES
    starts = np.cumsum([0, *map(len, cells)])
    numbered = [
        (elements[block.shape[1]], block, start + np.arange(len(block)))
        for block, start in zip(cells, starts[:-1], strict=True)
        if block.shape[1] in elements
    ]
    cell_of = _cell_of_facets(surface, numbered)
    facet_of = np.full(starts[-1], -1)
    facet_of[cell_of] = np.arange(len(cell_of))
    blocks = []
    for element, nodes, numbers in numbered:
        kept = np.argsort(facet_of[numbers])[(facet_of[numbers] < 0).sum() :]
        facet = facet_of[numbers[kept]]
        signs = np.where(surface.turned[facet], -1.0, 1.0)
        blocks.append(Block(element, nodes[kept], numbers[kept], facet, signs))
    return blocks, cell_of


def _cell_of_facets(surface: Surface, numbered: list[tuple[Element, Indices, Indices]]) -> Indices:
    """The cell that holds a facet's nodes; of a baffle's two, the one that faces as it does."""
    count = len(surface.points)
    members = membership([surface.node_of[nodes] for _, nodes, _ in numbered], count)
    shared = (incidence(surface.facets, count) @ members.T).tocoo()
    facets, cells = shared.row[shared.data == 3], shared.col[shared.data == 3]
    ways = np.vstack([_way(surface.given_points, element, nodes) for element, nodes, _ in numbered])
    alike = products(ways[cells], spans(surface.points, surface.facets)[facets]) > 0
    order = np.lexsort([cells, alike == surface.turned[facets], facets])
    best = cells[order[np.unique(facets[order], return_index=True)[1]]]
    return np.concatenate([numbers for *_, numbers in numbered])[best]


def _way(points: Floats, element: Element, nodes: Indices) -> Floats:
    """Along an edge, or along a face's normal."""
    a, b, c, d = (points[nodes[:, corner]] for corner in element.corners)
    return np.asarray(b - a if element.shape == "edge" else np.cross(c - a, d - b))


def membership(blocks: list[Indices], node_count: int) -> csr_array:
    """Cells by nodes: 1 where a cell has that node, however often it lists it."""
    widths = np.concatenate([np.full(len(block), block.shape[1]) for block in blocks])
    places = np.repeat(np.arange(len(widths)), widths), np.concatenate(blocks, axis=None)
    return csr_array((np.ones(widths.sum()), places), shape=(len(widths), node_count)).sign()


def _found_blocks(surface: Surface) -> tuple[list[Block], Indices]:
    """The facets, with the halves of rectangles joined: where the cut falls is chance."""

    def block(element: Element, cells: Indices, facet: Indices) -> Block:
        return Block(element, cells, facet, facet, np.ones(len(facet)))

    nodes, numbers = surface.given_of[surface.facets], np.arange(len(surface.facets))
    if surface.is_curve:
        return [block(EDGES[2], nodes[:, :2], numbers)], numbers
    edges = _rectangle_cuts(surface)
    twins = surface.twins[edges]
    quads = nodes.ravel()[[edges, _later(twins, 2), _later(edges, 1), _later(edges, 2)]].T
    single = np.setdiff1d(numbers, np.append(edges, twins) // 3)
    numbers[twins // 3] = edges // 3
    return [block(FACES[3], nodes[single], single), block(FACES[4], quads, edges // 3)], numbers


def _later(corners: Indices, steps: int) -> Indices:
    return corners - corners % 3 + (corners + steps) % 3


def _rectangle_cuts(surface: Surface) -> Indices:
    """The edges that are the hypotenuse of two facets in one plane, each once."""
    corners = surface.points[surface.facets]
    sides = np.roll(corners, -1, axis=1) - corners
    longest = 3 * np.arange(len(corners)) + lengths(sides).argmax(axis=1)
    legs = (directions(sides.reshape(-1, 3)[_later(longest, steps)]) for steps in (1, 2))
    edges = longest[np.abs(products(*legs)) < _RIGHT_ANGLE_COSINE]
    edges = edges[(surface.twins[edges] > edges) & np.isin(surface.twins[edges], edges)]
    normals = surface.facet_normals
    return edges[products(normals[edges // 3], normals[surface.twins[edges] // 3]) > 0.9]
