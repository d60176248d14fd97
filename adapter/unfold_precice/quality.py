"""How far each node's value can be trusted."""

from dataclasses import dataclass

import numpy as np

from .arrays import Flags, Floats, Indices
from .mesh import Mesh

FALLBACKS = ("none", "quadratic", "linear", "barycentric", "spatial")


@dataclass(frozen=True)
class Quality:
    """One entry for each node of a mesh, as the target of the other mesh's data.

    gap: the distance to the other surface, in the fluid's units.
    covered: whether the other surface reaches this node.
    fallback: an index into `FALLBACKS`; 0 where the full order was safe.
    uncertain_side: whether the face of a thin body was hard to tell here.
    two_sided: whether the node is on a shell with fluid on both faces, or wets such a shell.
    """

    gap: Floats
    covered: Flags
    fallback: Indices
    uncertain_side: Flags
    two_sided: Flags


def describe(side: str, mesh: Mesh, quality: Quality) -> str:
    counts = {
        "uncovered": ~quality.covered,
        "fall-backs": quality.fallback > 0,
        "uncertain sides": quality.uncertain_side,
        "two-sided": quality.two_sided,
    }
    return (
        f"{side}: {len(mesh.points):,} nodes ({'with cells' if mesh.cells else 'bare points'}); "
        f"gap {np.median(quality.gap):.2g} median, {quality.gap.max():.2g} largest; "
        + ", ".join(f"{flags.sum():,} {name}" for name, flags in counts.items())
    )
