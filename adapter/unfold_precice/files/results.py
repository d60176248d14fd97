"""What a mapping delivers to the writers."""

from typing import NamedTuple

from ..arrays import Floats


class Result(NamedTuple):
    """Values on the target's nodes.

    load: "forces", "pressure" or "temperature", if a solver deck can take them.
    face_pressures: for a pressure, its value on each face of the target, in the solver's sign.
    """

    name: str
    values: Floats
    load: str | None = None
    face_pressures: Floats | None = None
