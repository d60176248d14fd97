"""Surfaces that bare points must give, judged by their area and by what arrives on them."""

import numpy as np
import pytest

from benchmarks.geometry import blade, nozzle, plate, relative_error, tube
from tests.mapping.pairs import noise, turn
from unfold_precice import InputError, Interface, Mesh


def box(counts, sides, hollow=True):
    grid = np.indices(counts).reshape(3, -1).T
    on_skin = ((grid == 0) | (grid == np.array(counts) - 1)).any(axis=1)
    return (grid[on_skin] if hollow else grid) / (np.array(counts) - 1) * sides


@pytest.mark.parametrize(
    "sample",
    [
        blade((1200, 7)),
        blade((60, 50), "unstructured", thickness=0.02),
        blade((20, 400)),
        nozzle(280).moved(turn=turn(50)),
        plate((41, 21)).moved(scale=[1, 250, 1], turn=turn(0)),
        tube((300, 5)),
    ],
    ids=["few-sections", "thin", "few-columns", "coarse-nozzle", "stretched-plate", "rings"],
)
def test_open_ends_get_no_lid_and_walls_no_hole(sample):
    interface = Interface(sample.points, sample.points)
    assert interface.areas("fluid").sum() == pytest.approx(sample.areas.sum(), rel=0.025)


@pytest.mark.parametrize("seed", range(6))
def test_a_single_wall_is_never_taken_for_a_shell(seed):
    fluid = nozzle(280, "unstructured", seed=seed).moved(turn=turn(30 * seed))
    solid = nozzle(200).moved(turn=turn(30 * seed))
    mapped = Interface(fluid.points, solid.points).to_solid(fluid.pressure)
    assert relative_error(mapped, solid.pressure) < 0.01


@pytest.mark.parametrize(
    ("fluid", "solid"),
    [
        (box((12, 12, 12), 1), box((7, 7, 7), 1)),
        (box((30, 20, 4), [1, 0.6, 0.02]), box((15, 11, 2), [1, 0.6, 0.02])),
        (box((15, 15, 15), 1), box((8, 8, 8), 1, hollow=False)),
        (blade(4000).points + 2e-4 * noise(len(blade(4000)), 3), blade(2000).points),
    ],
    ids=["cube", "slab", "volume", "rough"],
)
def test_a_finite_rotation_arrives(fluid, solid):
    change = turn(60).T - np.eye(3)
    moved = Interface(fluid, solid).to_fluid(solid @ change)
    assert moved == pytest.approx(fluid @ change, abs=1e-8)


def test_the_inside_of_a_volume_is_counted_as_uncovered():
    solid = box((8, 8, 8), 1, hollow=False)
    covered = Interface(box((15, 15, 15), 1), solid).quality("solid").covered
    assert np.array_equal(covered, np.isin(solid, (0, 1)).any(axis=1))


def test_volume_cells_are_refused():
    corners = box((2, 2, 2), 1)
    with pytest.raises(InputError, match="solid mesh.*fill a volume"):
        Interface(corners, Mesh(corners, [[0, 1, 2, 4], [7, 6, 5, 3]]))


def test_collapsed_cells_are_refused():
    with pytest.raises(InputError, match="collapsed"):
        Interface(Mesh(np.eye(3), [[0, 1, 1], [0, 0, 2]]), np.eye(3))


def test_a_fill_value_is_refused():
    with pytest.raises(InputError, match="Node 3.*fill value"):
        Mesh(np.vstack([np.eye(3), [1e30, 0, 0]]))
