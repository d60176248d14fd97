"""One <interface> over several ranks: each builds and applies its share, with a halo."""

from dataclasses import dataclass, replace
from logging import getLogger
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Flags, Floats, Indices
from ...errors import MismatchError
from ...guards import uncovered
from ...surface.coverage import vector_text
from ..cells import Nodes
from ..config import Flow, Pair
from ..mapping import WholeMapping
from .regions import remember_region
from .shares import halo_box, inside, share_boxes
from .shuffle import Shuffle

_log = getLogger(__name__)


@dataclass
class _Side:
    """One mesh on this rank: its share and halo."""

    shuffle: Shuffle
    nodes: Nodes
    owned: Flags
    uncovered: Flags
    refused: Indices


class SplitMapping:
    def __init__(self, pair: Pair, title: str | None, ranks: Any):
        self._pair, self._title, self._ranks = pair, title, ranks
        own = replace(
            pair,
            settings=pair.settings | {"uncovered": "nearest"},  # the halo's rim always is
            cache=_of_rank(pair.cache, ranks),
            report=_of_rank(pair.report, ranks),
        )
        self._local = WholeMapping(own, title and f"{title}, on rank 0")

    def distribute(self, fluid: Nodes, solid: Nodes) -> tuple[Nodes, Nodes]:
        """From the vertices that this rank holds to its share and halo."""
        ranks, frame = self._ranks, self._pair.settings.get("transform")
        clouds = [fluid.points, frame.apply(solid.points) if frame else solid.points]
        shares = share_boxes(clouds, ranks)
        owned = [Shuffle(cloud, shares, ranks).spread(cloud) for cloud in clouds]
        halos = np.array(ranks.allgather(halo_box(owned, shares[ranks.rank])))
        self._sides = {
            name: self._side(nodes, cloud, shares[ranks.rank], halos)
            for name, nodes, cloud in zip(("fluid", "solid"), (fluid, solid), clouds, strict=True)
        }
        self._idle = not any(map(len, owned))
        self._spans = [self._bounds(cloud) for cloud in owned]
        return self._sides["fluid"].nodes, self._sides["solid"].nodes

    def update(self, fluid: Nodes, solid: Nodes) -> None:
        local = self.distribute(fluid, solid)
        if not self._idle:
            self._local.update(*local)
            for name, side in self._sides.items():
                side.uncovered = side.owned & ~self._local.interface.quality(name).covered
                side.refused = np.flatnonzero(side.uncovered)
                if cells := getattr(self._local.interface, name).cells:  # unused points are let be
                    side.refused = np.intersect1d(side.refused, np.concatenate(cells, axis=None))
        self._require_overlap()
        self._log_shares()
        if self._pair.cache and self._ranks.rank == 0:
            remember_region(self._pair.cache, self._spans[0])

    def map(self, flow: Flow, values: Floats) -> Floats:
        origin = "fluid" if flow.to == "solid" else "solid"
        source, target = self._sides[origin], self._sides[flow.to]
        local = source.shuffle.spread(values)
        if flow.constraint == "conservative":
            mapped = self._apply(flow, self._only_counted(flow, origin, local))
        elif flow.constraint == "consistent":
            mapped = self._only_counted(flow, flow.to, self._apply(flow, local))
        else:
            mapped = self._scaled(flow, origin, local)
        return target.shuffle.collect(mapped)

    def _scaled(self, flow: Flow, origin: str, local: Floats) -> Floats:
        """As `Interface` scales, but with the integrals over all ranks."""
        defaults = {"rigid": False} | ({"face": "sum"} if flow.to == "solid" else {})
        unscaled = replace(flow, constraint="consistent", keywords=defaults | flow.keywords)
        mapped = self._only_counted(flow, flow.to, self._apply(unscaled, local))
        missing = self._integral(origin, local) - self._integral(flow.to, mapped)
        shares = np.abs(mapped) + (self._integral(flow.to, np.abs(mapped)) == 0)
        mapped += shares * missing / self._integral(flow.to, shares)
        return (mapped.T * self._sides[flow.to].owned).T

    def _side(self, nodes: Nodes, cloud: Floats, share: Floats, halos: Floats) -> _Side:
        shuffle = Shuffle(cloud, halos, self._ranks)
        labelled = all(self._ranks.allgather(nodes.labels is not None))
        labels = shuffle.spread(nodes.labels) if labelled and nodes.labels is not None else None
        owned = inside(shuffle.spread(cloud), share)
        local = Nodes(shuffle.spread(nodes.points), nodes.template, labels)
        return _Side(shuffle, local, owned, np.zeros_like(owned), np.empty(0, int))

    def _apply(self, flow: Flow, local: Floats) -> Floats:
        return local if self._idle else self._local.map(flow, local)

    def _only_counted(self, flow: Flow, name: str, values: Floats) -> Floats:
        """Zero in the halo, and where the rule for uncovered nodes says so."""
        side, rule = self._sides[name], self._pair.settings.get("uncovered", "refuse")
        if rule == "refuse" and len(side.refused):
            raise uncovered(name, side.nodes.mesh(), side.refused, flow.constraint)
        counted = side.owned & ~side.uncovered if rule == "zero" else side.owned
        return (values.T * counted).T

    def _integral(self, name: str, values: Floats) -> Floats:
        areas = np.zeros(0) if self._idle else self._local.interface.areas(name)
        return np.asarray(self._ranks.allreduce((areas * self._sides[name].owned) @ values))

    def _bounds(self, points: Floats) -> Floats:
        ends = np.quantile(points, [0, 1], axis=0) if len(points) else points
        return np.quantile(np.concatenate(self._ranks.allgather(ends)), [0, 1], axis=0)

    def _require_overlap(self) -> None:
        sides = self._sides.values()
        if not self._ranks.allreduce(sum((side.owned & ~side.uncovered).sum() for side in sides)):
            fluid, solid = (" to ".join(map(vector_text, box)) for box in self._spans)
            raise MismatchError(
                f"The meshes do not lie on each other: the fluid spans {fluid}, the solid {solid}. "
                "State their units and frames in a <transform>."
            )

    def _log_shares(self) -> None:
        sides = self._sides.values()
        here = [sum(side.owned.sum() for side in sides), sum(len(side.owned) for side in sides)]
        counts = self._ranks.allgather(here)
        if self._title:
            listed = ", ".join(f"{owned} + {held - owned}" for owned, held in counts[:8])
            _log.info("%s: nodes + halo on the first ranks: %s", self._title, listed)


def _of_rank(path: Path | None, ranks: Any) -> Path | None:
    return path and path.with_stem(f"{path.stem}-rank{ranks.rank}of{ranks.size}")
