"""The paper's first three steps, from two placed meshes to charts and stencils."""

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ...settings import Settings
from ...surface.matching import Placement
from ..embedding import Stencils
from .graph import joint_graph
from .stencils import nearest_stencils
from .unfold import unfold_pieces
from .verdict import accepted_charts


class JointUnfolding:
    """Of the solid's nodes `on_fluid` and the fluid's `on_solid`. Raises `FoldError` if it folds.

    `charts` number the nodes as the two surfaces do.
    """

    def __init__(self, on_fluid: Placement, on_solid: Placement, settings: Settings):
        self._placements = {"solid": on_fluid, "fluid": on_solid}
        self._graph = joint_graph(on_fluid, on_solid)
        plane = _plane(settings.cutting_plane, self._graph.points)
        self._pieces = unfold_pieces(self._graph, settings, plane)
        self.charts = accepted_charts(self._graph, self._pieces, settings)

    def stencils(self, to: str, size: int) -> Stencils:
        """For the rows of the placement of the side `to`."""
        placement = self._placements[to]
        return nearest_stencils(self._graph, self._pieces, placement, to == "solid", size)


def _plane(numbers: tuple[float, ...] | None, points: Floats) -> Floats | None:
    """The point and the normal, (2, 3)."""
    if numbers is None:
        return None
    if len(numbers) == 4 and points[:, 2].any():
        raise InputError("In 3D a cutting plane is six numbers, a point and then a normal; got 4.")
    return np.pad(np.reshape(numbers, (2, -1)), ((0, 0), (0, 3 - len(numbers) // 2)))
