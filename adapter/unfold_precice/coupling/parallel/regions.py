"""Which vertices each rank receives from preCICE, which asks before it shows any."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ...arrays import Flags, Floats
from ...atomic import replacing
from ...errors import InputError
from ..case import Case
from ..config import Config, Coupling, MeshHints

if TYPE_CHECKING:
    from ..transfer import Transfer

_FAR = 1e30
_REGION_HEADING = "unfold-precice region, version 1: lowest and highest coordinates"


@dataclass(frozen=True)
class Slab:
    """The outermost slabs have no end, so a wrong region loses no vertex."""

    dimension: int
    axis: int = 0
    low: float = -_FAR
    high: float = _FAR

    @property
    def box(self) -> list[float]:
        box = [-_FAR, _FAR] * self.dimension
        box[2 * self.axis : 2 * self.axis + 2] = self.low, self.high
        return box

    def owns(self, points: Floats) -> Flags:
        """preCICE gives a vertex on a cut to both ranks, and would add up what they write."""
        return (self.low <= points[:, self.axis]) & (points[:, self.axis] < self.high)


def obstacle_to_regions(config: Config, case: Case, coupling: Coupling) -> str | None:
    """Why the ranks cannot each receive a region from preCICE, if they cannot."""
    own = [case.named("participant", name) for name in (coupling.relay, coupling.deputy)]
    if case.is_hooked(coupling.relay):
        return "the case has initial data, remeshing or waveforms of degree 2 and up"
    if any(tag.all("export") or tag.all("action") for tag in own):
        return "the solvers send cells"
    if case.root.flag("wait-in-finalize") or case.scheme_of(coupling.deputy).tag.kind == "multi":
        return "both of the mapper's participants must be finalized"
    for pair in coupling.pairs:
        hints = [config.meshes.get(mesh, MeshHints()) for mesh in (pair.fluid, pair.solid)]
        stated = any(entry.region or entry.file for entry in hints)
        if not stated and _remembered(pair.cache, case.dimension(pair.fluid)) is None:
            return f"no region, mesh file or cache says where {pair.fluid} or {pair.solid} lies"
    return None


def own_slabs(
    config: Config, case: Case, coupling: Coupling, transfer: "Transfer", ranks: Any
) -> dict[str, Slab]:
    """This rank's slab of each mesh."""
    if obstacle_to_regions(config, case, coupling):
        raise InputError("This MPI launcher is not known. Use mpirun, srun, or a single process.")
    slabs = {}
    for pair in coupling.pairs:
        stated = {mesh: _stated(config, transfer, mesh) for mesh in (pair.fluid, pair.solid)}
        for mesh, own in stated.items():
            choices = (own, *stated.values(), _remembered(pair.cache, case.dimension(mesh)))
            slabs[mesh] = _slab(next(box for box in choices if box is not None), ranks)
    return slabs


def remember_region(cache: Path, bounds: Floats) -> None:
    with replacing(_region_file(cache)) as scratch:
        np.savetxt(scratch, bounds, header=_REGION_HEADING)


def _stated(config: Config, transfer: "Transfer", mesh: str) -> Floats | None:
    region = config.meshes[mesh].region if mesh in config.meshes else None
    return np.sort(np.reshape(region, (-1, 2))).T if region else transfer.bounds(mesh)


def _remembered(cache: Path | None, dimension: int) -> Floats | None:
    with suppress(OSError, ValueError):  # like the cache, it is rebuilt if damaged
        box = np.loadtxt(_region_file(cache)).reshape(2, dimension) if cache else None
        if box is not None and np.isfinite(box).all():
            return np.sort(box, axis=0)
    return None


def _region_file(cache: Path) -> Path:
    return cache.with_name(f"{cache.name}.region")


def _slab(bounds: Floats, ranks: Any) -> Slab:
    axis = int(np.argmax(bounds[1] - bounds[0]))
    cuts = [-_FAR, *np.linspace(bounds[0, axis], bounds[1, axis], ranks.size + 1)[1:-1], _FAR]
    return Slab(bounds.shape[1], axis, cuts[ranks.rank], cuts[ranks.rank + 1])
