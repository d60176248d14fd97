"""Values that a shell shares with the fluid on both its faces, as it does a temperature."""

import numpy as np

from ..arrays import Floats
from ..interface import Interface


def mean_of_faces(interface: Interface, values: Floats) -> Floats:
    """Mapped to the solid. By default a two-sided shell would get front minus back."""
    both = interface.quality("solid").two_sided
    total = interface.to_solid(values, rigid=False, face="sum")
    return (total.T / np.where(both, 2, 1)).T
