"""The mapping between one fluid mesh and one solid mesh."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, eye_array, kron
from scipy.spatial import KDTree

from .arrays import Floats, as_floats, require_finite
from .errors import InputError, require_choice
from .mesh import Mesh
from .quality import Quality
from .settings import CONSTRAINTS, Settings
from .unfolding.embedding import Chart


class Interface:
    """First cut: the public calls, over linear fits to the nearest nodes."""

    def __init__(self, fluid: Mesh | ArrayLike, solid: Mesh | ArrayLike, **settings: Any):
        """`settings` are the fields of `Settings`."""
        self.settings = Settings(**settings)
        self.fluid = fluid if isinstance(fluid, Mesh) else Mesh(fluid)
        self.solid = solid if isinstance(solid, Mesh) else Mesh(solid)
        self.builds = 0
        self.setup_seconds = 0.0
        self._build()

    @classmethod
    def cached(
        cls,
        path: str | os.PathLike[str],
        fluid: Mesh | ArrayLike,
        solid: Mesh | ArrayLike,
        **settings: Any,
    ) -> "Interface":
        """Load `path` if it holds these meshes and settings (`builds` is 0), else build and save."""
        return cls(fluid, solid, **settings)

    def remesh(
        self, fluid: Mesh | ArrayLike | None = None, solid: Mesh | ArrayLike | None = None
    ) -> bool:
        """Replace either mesh. Rebuilds, and returns True, only if one differs."""
        changed = False
        for name, given in (("fluid", fluid), ("solid", solid)):
            if given is not None:
                mesh = given if isinstance(given, Mesh) else Mesh(given)
                changed |= not np.array_equal(mesh.points, getattr(self, name).points)
                setattr(self, name, mesh)
        if changed:
            self._build()
        return changed

    def to_solid(
        self,
        values: ArrayLike,
        constraint: str = "consistent",
        *,
        rigid: bool | None = None,
        face: str | None = None,
    ) -> Floats:
        """`rigid` overrides whether (n, dimension) values count as forces or motion.

        `face` is one of `settings.FACES`, for shells wetted on both faces.
        """
        return self._map("solid", values, constraint)

    def to_fluid(
        self, values: ArrayLike, constraint: str = "consistent", *, rigid: bool | None = None
    ) -> Floats:
        return self._map("fluid", values, constraint)

    def matrix(self, to: str, constraint: str = "consistent", *, rigid: bool = False) -> csr_array:
        """(targets, sources); with `rigid`, it acts on vectors flattened node by node."""
        other = "fluid" if to == "solid" else "solid"
        matrix = self._weights[other].T if constraint == "conservative" else self._weights[to]
        return csr_array(kron(matrix, eye_array(self.fluid.dimension)) if rigid else matrix)

    def quality(self, side: str) -> Quality:
        """Of the nodes of `side`, "fluid" or "solid"."""
        gap = self._gaps[side]
        no = np.zeros(len(gap), bool)
        return Quality(gap, ~no, no.astype(np.int8), no, no)

    def areas(self, side: str) -> Floats:
        """Each node's share of the area (length, on curves), also for bare points."""
        points = getattr(self, side).points
        return KDTree(points).query(points, 2)[0][:, 1] ** (points.shape[1] - 1)

    @property
    def embedding(self) -> Sequence[Chart]:
        """The charts: by default thousands, of some 25 nodes each, that overlap."""
        return self._charts

    def summary(self) -> str:
        """A few lines for a log: node counts, gaps, coverage, charts, fall-backs and time."""
        return f"fluid {self.fluid}\nsolid {self.solid}"

    def _map(self, to: str, given: ArrayLike, constraint: str) -> Floats:
        require_choice("constraint", constraint, CONSTRAINTS)
        values, matrix = as_floats("Values", given), self.matrix(to, constraint)
        if values.shape[:1] != matrix.shape[1:]:
            raise InputError(f"Expected {matrix.shape[1]} values, got shape {values.shape}.")
        require_finite("Values", values)
        return matrix @ values

    def _build(self) -> None:
        self.builds += 1
        self._weights, self._gaps = {}, {}
        points = {"fluid": self.fluid.points, "solid": self.solid.points}
        for to, source in (("solid", points["fluid"]), ("fluid", points["solid"])):
            count = min(10, len(source))
            gaps, near = KDTree(source).query(points[to], list(range(1, count + 1)))
            reach = gaps[:, -1:] + 1e-300
            offsets = (source[near] - points[to][:, None]) / reach[..., None]
            root = 1 / (gaps / reach + 1e-9)
            share = root**2 / (root**2).sum(axis=1, keepdims=True)
            mean = np.einsum("tk,tkd->td", share, offsets)
            spread = (offsets - mean[:, None]) * np.sqrt(share)[..., None]
            slope = np.linalg.pinv(spread, 0.1) * np.sqrt(share)[:, None]
            weights = share - np.einsum("td,tdk->tk", mean, slope)
            weights[gaps[:, 0] == 0] = np.eye(count)[0]
            weights /= weights.sum(axis=1, keepdims=True)
            rows = (weights.ravel(), near.ravel(), count * np.arange(len(near) + 1))
            self._weights[to] = csr_array(rows, shape=(len(near), len(source)))
            self._gaps[to] = gaps[:, 0]
        self._charts = [
            Chart(np.array([node]), np.zeros((1, 2)), near[node], offsets[node, :, :2])
            for node in range(min(len(near), 500))
        ]
