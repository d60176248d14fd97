"""How a mesh is scaled, placed, stored or cut up leaves the accuracy as it is."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.geometry import (
    Sample,
    displacement,
    imbalance,
    joined,
    plate,
    relative_error,
    section,
)
from tests.mapping.pairs import built, noise, pair, turn
from unfold_precice import Interface, set_threads

CHANGES = {
    "tiny": lambda sample: sample.moved(scale=1e-6),
    "huge": lambda sample: sample.moved(scale=1e6),
    "turned": lambda sample: sample.moved(turn=turn(50, sample.points.shape[1])),
    "far-away": lambda sample: sample.moved(1e6),
    "reordered": lambda sample: sample.shuffled(7),
    "float32": lambda sample: replace(sample, points=sample.points.astype(np.float32)),
    "triangle-soup": lambda sample: soup(sample),
}


def soup(sample):
    """Every cell has nodes of its own, as in an STL file."""
    nodes = sample.simplices.ravel()
    cells = np.arange(len(nodes)).reshape(sample.simplices.shape)
    return Sample(sample.points[nodes], (cells,), sample.pressure[nodes], sample.face[nodes])


def errors(interface, fluid, solid):
    body = fluid.points.astype(float)
    moved = interface.to_fluid(displacement(solid.points.astype(float), body))
    return np.array(
        [
            relative_error(interface.to_solid(fluid.pressure), solid.pressure),
            relative_error(moved, displacement(body, body)),
        ]
    )


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("name", ["blade", "nozzle", "section"])
def test_accuracy_is_unchanged(name, change, cells, connect):
    *samples, interface = built(name, cells)
    changed = [CHANGES[change](sample) for sample in samples]
    allowed = [1.3, 3 if change == "turned" else 1.3]  # the motion does not turn with the body
    assert (
        errors(connect(*changed), *changed) <= allowed * errors(interface, *samples) + 2e-7
    ).all()


@pytest.mark.parametrize(("scale", "shift"), [(1e-3, 0), (1e3, 0), (1, 1e6)])
def test_an_airfoil_gets_the_same_values_at_any_size_and_place(scale, shift, cells, connect):
    fluid, solid, interface = built("section", cells)
    moved = connect(fluid.moved(shift, scale), solid.moved(shift, scale))
    expected = interface.to_solid(fluid.pressure)
    assert moved.to_solid(fluid.pressure) == pytest.approx(expected, abs=1e-4)


def test_the_thread_count_changes_no_bit(connect):
    fluid, solid = pair("several-bodies")
    results = []
    for count in (1, 3):
        set_threads(count)
        try:
            interface = connect(fluid, solid)
            loads = interface.to_solid(noise(len(fluid), 3), "conservative")
            results.append([interface.to_solid(fluid.pressure), interface.to_fluid(loads), loads])
        finally:
            set_threads(None)
    assert all(map(np.array_equal, *results))


@pytest.mark.parametrize("offset", [0, 1e-12])
def test_a_repeated_row_changes_no_value_and_its_forces_add_up(offset, connect):
    grid, solid = plate((5, 5)), plate((4, 6))
    row = np.arange(10, 15)
    repeated = joined(grid, grid.taken(row).moved(offset))
    plain, doubled = connect(grid, solid), connect(repeated, solid)
    assert doubled.to_solid(repeated.pressure) == pytest.approx(
        plain.to_solid(grid.pressure), abs=1e-6
    )
    forces = noise(30, 3)
    summed = forces[:25].copy()
    summed[row] += forces[25:]
    expected = plain.to_solid(summed, "conservative")
    assert doubled.to_solid(forces, "conservative") == pytest.approx(expected, abs=1e-6)


def test_repeated_solid_nodes_share_their_load(connect):
    fluid, solid = plate((9, 9)), soup(plate((5, 6)))
    forces = noise(len(fluid), 3)
    loads = connect(fluid, solid).to_solid(forces, "conservative")
    assert max(imbalance(fluid.points, forces, solid.points, loads)) < 1e-10


def partitioned(sample, parts):
    """Shuffled parts along the last axis, each with its own copy of the seams."""
    pieces = []
    (cells,) = sample.cells
    for part in np.array_split(np.argsort(sample.points[cells, -1].mean(axis=1)), parts):
        piece = replace(sample, cells=(cells[part],))
        pieces.append(piece.taken(np.unique(cells[part])).shuffled())
    return joined(*pieces)


@pytest.mark.parametrize("name", ["blade", "unstructured-blade"])
def test_partition_cuts_leave_no_trace(name, cells, connect):
    fluid, solid, whole = built(name, cells)
    parts = partitioned(fluid, 4)
    assert len(parts) > len(fluid)
    expected = whole.to_solid(fluid.pressure)
    difference = relative_error(connect(parts, solid).to_solid(parts.pressure), expected)
    assert difference < 0.1 * relative_error(expected, solid.pressure)


def test_nodes_shared_by_patches_move_once(connect):
    fluid, solid = partitioned(section(120), 3), partitioned(section(50), 3)
    pitch = turn(12, 2).T - np.eye(2)
    moved = connect(fluid, solid).to_fluid(solid.points @ pitch)
    assert moved == pytest.approx(fluid.points @ pitch, abs=1e-8)


def test_points_that_no_cell_uses_lend_no_values():
    fluid, solid, plain = built("blade", True)
    strays = replace(fluid.taken(np.arange(50)).bare().moved(2e-3), pressure=np.full(50, 1e6))
    padded = joined(fluid, strays)
    mapped = Interface(padded.mesh(), solid.mesh()).to_solid(padded.pressure)
    assert mapped == pytest.approx(plain.to_solid(fluid.pressure), abs=1e-3)
