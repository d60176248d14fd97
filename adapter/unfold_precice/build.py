"""The set-up, from two meshes to what a step needs: surfaces, charts, weights, operators."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from .arrays import Flags, Floats, Indices
from .errors import InputError
from .interpolation.counterparts import counterpart_rows
from .interpolation.least_squares import least_squares_weights
from .interpolation.loading import Loading
from .interpolation.motion import motion_weights
from .interpolation.overhang import overhang_rows
from .interpolation.polyharmonic import spline_weights
from .interpolation.rows import NO_ROWS, OtherRows, Rows, rows_of
from .mesh import Mesh
from .operators.assembly import assemble
from .operators.transfer import Transfer
from .quality import FALLBACKS, Quality
from .settings import OTHER, SIDES, Settings
from .surface.coverage import coverage
from .surface.matching import match
from .surface.merging import doubled_sheet
from .surface.placement import Placement
from .surface.shares import node_areas
from .surface.shells import face_by_labels
from .surface.strips import on_section
from .surface.surface import Surface, surface_of
from .threads import together
from .transform import Transform
from .unfolding.atlas import unfold_atlas
from .unfolding.embedding import Chart, Embedding, Members, Stencils, nodes_in_use
from .unfolding.patches import PATCH_NODES
from .unfolding.span import unfold_for_pressure

_Unfolded = tuple[dict[str, Placement], dict[str, Stencils]]  # the rows as charted, and the charts


@dataclass(frozen=True)
class Nodes:
    """What a step needs to know of one mesh, by the caller's node numbers.

    refused: the uncovered nodes that belong to the surface.
    neighbours: (rows, 3) the other mesh's nodes that bound each row of a `Transfer`.
    doubles: (d, 2) coincident nodes on what must be two sheets, though nothing tells them apart.
    """

    areas: Floats
    refused: Indices
    neighbours: Indices
    doubles: Indices


def surfaces_of(meshes: dict[str, Mesh], transform: Transform | None) -> dict[str, Surface]:
    """For either mesh or both, side by side, in the fluid's frame."""

    def surface(side: str) -> Surface:
        mesh = meshes[side]
        points = np.zeros((len(mesh.points), 3))
        points[:, : mesh.dimension] = (
            transform.apply(mesh.points) if transform and side == "solid" else mesh.points
        )
        try:
            return surface_of(points, mesh.cells, mesh.sides, mesh.dimension)
        except InputError as error:
            raise InputError(f"In the {side} mesh: {error}") from error

    jobs = [lambda side=side: surface(side) for side in meshes]
    return dict(zip(meshes, together(*jobs), strict=True)) if meshes else {}


class Build:
    """Dictionaries are keyed by the side whose nodes are the targets."""

    def __init__(self, surfaces: dict[str, Surface], fluid_mesh: Mesh, settings: Settings):
        self.settings, self.dimension = settings, fluid_mesh.dimension
        fluid, solid = surfaces["fluid"], surfaces["solid"]
        if fluid_mesh.sides is not None:
            fluid = face_by_labels(fluid, fluid_mesh.sides, solid)
        on_fluid, on_solid = match(fluid, solid)
        self.placements = {"solid": on_fluid, "fluid": on_solid}
        is_strict = settings.uncovered == "refuse"
        self.covered = dict(zip(SIDES, coverage(on_fluid, on_solid, is_strict), strict=True))
        fluid.release_tree()
        self._joint_charts: Sequence[Chart] = ()
        charted, stencils = self._atlas() if settings.unfolding == "atlas" else self._jointly()
        self.rows: dict[str, Rows] = {}
        self._overhangs: dict[str, OtherRows] = {}
        self._counterparts = dict.fromkeys(SIDES, NO_ROWS)
        for side in SIDES:
            self._interpolate(side, charted[side], stencils.pop(side))

    def transfer(self, to: str, is_motion: bool) -> Transfer:
        placement, rows = self.placements[to], self.rows[to]
        are_one_mesh = all((one.shared >= 0).all() for one in self.placements.values())
        if is_motion and not are_one_mesh:
            matrix = self._motion(to)
        else:
            matrix = self._overhangs[to].put_into(self._counterparts[to].put_into(rows.matrix))
        kept = self.covered[to] | (self.settings.uncovered != "zero")
        return assemble(placement, rows, matrix, kept, self.dimension, is_motion)

    def nodes(self, side: str) -> Nodes:
        placement = self.placements[side]
        surface, count = placement.target, placement.front_count
        areas = node_areas(placement, self.placements[OTHER[side]])
        areas = (areas / np.bincount(surface.node_of))[surface.node_of]
        is_refused = ~self._by_node(side, self.covered[side])
        if surface.has_cells:
            is_refused &= surface.used[surface.node_of]
        corners = placement.source.given_of[placement.corners]
        corners[placement.shared >= 0] = placement.source.given_of[
            placement.shared[placement.shared >= 0], None
        ]
        neighbours = np.vstack([self._by_node(side, corners), corners[count:]])
        doubles = doubled_sheet(surface.node_of, surface.facets)
        return Nodes(areas, np.flatnonzero(is_refused), neighbours, doubles)

    def quality(self, side: str) -> Quality:
        placement, rows = self.placements[side], self.rows[side]
        levels = np.empty_like(rows.levels)
        levels[rows.stencils.targets] = rows.levels
        levels[rows.stencils.targets[self._overhangs[side].rows]] = FALLBACKS.index("spatial")
        target = placement.target
        is_lone = ~target.used[target.node_of[placement.nodes]] & (not target.has_cells)
        two_sided = self._two_sided(side)
        uncertain = (placement.overruled | is_lone) & (placement.shared < 0) & ~two_sided
        gaps = np.where(placement.shared >= 0, 0.0, placement.location.gap)
        columns = (gaps, self.covered[side], levels, uncertain, two_sided)
        return Quality(*(self._by_node(side, column) for column in columns))

    def embedding(self) -> Sequence[Chart]:
        if self._joint_charts:
            return self._joint_charts
        parts: dict[str, list[tuple[Indices, Indices, Floats]]] = {side: [] for side in SIDES}
        width = 1 if all(rows.source.is_curve for rows in self.rows.values()) else 2
        for side in SIDES:
            placement, stencils = self.placements[side], self.rows[side].stencils
            source = placement.source
            given = (
                source.given_of[source.section.pairs[:, 0]] if source.section else source.given_of
            )
            in_use = nodes_in_use(stencils)
            places = stencils.coordinates[in_use, :width]
            parts[OTHER[side]].append((stencils.sizes, given[stencils.nodes[in_use]], places))
            targets, places = (
                placement.nodes[stencils.targets],
                stencils.target_coordinates[:, :width],
            )
            is_placed = np.isfinite(places[:, 0])
            sizes = np.add.reduceat(is_placed, stencils.starts[:-1], dtype=int)
            parts[side].append((sizes, targets[is_placed], places[is_placed]))
        return Embedding(
            *(
                Members.joined(*map(list, zip(*parts[side], strict=True)))
                for side in ("fluid", "solid")
            )
        )

    def _atlas(self) -> _Unfolded:
        if self.settings.interpolation != "polyharmonic" and self.settings.fit_nodes > PATCH_NODES:
            raise InputError(
                f"A chart of the atlas has {PATCH_NODES} nodes, too few for a fit to "
                f"{self.settings.fit_nodes}. Fit fewer, or choose the unfolding 'ltsa'."
            )
        charted = {side: on_section(self.placements[side]) for side in SIDES}
        on_fluid, on_solid = charted["solid"], charted["fluid"]
        return charted, {
            "solid": unfold_for_pressure(on_fluid.source, on_fluid.location),
            "fluid": unfold_atlas(on_solid.source, on_solid.location),
        }

    def _jointly(self) -> _Unfolded:
        from .unfolding.joint.jointly import JointUnfolding  # its solvers are slow to import

        joint = JointUnfolding(self.placements, self.covered, self.settings)
        self._joint_charts = joint.charts
        return joint.charted, {side: joint.stencils(side) for side in SIDES}

    def _interpolate(self, to: str, placement: Placement, stencils: Stencils) -> None:
        is_default = self.settings.interpolation == "polyharmonic"
        if is_default:
            weights = spline_weights(placement, stencils, placement.points)
        else:
            weights = least_squares_weights(stencils, self.settings.fit_nodes)
        self.rows[to] = rows_of(placement, stencils, *weights, self.covered[to])
        rows = self.rows[to].in_plane()
        eligible = self.covered[to] & (placement.shared < 0) & is_default
        self._overhangs[to] = overhang_rows(placement, rows, eligible)
        if to == "solid" and len(placement.nodes) == placement.front_count:
            eligible[stencils.targets[self._overhangs[to].rows]] = False
            self._counterparts[to] = counterpart_rows(placement, stencils, rows, eligible)

    def _motion(self, to: str) -> csr_array:
        back = OTHER[to]
        loading = Loading(
            self.placements[to],
            self.rows[to],
            self.placements[back],
            self.rows[back],
            self.covered[back],
        )
        return motion_weights(self.rows[to], loading)

    def _two_sided(self, side: str) -> Flags:
        on_fluid, on_solid = self.placements["solid"], self.placements["fluid"]
        is_shell = np.zeros(len(on_fluid.target.points), bool)
        is_shell[on_fluid.target.node_of[on_fluid.nodes[on_fluid.front_count :]]] = True
        if side == "solid":
            return is_shell[on_fluid.target.node_of[on_fluid.nodes]]
        return on_solid.interpolate(is_shell) > 0.5

    def _by_node(self, side: str, values: Indices) -> Indices:
        placement = self.placements[side]
        count = placement.front_count
        result = np.empty_like(values[:count])
        result[placement.nodes[:count]] = values[:count]
        return result
