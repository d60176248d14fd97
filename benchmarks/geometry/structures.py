"""Structural models that do not lie on the wetted surface of a `Blade`."""

from functools import partial

import numpy as np

from unfold_precice.arrays import Floats

from .blades import Blade
from .sample import Sample, joined
from .sheets import Count, sheet, split

_FRONT_SPAR, _REAR_SPAR = 0.15, 0.65
_NODES_A_BAY = 4
_NODES_THROUGH = 4


def wingbox(bays: int = 6, columns: int = 9, **shape: float) -> Sample:
    """Two skins, two spars and `bays + 1` ribs. The wing overhangs them at both edges."""
    body = Blade(**shape)

    def at(
        u: Floats | float, v: Floats | float, w: Floats | float
    ) -> tuple[Floats, Floats, Floats]:
        x = _FRONT_SPAR + (_REAR_SPAR - _FRONT_SPAR) * np.asarray(u)
        return body.at(x, np.asarray(v), 2 * np.asarray(w) - 1)

    def spar(u: float, w: Floats, v: Floats) -> tuple[Floats, Floats, Floats]:
        return at(u, v, w)

    def rib(v: float, u: Floats, w: Floats) -> tuple[Floats, Floats, Floats]:
        return at(u, v, w)

    rows = bays * _NODES_A_BAY + 1
    skins = [sheet(partial(at, w=w), columns, rows) for w in (0, 1)]
    spars = [sheet(partial(spar, u), _NODES_THROUGH, rows) for u in (0, 1)]
    ribs = [sheet(partial(rib, v), columns, _NODES_THROUGH) for v in np.linspace(0, 1, bays + 1)]
    return joined(skins[0], skins[1].flipped(), *spars, *ribs).welded()


def mid_surface(nodes: Count = (16, 24), **shape: float) -> Sample:
    """The camber surface, with its normals towards the suction face, and the net pressure."""
    body = Blade(**shape)

    def camber(u: Floats, v: Floats) -> tuple[Floats, Floats, Floats]:
        front, back = (body.at(u, v, np.array(side))[1] for side in (1, -1))
        return body.at(u, v, 0 * u)[0], front - back, 0 * u

    return sheet(camber, *split(nodes, 0.7)).flipped()


def blade_volume(counts: tuple[int, int, int] = (20, 24, 5), **shape: float) -> Sample:
    """Every node of a volume mesh, as bare points; counts along chord, span and thickness."""
    t, height, through = np.mgrid[tuple(slice(0, 1, count * 1j) for count in counts)].reshape(3, -1)
    points, pressure, face = Blade(**shape).at(np.sin(np.pi * t / 2) ** 2, height, 2 * through - 1)
    return Sample(points, (), pressure, face).welded()
