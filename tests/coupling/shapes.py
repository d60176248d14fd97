import numpy as np


def sheet(dimension, count, shift):
    """An arc or a bent sheet, with its cells. `shift` moves the inner nodes along it."""
    along = np.linspace(0, 1, count)
    along += shift * along * (1 - along)
    if dimension == 2:
        return np.c_[along, np.sin(along) / 2], np.arange(count - 1)[:, None] + [0, 1]
    u, v = (grid.ravel() for grid in np.meshgrid(along, along, indexing="ij"))
    corners = np.arange(count**2).reshape(count, count)[:-1, :-1].reshape(-1, 1)
    cells = np.r_[corners + [0, count, 1], corners + [1, count, count + 1]]
    return np.c_[u, v, np.sin(u) / 2], cells
