"""The totals of a conservative data on both meshes, as a line for the log."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Floats
from ..transform import Transform
from .config import Flow


def balance(
    flow: Flow,
    points: Sequence[Floats],
    values: Sequence[Floats],
    frame: Transform | None,
    ranks: Any,
) -> str:
    """`points` and `values` are the source's, then the target's. Sums are in the fluid's frame."""
    frames = (None, frame) if flow.to == "solid" else (frame, None)
    here = [_totals(*side) for side in zip(points, values, frames, strict=True)]
    everywhere = ranks.allgather(here)
    parts = []
    for name in here[0]:
        sent, received = (
            np.sum([rank[side][name] for rank in everywhere], axis=0) for side in (0, 1)
        )
        off = np.linalg.norm(received - sent)
        parts.append(f"{name} {_text(sent)} -> {_text(received)}, off by {off:.1e}")
    return f"{flow.data}: {'; '.join(parts)}"


def _totals(points: Floats, values: Floats, frame: Transform | None) -> dict[str, Floats]:
    if values.ndim == 1:
        return {"sum": values.sum(keepdims=True)}
    if frame:
        points, values = frame.apply(points), values @ frame.turn(points.shape[1]).T
    arms = points.T @ values
    planes = ([0], [1]) if len(arms) == 2 else ([1, 2, 0], [2, 0, 1])
    return {"force": values.sum(axis=0), "moment": (arms - arms.T)[planes]}


def _text(vector: Floats) -> str:
    return f"({', '.join(f'{number:.6g}' for number in vector)})"
