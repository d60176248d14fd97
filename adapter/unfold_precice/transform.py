"""A stated change of units and frame between the two meshes."""

from dataclasses import dataclass
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np

from .arrays import Floats, as_floats
from .errors import InputError


@dataclass(frozen=True)
class Transform:
    """Takes the solid into the fluid's frame: `x_fluid = scale * rotation @ x_solid + shift`.

    `rotation` is an orthogonal matrix (it may swap or mirror axes), or angles in degrees: one in
    2D, three in 3D that turn about the fixed x, y and z axes in that order. Motion is turned and
    scaled between the frames; forces are turned only.
    """

    scale: float = 1.0
    rotation: Any = None
    shift: Any = None

    def __post_init__(self) -> None:
        if not isinstance(self.scale, Real) or not isfinite(self.scale) or self.scale <= 0:
            raise InputError(f"The scale must be a positive number, not {self.scale!r}.")
        object.__setattr__(self, "scale", float(self.scale))
        for name in ("rotation", "shift"):
            if getattr(self, name) is not None:
                numbers = as_floats(f"The entries of the {name}", getattr(self, name)).ravel()
                if not np.isfinite(numbers).all():
                    raise InputError(f"The {name} must be finite, not {numbers}.")
                object.__setattr__(self, name, tuple(numbers.tolist()))

    def turn(self, dimension: int) -> Floats:
        """The rotation as a matrix of shape (dimension, dimension)."""
        if self.rotation is None:
            return np.eye(dimension)
        planes = [(0, 1)] if dimension == 2 else [(1, 2), (2, 0), (0, 1)]
        if len(self.rotation) == len(planes):
            matrix = np.eye(dimension)
            for (i, j), angle in zip(planes, np.radians(self.rotation), strict=True):
                cosine, sine = np.cos(angle), np.sin(angle)
                matrix[[i, j]] = np.array([[cosine, -sine], [sine, cosine]]) @ matrix[[i, j]]
            return matrix
        if len(self.rotation) != dimension**2:
            raise InputError(
                f"A rotation in {dimension}D is {len(planes)} angle(s) in degrees or a "
                f"{dimension}x{dimension} matrix, not {len(self.rotation)} numbers."
            )
        left, stretches, right = np.linalg.svd(np.reshape(self.rotation, (dimension, dimension)))
        if np.abs(stretches - 1).max() > 1e-3:
            raise InputError("The rotation matrix is not orthogonal. State any scale separately.")
        return left @ right  # typed digits are only nearly orthogonal

    def apply(self, points: Floats) -> Floats:
        dimension = points.shape[1]
        if self.shift is not None and len(self.shift) != dimension:
            raise InputError(f"The shift needs {dimension} numbers, not {len(self.shift)}.")
        return self.scale * points @ self.turn(dimension).T + np.array(self.shift or 0.0)
