"""Shape functions and Gauss rules of the cells, in VTK's node order."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.polynomial.polynomial import polyder
from scipy.special import roots_sh_jacobi

from ..arrays import Floats


@dataclass(frozen=True)
class Element:
    """A reference cell within the unit square. On an edge, the second coordinate is idle.

    shape: "edge", "triangle" or "quad".
    nodes: their reference coordinates.
    powers: the monomials that the shape functions span, numbered 3i + j for u^i v^j.
    """

    shape: str
    nodes: tuple[tuple[float, float], ...]
    powers: tuple[int, ...]

    @property
    def corners(self) -> list[int]:
        """The nodes at the four corners of the square on which `rule` is laid out."""
        return {"edge": [0, 1, 1, 0], "triangle": [0, 1, 1, 2], "quad": [0, 1, 2, 3]}[self.shape]

    @property
    def is_quadratic(self) -> bool:
        return len(self.nodes) > len(set(self.corners))

    @property
    def is_affine(self) -> bool:
        return self.shape != "quad" and not self.is_quadratic

    @cached_property
    def _coefficients(self) -> Floats:
        coefficients = np.zeros((9, len(self.nodes)))
        coefficients[list(self.powers)] = np.linalg.inv(
            _monomials(np.array(self.nodes))[:, self.powers]
        )
        return coefficients

    def values(self, at: Floats) -> Floats:
        """(q, k) the shape functions at (q, 2) reference points."""
        return _monomials(at) @ self._coefficients

    def slopes(self, at: Floats) -> tuple[Floats, Floats]:
        """Their derivatives along u and along v, each (q, k)."""
        table, monomials = self._coefficients.reshape(3, 3, -1), _monomials(at).reshape(-1, 3, 3)
        return (
            monomials[:, :2].reshape(-1, 6) @ polyder(table, axis=0).reshape(6, len(self.nodes)),
            monomials[:, :, :2].reshape(-1, 6) @ polyder(table, axis=1).reshape(6, len(self.nodes)),
        )

    def rule(self, first: int, second: int) -> tuple[Floats, Floats]:
        """Gauss points (q, 2) and weights (q,). A triangle is a square with one side collapsed."""
        u, along_u = _gauss(first, self.shape == "triangle")
        v, along_v = _gauss(1 if self.shape == "edge" else second, False)
        width = 1 - u if self.shape == "triangle" else np.ones_like(u)
        points = np.column_stack([np.repeat(u, len(v)), np.outer(width, v).ravel()])
        return points, np.outer(along_u, along_v).ravel().astype(float)

    def clipped(self, at: Floats) -> Floats:
        inside = np.clip(at, 0, 1)
        if self.shape == "triangle":
            inside /= np.maximum(inside.sum(axis=1, keepdims=True), 1)
        return inside


def _monomials(at: Floats) -> Floats:
    powers = np.stack([np.ones_like(at), at, at * at], axis=2)
    return np.einsum("qi,qj->qij", powers[:, 0], powers[:, 1]).reshape(-1, 9)


@cache
def _gauss(count: int, tapering: bool) -> tuple[Floats, Floats]:
    """On [0, 1], with the weight 1 - u if `tapering`."""
    return roots_sh_jacobi(count, 1 + tapering, 1)


_TRIANGLE = (0, 0), (1, 0), (0, 1), (0.5, 0), (0.5, 0.5), (0, 0.5)
_QUAD = (0, 0), (1, 0), (1, 1), (0, 1), (0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5), (0.5, 0.5)
EDGES = {
    2: Element("edge", ((0, 0), (1, 0)), (0, 3)),
    3: Element("edge", ((0, 0), (1, 0), (0.5, 0)), (0, 3, 6)),
}
FACES = {
    3: Element("triangle", _TRIANGLE[:3], (0, 1, 3)),
    6: Element("triangle", _TRIANGLE, (0, 1, 2, 3, 4, 6)),
    4: Element("quad", _QUAD[:4], (0, 1, 3, 4)),
    8: Element("quad", _QUAD[:8], tuple(range(8))),
    9: Element("quad", _QUAD, tuple(range(9))),
}
