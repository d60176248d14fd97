import numpy as np
import pytest

from benchmarks.geometry import (
    away_from_edges,
    bifurcation,
    blade,
    nozzle,
    plate,
    section,
    sphere,
    strip,
    tube,
)


@pytest.mark.parametrize(
    "sample",
    [
        blade(600),
        blade(600, "unstructured", cap=True, blunt=0.2),
        nozzle(300, turn=1),
        tube(200, "triangles"),
        sphere(99),
        bifurcation(0.15),
        strip(30),
    ],
)
def test_cells_agree_in_orientation_and_face_outwards(sample):
    cells = sample.simplices
    assert len(np.unique(sample.sides, axis=0)) == len(sample.sides)
    assert (
        np.vdot(sample.area_vectors, sample.points[cells].mean(axis=1) - sample.points.mean(axis=0))
        > 0
    )


def test_node_counts_are_as_asked():
    assert [len(blade()), len(nozzle()), len(section(50)), len(plate((3, 4), "centres"))] == [
        14652,
        6016,
        50,
        6,
    ]


def test_the_fields_travel_with_shuffled_nodes():
    sample = blade(600)
    shuffled = sample.shuffled()
    assert shuffled.areas @ shuffled.pressure == pytest.approx(sample.areas @ sample.pressure)
    assert sample.pressure[sample.face == 1].mean() < sample.pressure[sample.face == -1].mean()


def test_most_nodes_count_as_away_from_edges():
    target = blade(1200)
    away = away_from_edges(blade(3000), target)
    assert away.mean() > 0.6
    assert target.face[away].all()
