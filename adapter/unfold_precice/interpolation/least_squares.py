"""The paper's fit: p = a u^2 + b v^2 + c u v + d u + e v + f to the l nearest nodes."""

import numpy as np

from ..arrays import Floats, Indices
from ..quality import FALLBACKS
from ..threads import in_parallel
from ..unfolding.embedding import Stencils

_MOST_WEIGHT = 5.0  # of the absolute weights of a row
_ROUNDING = 1e-13
# The fall-back level, the ridge on the three quadratic terms, and the terms that stay exact. A
# ridge serves nodes on two lines, which show no curvature across them.
_LEVELS = (("none", _ROUNDING, 6), ("linear", 1e-2, 3), ("linear", 1.0, 3))
_BLOCK = 4096


def least_squares_weights(stencils: Stencils, fit_nodes: int) -> tuple[Floats, Indices]:
    """(t, k) weights on the nodes of each target's stencil, and (t,) indices into `FALLBACKS`.

    A row is zero where not even a linear fit is safe.
    """
    owners = np.repeat(np.arange(len(stencils.sizes)), np.diff(stencils.starts))
    weights = np.zeros((len(owners), stencils.nodes.shape[1]))
    levels = np.empty(len(owners), np.int8)

    def fit(start: int, stop: int) -> None:
        for first in range(start, stop, _BLOCK):
            rows = slice(first, min(first + _BLOCK, stop))
            offsets = stencils.coordinates[owners[rows]] - stencils.target_coordinates[rows, None]
            used = np.arange(offsets.shape[1]) < stencils.sizes[owners[rows], None]
            offsets[~used] = 0
            distances = np.where(used, (offsets**2).sum(axis=2), np.inf)
            nearest = np.argsort(distances, axis=1, kind="stable")[:, :fit_nodes]
            each = np.arange(len(nearest))[:, None]
            fitted, levels[rows] = _safest_fit(offsets[each, nearest], used[each, nearest])
            weights[rows][each, nearest] = fitted

    in_parallel(fit, len(owners), grain=_BLOCK)
    return weights, levels


def _safest_fit(offsets: Floats, used: Indices) -> tuple[Floats, Indices]:
    """Weights that give the fit's value at offset zero, from the first level that is safe."""
    nodes, target = _standardised(offsets, used)
    design, wanted = _monomials(nodes) * used[..., None], _monomials(target)
    weights = np.zeros(used.shape)
    levels = np.full(len(used), FALLBACKS.index("barycentric"), np.int8)
    waiting = np.arange(len(used))
    for level, ridge, exact in _LEVELS:
        terms, values = design[waiting], wanted[waiting]
        normal = terms.swapaxes(1, 2) @ terms + np.diag(np.repeat([_ROUNDING, ridge], 3))
        trial = (terms @ np.linalg.solve(normal, values.swapaxes(1, 2))).swapaxes(1, 2)
        missed = np.abs(trial @ terms - values)[:, 0, :exact].max(axis=1)
        safe = (missed < 1e-8) & (np.abs(trial).sum(axis=(1, 2)) <= _MOST_WEIGHT)
        weights[waiting[safe]] = trial[safe, 0] / trial[safe].sum(axis=2)
        levels[waiting[safe]] = FALLBACKS.index(level)
        waiting = waiting[~safe]
    return weights, levels


def _standardised(offsets: Floats, used: Indices) -> tuple[Floats, Floats]:
    """Nodes (t, l, 2) and target (t, 1, 2) after whitening, which leaves a quadratic quadratic."""
    shares = (used / np.maximum(used.sum(axis=1, keepdims=True), 1))[..., None]
    centre = (shares * offsets).sum(axis=1, keepdims=True)
    centred = offsets - centre
    variances, axes = np.linalg.eigh((shares * centred).swapaxes(1, 2) @ centred)
    size = np.abs(offsets).max(axis=(1, 2))[:, None]
    spreads = np.maximum(np.sqrt(np.abs(variances)), 1e-5 * np.where(size > 0, size, 1))
    whitening = axes / spreads[:, None]
    return centred @ whitening, -centre @ whitening


def _monomials(coordinates: Floats) -> Floats:
    u, v = np.moveaxis(coordinates, -1, 0)
    return np.stack([np.ones_like(u), u, v, u * u, v * v, u * v], axis=-1)
