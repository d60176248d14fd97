"""Triangles for scattered points: an advancing front, run again where it leaves flaws."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..vectors import directions, lengths
from .bodies import LEAST_BODY, large_bodies, members, stacked_blades
from .bridges import bridged_bodies
from .cells import spans
from .flips import peel_slivers, settle_all
from .front import advance_front
from .inflation import inflated_blade, inflated_stack, with_rows_spread
from .insertion import with_left_out_nodes
from .topology import components, edge_nodes, twins_of
from .webs import without_webs

_UPRIGHT = 0.05  # sine of a facet against the direction of inflation
_MOST_SKIPPED = 0.05  # of the nodes; more are skipped where rows of them are crowded
_BORDER_WEIGHT, _FLAW_WEIGHT = 3, 10
_GRID, _GRID_FLAWS = 0.2, 0.002  # irregularity and flaws, for each node
_FEW_LOOPS = 3
_BRIDGED, _TANGLED = 0.002, 0.02  # loops or flaws for each node, beyond those few
_LARGEST_HOLE = 12  # edges; a longer border may be an open end


@dataclass(frozen=True)
class _Attempt:
    """`skipped` are the nodes that the front left out; `border` (2, b) holds the open edges."""

    facets: Indices
    skipped: Flags
    border: Indices

    @cached_property
    def flaws(self) -> int:
        """Nodes left out, borders that touch, and small holes."""
        borders = components(len(self.skipped), *self.border)[self.border[0]]
        is_pinched = np.bincount(self.border.ravel()) > 2
        is_hole = np.unique(borders, return_counts=True)[1] <= _LARGEST_HOLE
        return int(self.skipped.sum() + is_pinched.sum() + is_hole.sum())

    @cached_property
    def irregularity(self) -> int:
        """Where the space suits the nodes' spacing, most of them have six facets."""
        excess = np.bincount(self.facets.ravel(), minlength=len(self.skipped)) - 6
        excess[self.border] = 0
        return int((excess**2).sum())

    @property
    def disorder(self) -> int:
        return self.irregularity + _BORDER_WEIGHT * self.border.shape[1] + _FLAW_WEIGHT * self.flaws

    @property
    def loops(self) -> int:
        """Holes and handles, by Euler's formula: 0 for an open blade."""
        return (len(self.facets) + self.border.shape[1]) // 2 - len(self.skipped)

    @property
    def is_sound(self) -> bool:
        """A grid's few flaws are at its corners, unless it has handles: bridges between bodies."""
        count = len(self.skipped)
        is_grid = self.irregularity < _GRID * count
        return self.loops <= _FEW_LOOPS and self.flaws <= is_grid * _GRID_FLAWS * count

    def is_worse_than(self, share: float) -> bool:
        return max(self.loops, self.flaws) > _FEW_LOOPS + share * len(self.skipped)

    def beats(self, other: "_Attempt") -> bool:
        """Far less disorder, or a little less for about as many flaws."""
        most_flaws = 1.25 * other.flaws + 2 + len(self.skipped) / 4000
        return self.disorder < (0.97 if self.flaws <= most_flaws else 0.8) * other.disorder

    def split(self, bodies: Indices) -> Iterator[tuple[Indices, "_Attempt"]]:
        """The nodes of each body, and its part of the attempt in their numbers."""
        numbers = np.empty(len(bodies), np.int32)
        owners = bodies, bodies[self.facets[:, 0]], bodies[self.border[0]]
        for nodes, facets, edges in zip(
            *(members(one, bodies.max() + 1) for one in owners), strict=True
        ):
            numbers[nodes] = np.arange(len(nodes))
            parts = (
                numbers[self.facets[facets]],
                self.skipped[nodes],
                numbers[self.border[:, edges]],
            )
            yield nodes, _Attempt(*parts)


def triangulate(points: Floats) -> Indices:
    """Oriented triangles (m, 3) on points in spatial order."""
    first = _attempt(points)
    if first.skipped.mean() > _MOST_SKIPPED and (spread := with_rows_spread(points)) is not None:
        again = _attempt(spread)
        first = again if again.beats(first) else first
    return _mended(points, first)


def _each_alone(points: Floats, bodies: Indices) -> Indices:
    parts = members(bodies, bodies.max() + 1)
    return np.vstack([nodes[triangulate(points[nodes])] for nodes in parts])


def _attempt(points: Floats) -> _Attempt:
    facets = without_webs(points, advance_front(points))
    twins = twins_of(points, facets)
    settle_all(points, facets.ravel(), twins)
    if len(facets) > 1:
        peel_slivers(points, facets.ravel(), twins)
    is_kept = facets[:, 0] >= 0
    skipped = np.bincount(facets[is_kept].ravel(), minlength=len(points)) == 0
    if skipped.any():
        facets = with_left_out_nodes(points, facets[is_kept])
        twins = twins_of(points, facets)
    border = edge_nodes(facets, np.flatnonzero((twins < 0) & (facets.ravel() >= 0)))
    return _Attempt(facets[facets[:, 0] >= 0], skipped, border.reshape(2, -1))


def _mended(points: Floats, best: _Attempt) -> Indices:
    """Inflate all the points together, which may join pieces or part bodies; then each body."""
    first, bodies = best, large_bodies(points, best.facets)
    is_doubtful = len(points) >= LEAST_BODY and (bodies.any() or not best.is_sound)
    for turn in range(3 if is_doubtful else 0):
        if (thick := _inflated(points, best, turn, best is not first)) is None:
            continue
        attempt = _attempt(thick)
        stacked = stacked_blades(thick, attempt.facets)
        if stacked.max() > bodies.max():
            return _each_alone(points, stacked)
        if attempt.beats(best):
            best = replace(attempt, facets=_with_caps_settled(points, thick, attempt.facets))
            bodies = large_bodies(points, best.facets)
    if (bridged := bridged_bodies(points, best.facets)).any():
        return _each_alone(points, bridged)
    if not bodies.any():
        return best.facets
    return np.vstack([nodes[_mended(points[nodes], part)] for nodes, part in best.split(bodies)])


def _inflated(points: Floats, best: _Attempt, turn: int, has_improved: bool) -> Floats | None:
    """By the facets; then without them, if they are of no use; then by better ones, if need be."""
    if turn == 1:
        return inflated_stack(points) if best.is_worse_than(_TANGLED) else None
    is_due = turn == 0 or (has_improved and best.is_worse_than(_BRIDGED))
    if not (is_due and _has_two_faces(points, best.facets)):
        return None
    return inflated_blade(points, best.facets)


def _has_two_faces(points: Floats, facets: Indices) -> bool:
    vectors = spans(points, facets)
    return bool(lengths(vectors.sum(axis=0)) < 0.7 * lengths(vectors).sum())


def _with_caps_settled(points: Floats, thick: Floats, facets: Indices) -> Indices:
    """What is a sound triangle on an inflated cap is a sliver on the real one."""
    is_cap = np.abs(directions(spans(thick, facets))[:, 2]) < _UPRIGHT
    caps = facets[is_cap]
    if len(caps):
        settle_all(points, caps.ravel(), twins_of(points, caps))
    return np.vstack([facets[~is_cap], caps])
