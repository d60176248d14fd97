"""The paper's first three steps, from two placed meshes to charts and stencils."""

import numpy as np

from ...arrays import Flags, Floats
from ...errors import InputError
from ...settings import OTHER, Settings
from ...surface.matching import match
from ...surface.placement import Placement
from ...surface.strips import in_charts, on_section
from ..embedding import Stencils
from ..patches import CURVE_NODES, PATCH_NODES
from .graph import joint_graph
from .stencils import nearest_stencils
from .unfold import unfold_pieces
from .verdict import accepted_charts


class JointUnfolding:
    """Raises `FoldError` if it folds. Dictionaries are keyed by the side of the targets.

    covered: for each row of the placements, whether the other mesh reaches it.
    charted: the placements, on the section where both meshes are quasi-2D.
    """

    def __init__(
        self, placements: dict[str, Placement], covered: dict[str, Flags], settings: Settings
    ):
        self._settings, self.charted = settings, placements
        surfaces = {side: placements[side].target for side in ("fluid", "solid")}
        curves = [each.section.curve if each.section else each for each in surfaces.values()]
        if all(each.is_curve for each in curves):
            self.charted = {side: on_section(placements[side]) for side in surfaces}
        elif any(each.is_curve for each in surfaces.values()):
            raise InputError(
                f"The unfolding {settings.unfolding!r} needs two surfaces or two curves, and one "
                "mesh here is a curve on a surface. Choose the default, 'atlas'."
            )
        joined = {side: self.charted[OTHER[side]].source for side in surfaces}
        self._node_of = {
            side: in_charts(one, joined[side])[one.node_of] for side, one in surfaces.items()
        }
        reached = {side: np.zeros(len(joined[side].points), bool) for side in surfaces}
        for side, placement in placements.items():
            reached[side][self._node_of[side][placement.nodes[covered[side]]]] = True
        on_fluid, on_solid = placements["solid"], placements["fluid"]
        if any(joined[side] is not placements[OTHER[side]].source for side in surfaces):
            on_fluid, on_solid = match(joined["fluid"], joined["solid"])
        self._graph = joint_graph(on_fluid, on_solid, reached["fluid"], reached["solid"])
        plane = _plane(settings.cutting_plane, self._graph.points)
        self._pieces = unfold_pieces(self._graph, settings, plane)
        fluid, solid = (np.unique(self._node_of[side], return_index=True)[1] for side in surfaces)
        self.charts = accepted_charts(self._graph, self._pieces, settings, (fluid, solid))

    def stencils(self, to: str, fit_nodes: int | None = None) -> Stencils:
        """One for each row of `charted[to]`. `fit_nodes` overrides that of the settings."""
        placement, size = self.charted[to], fit_nodes or self._settings.fit_nodes
        if self._settings.interpolation == "polyharmonic":
            size = CURVE_NODES if placement.source.is_curve else PATCH_NODES
        nodes = self._node_of[to][placement.nodes]
        return nearest_stencils(self._graph, self._pieces, placement, nodes, to == "solid", size)


def _plane(numbers: tuple[float, ...] | None, points: Floats) -> Floats | None:
    """The point and the normal, (2, 3)."""
    if numbers is None:
        return None
    if len(numbers) == 4 and points[:, 2].any():
        raise InputError("In 3D a cutting plane is six numbers, a point and then a normal; got 4.")
    return np.pad(np.reshape(numbers, (2, -1)), ((0, 0), (0, 3 - len(numbers) // 2)))
