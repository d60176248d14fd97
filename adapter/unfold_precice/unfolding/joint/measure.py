"""How well coordinates unfold a cloud: its folds, overlaps and distortion."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from ...arrays import Flags, Floats
from ..algorithms.batches import determinants, inner_products, solve_each
from ..algorithms.cloud import Cloud

MOST_SPOILT = 0.01  # of the nodes. Below this they fall back; above it the unfolding is unsound.
_FLATTENED = 0.01  # of the typical area, at which a neighbourhood counts as folded flat
_NEAR_IN_CHART = 8


class Measure(NamedTuple):
    """One entry for each node.

    folded: its neighbourhood is turned over, or pressed flat.
    overlapped: a distant part of the surface has landed on it.
    stretch: the largest factor by which a length there has grown or shrunk; 1 is isometric.
    """

    folded: Flags
    overlapped: Flags
    stretch: Floats

    def at(self, nodes: Flags) -> "Measure":
        return Measure(self.folded[nodes], self.overlapped[nodes], self.stretch[nodes])

    @property
    def spoilt(self) -> Flags:
        return self.folded | self.overlapped

    @property
    def sound(self) -> bool:
        return bool(self.spoilt.mean() <= MOST_SPOILT)

    @property
    def distortion(self) -> float:
        """The stretch that 95 % of the nodes stay under."""
        return float(np.quantile(self.stretch, 0.95))


def merged(measures: Iterable[Measure]) -> Measure:
    return Measure(*map(np.concatenate, zip(*measures, strict=True)))


def measured(cloud: Cloud, coordinates: Floats) -> tuple[Floats, Measure]:
    """The coordinates in the surface's own scale, and their measure.

    Most algorithms fix an embedding only up to a linear map, which is taken out first: "nearest"
    means little without that. The cloud's offsets must be in right-handed tangent frames.
    """
    steps = coordinates[cloud.neighbours] - coordinates[:, None]
    gram = inner_products(cloud.offsets, cloud.offsets)
    jacobians = solve_each(gram, inner_products(cloud.offsets, steps), 1e-12)
    rescaling = _rescaling(jacobians)
    coordinates, jacobians = coordinates @ rescaling, jacobians @ rescaling
    stretches = np.maximum(np.linalg.svd(jacobians, compute_uv=False), 1e-12)
    return coordinates, Measure(
        folded=determinants(jacobians) < _FLATTENED,
        overlapped=_overlapped(cloud, coordinates),
        stretch=np.maximum(stretches[:, 0], 1 / stretches[:, -1]),
    )


def _rescaling(jacobians: Floats) -> Floats:
    """The linear map after which the typical node keeps its shape, its size and its hand."""
    metrics = inner_products(jacobians, jacobians)
    sizes = np.einsum("ndd->n", metrics)
    usual = sizes <= np.quantile(sizes, 0.9)  # a tear would outweigh all else
    variances, axes = np.linalg.eigh(metrics[usual].mean(axis=0))
    rescaling = (axes / np.sqrt(variances + 1e-12 * variances.max() + 1e-100))[:, ::-1]
    areas = determinants(jacobians @ rescaling)
    rescaling[:, 0] *= -1 if np.median(areas) < 0 else 1
    return rescaling / max(np.median(np.abs(areas)), 1e-6) ** (1 / len(rescaling))


def _overlapped(cloud: Cloud, coordinates: Floats) -> Flags:
    """Whether a node that is among the nearest in the chart is far away in space."""
    near = KDTree(coordinates).query(coordinates, min(_NEAR_IN_CHART, len(cloud)))[1]
    reach = np.linalg.norm(cloud.points[cloud.neighbours] - cloud.points[:, None], axis=2).max(1)
    apart = np.linalg.norm(cloud.points[near] - cloud.points[:, None], axis=2)
    return (apart > 1.5 * (reach[:, None] + reach[near])).any(axis=1)
