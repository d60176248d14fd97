"""Array types, and the checks that callers' arrays pass on entry."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError

Floats = NDArray[Any]  # float64; NumPy's own annotations lose the width too often to state it
Indices = NDArray[Any]
Flags = NDArray[np.bool_]


def as_floats(what: str, values: ArrayLike) -> Floats:
    if np.ma.is_masked(values):
        raise InputError(f"{what} have masked entries. Fill them or leave those nodes out.")
    try:
        return np.asarray(values).astype(np.float64, order="C", casting="same_kind", copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must be a rectangular array of real numbers: {error}") from error


def non_finite_rows(values: Floats) -> Indices:
    finite = np.isfinite(values)
    if finite.all():
        return np.empty(0, int)
    return np.flatnonzero(~finite.reshape(len(values), -1).all(axis=1))


def require_finite(what: str, values: Floats) -> None:
    if len(nodes := non_finite_rows(values)):
        raise InputError(
            f"{what} are NaN or infinite at {len(nodes)} of {len(values)} nodes, first at node "
            f"{nodes[0]}: {values[nodes[0]]}. Check what produced them."
        )
