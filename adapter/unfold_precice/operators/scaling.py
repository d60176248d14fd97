"""The scaled-consistent constraint."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats


def with_integral(values: Floats, total: Floats, integrate: Callable[[Floats], Floats]) -> Floats:
    """Spread what `values` lack of `total` in proportion to their magnitude.

    That is plain scaling for a field of one sign, and stays safe where signs cancel.
    """
    shares = np.abs(values) + (integrate(np.abs(values)) == 0)
    weight = integrate(shares)
    return values + shares * (total - integrate(values)) / np.where(weight > 0, weight, np.inf)
