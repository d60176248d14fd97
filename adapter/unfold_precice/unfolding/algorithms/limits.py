"""The sizes that the dense and the slow algorithms refuse."""

import os

from ...errors import InputError
from ...settings import Settings
from .geodesic import landmark_count

_MOST_BYTES = 4e9
_SQUARE_MATRICES = {"isomap": 1, "sammon": 1, "diffusion-maps": 1, "kernel-pca": 2}
_MOST_T_SNE_NODES = 25_000  # some minutes
_ADVICE = "Choose the unfolding 'ltsa' or the default, 'atlas'"


def require_room(settings: Settings, nodes: int) -> None:
    """Refuse a piece whose matrices would take over 4 GB, or over half the machine's memory."""
    name = settings.unfolding
    if name == "t-sne" and nodes > _MOST_T_SNE_NODES:
        raise InputError(
            f"The unfolding 't-sne' is too slow for a piece of {nodes:,} nodes; it takes "
            f"{_MOST_T_SNE_NODES:,} at most. {_ADVICE}."
        )
    needed, cheaper = 8 * nodes**2 * _SQUARE_MATRICES.get(name, 0), "'landmark-isomap'"
    if name == "landmark-isomap":
        landmarks = landmark_count(nodes, settings.landmark_share)
        needed, cheaper = 8 * landmarks * (nodes + landmarks), "a smaller landmark share"
    allowed = _MOST_BYTES
    if hasattr(os, "sysconf"):
        allowed = min(allowed, os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2)
    if needed > allowed:
        raise InputError(
            f"The unfolding {name!r} needs {needed / 1e9:,.1f} GB of memory for a piece of "
            f"{nodes:,} nodes, and may take {allowed / 1e9:.1f} GB. {_ADVICE}, or {cheaper}."
        )
