"""A structural model of the blade as an analyst would build it, and its CalculiX mesh.

It leaves out the thin ends of the nose, tail and tip, and has a dry shank inside the wall.
"""

from itertools import product
from pathlib import Path

import numpy as np

from .blade import GLASS_FIBRE, Blade, wetted_nodes
from .body import Body

BRICKS = (9, 17, 1)
ALONG, OUT = (0.06, 0.9), (0.0, 0.9)  # the part of the blade's unit cube that is modelled
WALL = 1 / BRICKS[1]  # the first row of bricks is the shank
SHANK_LENGTH = 0.02

# The nodes of a C3D20 brick in its 3 x 3 x 3 grid: corners, bottom, top and upright edges.
_CORNERS, _MIDDLES = [(0, 0), (2, 0), (2, 2), (0, 2)], [(1, 0), (2, 1), (1, 2), (0, 1)]
_RINGS = [(_CORNERS, 0), (_CORNERS, 2), (_MIDDLES, 0), (_MIDDLES, 2), (_CORNERS, 1)]
_C3D20 = np.array([(i, j, k) for ring, k in _RINGS for i, j in ring])


def shape(along: np.ndarray, out: np.ndarray, up: np.ndarray) -> np.ndarray:
    points = Blade().shape(np.interp(along, (0, 1), ALONG), np.interp(out, (WALL, 1), OUT), up)
    points[..., 1] -= np.interp(out, (0, WALL), (SHANK_LENGTH, 0))
    return points


def own_places(blade_places: np.ndarray) -> np.ndarray:
    """The core's nearest places to these (n, 3) places in the whole blade's unit cube."""
    along, out, up = blade_places.T
    return np.column_stack([np.interp(along, ALONG, (0, 1)), np.interp(out, OUT, (WALL, 1)), up])


def body() -> Body:
    return Body(shape, BRICKS, GLASS_FIBRE)


def write_mesh(path: str | Path, core: Body) -> None:
    """Node n of `core` is number n + 1. The sets are CLAMPED, WETTED and, of elements, BLADE."""
    first_corners = 2 * np.array(list(product(*map(range, BRICKS))))
    bricks = core.numbers[tuple(np.moveaxis(first_corners[:, None] + _C3D20, -1, 0))]
    used = np.unique(bricks)
    sets = {"CLAMPED": core.face_nodes(1, 0), "WETTED": wetted_nodes(core.numbers)[:, 2:]}
    with Path(path).open("w") as deck:
        deck.write("*NODE, NSET=NALL\n")
        np.savetxt(deck, np.c_[used + 1, core.points[used]], "%d, %.12g, %.12g, %.12g")
        deck.write("*ELEMENT, TYPE=C3D20, ELSET=BLADE\n")
        two_lines = "%d," * 16 + "\n" + "%d," * 4 + "%d"
        np.savetxt(deck, np.c_[np.arange(len(bricks)), bricks] + 1, two_lines)
        for name, nodes in sets.items():
            deck.write(f"*NSET, NSET={name}\n")
            np.savetxt(deck, np.intersect1d(nodes, used) + 1, "%d,")
