"""One <interface> of unfold-config.xml, on one process."""

from logging import getLogger
from typing import Any

from ..arrays import Floats
from ..interface import Interface
from .cells import Nodes
from .config import Flow, Pair
from .volumes import require_surfaces

_log = getLogger(__name__)


class WholeMapping:
    """`title` starts each entry in the log; without one, nothing is logged."""

    def __init__(self, pair: Pair, title: str | None):
        self._pair, self._title = pair, title
        self._built = False

    def update(self, fluid: Nodes, solid: Nodes) -> None:
        pair, meshes = self._pair, (fluid.mesh(), solid.mesh())
        if not self._built and not any(mesh.cells for mesh in meshes):
            require_surfaces(fluid.points, solid.points)
        if self._built:
            if not self.interface.remesh(*meshes):
                return
            event = "rebuilt for the new mesh"
        elif pair.cache:
            self.interface: Interface = Interface.cached(pair.cache, *meshes, **pair.settings)
            event = "built" if self.interface.builds else f"loaded from {pair.cache}"
        else:
            self.interface, event = Interface(*meshes, **pair.settings), "built"
        self._built = True
        if self._title:
            _log.info("%s: mapping %s\n%s", self._title, event, self.interface.summary())
        if pair.report:
            from ..report import write_report

            write_report(pair.report, self.interface)

    def map(self, flow: Flow, values: Floats) -> Floats:
        apply: Any = self.interface.to_solid if flow.to == "solid" else self.interface.to_fluid
        return apply(values, flow.constraint, **flow.keywords)
