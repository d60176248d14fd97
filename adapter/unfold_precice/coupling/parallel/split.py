"""One <interface> over several ranks: each builds and applies its share, with a halo.

Whether the meshes match and cover each other is judged by the size of the body, of which a share
shows only a part. So a rank that sees trouble takes a wider halo, and in the end the whole
interface, on which it gives the verdict of a serial run.
"""

from dataclasses import dataclass, replace
from functools import partial
from logging import getLogger
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Flags, Floats
from ...errors import MismatchError
from ...operators.scaling import with_integral
from ...settings import OTHER
from ..cells import Nodes
from ..config import Flow, Pair
from ..mapping import WholeMapping
from .regions import remember_region
from .shares import halo_width, inside, share_boxes
from .shuffle import Shuffle

_WIDER = {1.0: 4.0, 4.0: np.inf}
_log = getLogger(__name__)


@dataclass(frozen=True)
class _Side:
    """One mesh on this rank: its share and halo."""

    shuffle: Shuffle
    nodes: Nodes
    owned: Flags

    def without_halo(self, values: Floats) -> Floats:
        return (values.T * self.owned).T


class SplitMapping:
    def __init__(self, pair: Pair, title: str | None, ranks: Any):
        self._pair, self._title, self._ranks = pair, title, ranks
        self._widening = 1.0
        self._local = self._new_local()

    def distribute(self, fluid: Nodes, solid: Nodes) -> tuple[Nodes, Nodes]:
        """From the vertices that this rank holds to its share and halo."""
        ranks, frame = self._ranks, self._pair.settings.get("transform")
        clouds = [fluid.points, frame.apply(solid.points) if frame else solid.points]
        shares = share_boxes(clouds, ranks)
        owned = [Shuffle(cloud, shares, ranks).spread(cloud) for cloud in clouds]
        self._idle, share = not any(map(len, owned)), shares[ranks.rank]
        width = 0.0 if self._idle else halo_width(owned, share)
        width = np.inf if self._widening == np.inf else width * self._widening
        halos = np.array(ranks.allgather(share + [[-width], [width]]))
        self._sides = {
            name: self._side(nodes, cloud, share, halos)
            for name, nodes, cloud in zip(("fluid", "solid"), (fluid, solid), clouds, strict=True)
        }
        return self._sides["fluid"].nodes, self._sides["solid"].nodes

    def update(self, fluid: Nodes, solid: Nodes) -> None:
        self._held = fluid, solid
        self._trusted: set[str] = set()
        local, mismatch = self.distribute(fluid, solid), False
        try:
            if not self._idle:
                self._local.update(*local)
        except MismatchError:
            if self._widening == np.inf:
                raise
            mismatch = True
        if not self._widened(mismatch):
            self._record_shares()

    def map(self, flow: Flow, values: Floats) -> Floats:
        conservative = flow.constraint == "conservative"
        self._require_covered(OTHER[flow.to] if conservative else flow.to)
        source, target = self._sides[OTHER[flow.to]], self._sides[flow.to]
        local = source.shuffle.spread(values)
        if conservative:
            return target.shuffle.collect(self._apply(flow, source.without_halo(local)))
        apply = self._apply if flow.constraint == "consistent" else self._apply_scaled
        return target.shuffle.collect(target.without_halo(apply(flow, local)))

    def _new_local(self) -> WholeMapping:
        pair, ranks = self._pair, self._ranks
        # A halo's rim is never covered, and the user's plane may miss a share.
        of_part = {"uncovered": "nearest", "cutting_plane": None}
        own = replace(
            pair,
            settings=pair.settings | (of_part if self._widening < np.inf else {}),
            cache=_of_rank(pair.cache, ranks) if self._widening == 1 else None,
            report=_of_rank(pair.report, ranks),
        )
        return WholeMapping(own, self._title and f"{self._title}, on rank 0")

    def _side(self, nodes: Nodes, cloud: Floats, share: Floats, halos: Floats) -> _Side:
        shuffle = Shuffle(cloud, halos, self._ranks)
        labelled = all(self._ranks.allgather(nodes.labels is not None))
        labels = shuffle.spread(nodes.labels) if labelled and nodes.labels is not None else None
        local = Nodes(shuffle.spread(nodes.points), nodes.template, labels)
        return _Side(shuffle, local, inside(shuffle.spread(cloud), share))

    def _require_covered(self, name: str) -> None:
        while name not in self._trusted and self._pair.settings.get("uncovered") != "nearest":
            judges = not self._idle and self._widening < np.inf
            owned = self._sides[name].owned
            if not self._widened(judges and not self._covered(name)[owned].all()):
                self._trusted.add(name)

    def _covered(self, name: str) -> Flags:
        return self._local.interface.quality(name).covered

    def _widened(self, in_trouble: bool) -> bool:
        """Whether any rank was in trouble, and all have therefore been updated."""
        if not any(self._ranks.allgather(in_trouble)):
            return False
        if in_trouble:
            self._widening = _WIDER[self._widening]
            self._local = self._new_local()
        self.update(*self._held)
        return True

    def _apply(self, flow: Flow, local: Floats) -> Floats:
        return local if self._idle else self._local.map(flow, local)

    def _apply_scaled(self, flow: Flow, local: Floats) -> Floats:
        """As `Interface` scales, but with the integrals over all ranks."""
        defaults = {"rigid": False} | ({"face": "sum"} if flow.to == "solid" else {})
        unscaled = replace(flow, constraint="consistent", keywords=defaults | flow.keywords)
        mapped = self._apply(unscaled, local)
        total = self._integral(OTHER[flow.to], local)
        return with_integral(mapped, total, partial(self._integral, flow.to))

    def _integral(self, name: str, values: Floats) -> Floats:
        areas = np.zeros(0) if self._idle else self._local.interface.areas(name)
        return np.asarray(self._ranks.allreduce((areas * self._sides[name].owned) @ values))

    def _record_shares(self) -> None:
        sides, points = self._sides.values(), self._held[0].points
        owned, held = sum(s.owned.sum() for s in sides), sum(len(s.owned) for s in sides)
        ends = np.quantile(points, [0, 1], axis=0) if len(points) else points
        texts, corners = zip(
            *self._ranks.allgather((f"{owned} + {held - owned}", ends)), strict=True
        )
        if self._title:
            _log.info("%s: nodes + halo on the first ranks: %s", self._title, ", ".join(texts[:8]))
        if self._pair.cache and self._ranks.rank == 0:
            remember_region(self._pair.cache, np.quantile(np.concatenate(corners), [0, 1], axis=0))


def _of_rank(path: Path | None, ranks: Any) -> Path | None:
    return path and path.with_stem(f"{path.stem}-rank{ranks.rank}of{ranks.size}")
