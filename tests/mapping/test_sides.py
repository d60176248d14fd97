"""No value crosses a thin body, or the gap to another body."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.geometry import Sample, away_from_edges, blade, joined, plate, section, strip, tube
from tests.mapping.pairs import pair, swept
from unfold_precice import Interface


def cascade(sample, count=2):
    pitch = np.array([0, 0.1, 0])[: sample.points.shape[1]]
    return joined(*(sample.moved(place * pitch) for place in range(count)))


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


def test_a_distant_cell_does_not_win_the_projection():
    near = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0.0]])
    far = 4 * near + [-1, -1, 3]
    two = Sample(
        np.vstack([near, far]), (np.arange(6).reshape(2, 3),), np.repeat([1.0, 9], 3), np.zeros(6)
    )
    beside = replace(plate((2, 2)).taken([0]), points=np.array([[-0.05, 0.3, 0.02]]))
    assert Interface(two.mesh(), beside.points).to_solid(two.pressure) == pytest.approx([1])
