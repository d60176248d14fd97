"""One <interface> over several ranks: each builds and applies its share, with a halo."""

from dataclasses import dataclass, replace
from logging import getLogger
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Flags, Floats
from ...errors import InputError, MismatchError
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

    def update(self, fluid: Nodes, solid: Nodes) -> None:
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
        if not self._idle:
            self._local.update(*(side.nodes for side in self._sides.values()))
            for name, side in self._sides.items():
                side.uncovered = side.owned & ~self._local.interface.quality(name).covered
        self._require_overlap()
        self._log_shares()
        if self._pair.cache:
            corners = [f(c, axis=0) for c in owned if len(c) for f in (np.min, np.max)]
            everyone = ranks.gather(corners)
            if everyone:
                remember_region(self._pair.cache, np.array(sum(everyone, [])))

    def map(self, flow: Flow, values: Floats) -> Floats:
        origin = "fluid" if flow.to == "solid" else "solid"
        source, target = self._sides[origin], self._sides[flow.to]
        local = source.shuffle.spread(values)
        if flow.constraint == "conservative":
            mapped = self._apply(flow, self._only_counted(origin, local))
        else:
            mapped = self._apply(replace(flow, constraint="consistent"), local)
            mapped = self._only_counted(flow.to, mapped)
        if flow.constraint == "scaled-consistent":
            wanted, reached = self._integral(origin, local), self._integral(flow.to, mapped)
            mapped *= np.divide(wanted, reached, out=np.ones_like(wanted), where=reached != 0)
        return target.shuffle.collect(mapped)

    def _side(self, nodes: Nodes, cloud: Floats, share: Floats, halos: Floats) -> _Side:
        shuffle = Shuffle(cloud, halos, self._ranks)
        labelled = all(self._ranks.allgather(nodes.labels is not None))
        labels = shuffle.spread(nodes.labels) if labelled and nodes.labels is not None else None
        owned = inside(shuffle.spread(cloud), share)
        local = Nodes(shuffle.spread(nodes.points), nodes.template, labels)
        return _Side(shuffle, local, owned, np.zeros_like(owned))

    def _apply(self, flow: Flow, local: Floats) -> Floats:
        return local if self._idle else self._local.map(flow, local)

    def _only_counted(self, name: str, values: Floats) -> Floats:
        """Zero in the halo, and where the rule for uncovered nodes says so."""
        side, rule = self._sides[name], self._pair.settings.get("uncovered", "refuse")
        if rule == "refuse" and side.uncovered.any():
            points = side.nodes.points[side.uncovered]
            raise InputError(
                f"The other mesh does not reach {len(points)} {name} nodes between "
                f'{points.min(axis=0)} and {points.max(axis=0)}. Set uncovered="nearest" or "zero".'
            )
        counted = side.owned & ~side.uncovered if rule == "zero" else side.owned
        return (values.T * counted).T

    def _integral(self, name: str, values: Floats) -> Floats:
        areas = np.zeros(0) if self._idle else self._local.interface.areas(name)
        return np.asarray(self._ranks.allreduce((areas * self._sides[name].owned) @ values))

    def _require_overlap(self) -> None:
        sides = self._sides.values()
        if not self._ranks.allreduce(sum((side.owned & ~side.uncovered).sum() for side in sides)):
            raise MismatchError("The meshes do not lie on each other. Check units and frames.")

    def _log_shares(self) -> None:
        sides = self._sides.values()
        here = [sum(side.owned.sum() for side in sides), sum(len(side.owned) for side in sides)]
        counts = self._ranks.allgather(here)
        if self._title:
            listed = ", ".join(f"{owned} + {held - owned}" for owned, held in counts[:8])
            _log.info("%s: nodes + halo on the first ranks: %s", self._title, listed)


def _of_rank(path: Path | None, ranks: Any) -> Path | None:
    return path and path.with_stem(f"{path.stem}-rank{ranks.rank}of{ranks.size}")
