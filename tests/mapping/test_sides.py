"""No value crosses a thin body, or the gap to another body."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from benchmarks.geometry import (
    Sample,
    away_from_edges,
    blade,
    joined,
    mid_surface,
    plate,
    section,
    strip,
    tube,
)
from tests.mapping.pairs import noise, pair, swept
from unfold_precice import Interface


def cascade(sample, count=2):
    pitch = np.array([0, 0.1, 0])[: sample.points.shape[1]]
    return joined(*(sample.moved(place * pitch) for place in range(count)))


def rotor(sample, count):
    """Blades round the x axis, from a radius of 1."""
    turns = Rotation.from_rotvec(np.outer(np.arange(count), [2 * np.pi / count, 0, 0]))
    return joined(*(sample.moved([0, 0, 1]).moved(turn=turn) for turn in turns.as_matrix()))


def with_gaps(count, seed):
    """A thin, cambered section that has lost three nodes in ten."""
    whole = section(count, thickness=0.03, camber=0.15)
    kept = whole.bare().taken(np.flatnonzero(np.random.default_rng(seed).random(count) < 0.7))
    ring = np.arange(len(kept))
    return replace(kept, cells=(np.column_stack([ring, np.roll(ring, -1)]),))


def evenly_spaced(counts, layout):
    """Its nodes are several times further apart than its faces."""
    return blade(counts, layout, thickness=0.01, clustering=0)


THIN = {
    "thin-blade": lambda: pair("thin-blade"),
    "lost-orientation": lambda: pair("lost-orientation"),
    "tip-cap": lambda: pair("tip-cap"),
    "blunt-edge": lambda: pair("blunt-edge"),
    "face-centres": lambda: pair("face-centres"),
    "thinner-solid": lambda: pair("thinner-solid"),
    "thinner-than-its-spacing": lambda: (
        evenly_spaced((60, 40), "unstructured"),
        evenly_spaced((44, 31), "quads"),
    ),
    "two-blades": lambda: tuple(map(cascade, pair("blade"))),
    "two-unstructured-blades": lambda: (
        cascade(blade((74, 41), "unstructured", thickness=0.04, seed=1)),
        cascade(blade((40, 30), "unstructured", thickness=0.04)),
    ),
    "two-blunt-blades": lambda: tuple(
        cascade(blade(counts, "unstructured", thickness=0.04, blunt=0.1, seed=seed))
        for counts, seed in (((74, 41), 18), ((40, 30), 38))
    ),
    "four-swept-blades": lambda: tuple(
        cascade(swept(blade(counts, thickness=0.03, camber=0.08)), count=4)
        for counts in ((70, 43), (44, 27))
    ),
    "closer-than-their-rows": lambda: tuple(
        cascade(swept(blade(counts, thickness=0.04, span=2.9, twist=17, clustering=0.6)), count=3)
        for counts in ((70, 37), (44, 25))
    ),
    "rotor": lambda: tuple(
        rotor(blade(counts, "unstructured", thickness=0.04), 12) for counts in ((74, 41), (40, 30))
    ),
    "leaning-tip": lambda: tuple(
        swept(blade(counts, thickness=0.02, camber=0.08)) for counts in ((100, 60), (70, 45))
    ),
    "crowded-rows": lambda: (blade((20, 1000)), blade((16, 700))),
    "sections-with-gaps": lambda: (with_gaps(150, 1), with_gaps(110, 2)),
    "two-sections": lambda: (cascade(section(120)), cascade(section(50))),
    "thin-section": lambda: (section(81, thickness=0.01), section(50, thickness=0.01)),
    "thin-strip": lambda: (strip(120, "centres", thickness=0.02), strip(50, thickness=0.02)),
}


@pytest.mark.parametrize("name", THIN)
def test_each_face_keeps_its_own_value(name, cells, connect):
    fluid, solid = (sample.shuffled() for sample in THIN[name]())
    interface = connect(fluid, solid)
    misses = np.concatenate(
        [
            np.abs(carry(source.face) - target.face)[away_from_edges(source, target)]
            for carry, source, target in (
                (interface.to_solid, fluid, solid),
                (interface.to_fluid, solid, fluid),
            )
        ]
    )
    assert (misses > 0.5).mean() < (1 / 4000 if cells else 1 / 1000)


NEIGHBOURS = {
    "blades": (lambda: pair("blade"), [0, 0.1, 0]),
    "swept-blades": (
        lambda: tuple(swept(blade(counts, thickness=0.03)) for counts in ((70, 43), (44, 27))),
        [0, 0.1, 0],
    ),
    "tubes": (lambda: (tube(1200), tube(500)), [1.1, 0, 0]),
    "sections": (lambda: pair("section"), [0, 0.1]),
}


@pytest.mark.parametrize("name", NEIGHBOURS)
def test_a_body_stands_still_while_its_neighbour_moves(name, connect):
    build, shift = NEIGHBOURS[name]
    fluid, solid = build()
    interface = connect(*(joined(sample, sample.moved(shift)) for sample in (fluid, solid)))
    motion = interface.to_fluid(np.vstack([0 * solid.points, 1 + 0 * solid.points]))
    assert motion[: len(fluid)] == pytest.approx(0, abs=1e-12)
    assert motion[len(fluid) :] == pytest.approx(1, abs=1e-10)


def flat_blade(counts):
    return plate(counts).moved(turn=Rotation.from_euler("x", 90, degrees=True).as_matrix())


ROTORS = {
    "few-blades": (6, lambda: (blade((50, 30)), blade((36, 21)))),
    "many-blades": (30, lambda: (blade((40, 30)), blade((30, 27)))),
    "shells": (10, lambda: (blade((50, 30), thickness=0.03), mid_surface())),
    "plates": (14, lambda: (flat_blade((24, 24)), flat_blade((17, 19)))),
}


@pytest.mark.parametrize("name", ROTORS)
def test_each_blade_of_a_rotor_moves_alone(name, connect):
    count, build = ROTORS[name]
    fluid, solid = build()
    interface = connect(rotor(fluid, count), rotor(solid, count))
    shifts = noise(count, 3)
    motion = interface.to_fluid(np.repeat(shifts, len(solid), axis=0))
    assert motion == pytest.approx(np.repeat(shifts, len(fluid), axis=0), abs=1e-10)


def blisk(one, hub_counts, count):
    """Blades on a hub that has no nodes under them, and a bending that alternates among them."""
    x, y, z = one.points.T
    blades = rotor(replace(one, points=np.column_stack([x, y, z - 1 + np.sqrt(1 - y**2)])), count)
    upright = Rotation.from_euler("y", 90, degrees=True).as_matrix()
    hub = tube(hub_counts, radius=1, length=1.6).moved([0, 0, -0.7]).moved(turn=upright)
    hub = hub.taken(np.flatnonzero(KDTree(blades.points).query(hub.points)[0] > 0.04))
    bending = np.append(np.outer((-1) ** np.arange(count), z**2 / 4), np.zeros(len(hub)))
    return joined(blades, hub), np.outer(bending, [1, 0, 0])


def test_blades_on_a_hub_bend_alone(connect):
    fluid, exact = blisk(blade((74, 41), cap=True), (130, 34), 5)
    solid, given = blisk(blade((40, 30), cap=True), (90, 24), 5)
    motion = connect(fluid, solid).to_fluid(given)
    assert np.abs(motion - exact).max() < 1e-3


SPAN_STATIONS = {
    "one-long-row": lambda t: t + 0.05 * (t > 0.51),
    "long-last-row": lambda t: t + 0.04 * (t > 0.99),
    "coarse-middle": lambda t: np.interp(t, [0, 0.46, 0.54, 1], [0, 0.3, 0.7, 1]),
    "growing-rows": lambda t: np.expm1(5 * t) / np.expm1(5),
}


@pytest.mark.parametrize("name", SPAN_STATIONS)
def test_long_cells_do_not_part_a_body(name):
    def wall(counts, stations):
        points = tube(counts, length=1, radius=0.15).points.copy()
        points[:, 2] = stations(points[:, 2])
        return points + np.outer(points[:, 2], [0, 0, 1]) * points[:, :1]  # rows in no one stack

    stations = SPAN_STATIONS[name]
    fluid, solid = wall((60, 40), stations), wall((31, 50), lambda t: t * stations(1.0))
    interface = Interface(fluid, solid)
    assert interface.quality("solid").gap.max() < 0.002
    assert interface.to_solid(fluid[:, 2]) == pytest.approx(solid[:, 2], abs=1e-3)


def test_a_long_last_row_keeps_its_area():
    even = blade((60, 40))
    longer = swept(
        replace(even, points=even.points + np.outer(even.points[:, 2] > 1.99, [0, 0, 0.16]))
    )
    areas = Interface(longer.points, longer.points).areas("fluid")
    assert areas.sum() == pytest.approx(longer.areas.sum(), rel=0.02)


def test_a_distant_cell_does_not_win_the_projection():
    near = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0.0]])
    far = 4 * near + [-1, -1, 3]
    two = Sample(
        np.vstack([near, far]), (np.arange(6).reshape(2, 3),), np.repeat([1.0, 9], 3), np.zeros(6)
    )
    beside = replace(plate((2, 2)).taken([0]), points=np.array([[-0.05, 0.3, 0.02]]))
    assert Interface(two.mesh(), beside.points).to_solid(two.pressure) == pytest.approx([1])
