"""The guard of the algorithms that hold a number for every pair of nodes."""

import os

from ...errors import InputError

_MOST_BYTES = 4e9


def require_room(name: str, rows: int, columns: int, copies: int = 1) -> None:
    """Refuse to hold `copies` matrices of this shape if that is over 4 GB or half the memory."""
    needed, allowed = 8 * rows * columns * copies, _MOST_BYTES
    if hasattr(os, "sysconf"):
        allowed = min(allowed, os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2)
    if needed > allowed:
        fewer = "a smaller landmark share" if rows < columns else '"landmark-isomap"'
        raise InputError(
            f"{name} needs {needed / 1e9:,.1f} GB of memory for a piece of {columns:,} nodes, and "
            f'may take {allowed / 1e9:.1f} GB. Choose the unfolding "ltsa" or the default, '
            f'"atlas", or {fewer}.'
        )
