"""Meshes as solvers really write them give the loads of their clean forms."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.geometry import blade, imbalance, joined, plate, sphere
from tests.mapping.pairs import noise, turn
from unfold_precice import Interface, Mesh

FLUID, SOLID = blade(900, "triangles"), blade(400, "triangles")


def loads_of(fluid, solid):
    return Interface(fluid.mesh(), solid.mesh()).pressure_to_forces(fluid.pressure)


def with_cells(*blocks):
    return lambda sample: replace(sample, cells=tuple(block(sample.cells[0]) for block in blocks))


AWKWARD = {
    "collapsed-quads": with_cells(lambda cells: cells[:, [0, 1, 2, 2]]),
    "feature-lines": with_cells(lambda cells: cells[:9, :2], lambda cells: cells),
    "repeated-cells": with_cells(lambda cells: cells, lambda cells: cells[:50]),
    "cells-without-area": with_cells(lambda cells: cells[:9, [0, 0, 1]], lambda cells: cells),
    "two-blocks": with_cells(lambda cells: cells[1::2], lambda cells: cells[::2]),
    "unused-points": lambda sample: joined(sample, sample.taken([5, 99]).bare().moved(0.01)),
}


@pytest.mark.parametrize("side", ["fluid", "solid"])
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_cells_change_nothing(name, side):
    expected, change = loads_of(FLUID, SOLID), AWKWARD[name]
    loads = loads_of(*((change(FLUID), SOLID) if side == "fluid" else (FLUID, change(SOLID))))
    assert loads[: len(SOLID)] == pytest.approx(expected, abs=0.03 * np.abs(expected).max())
    assert loads.sum(axis=0) == pytest.approx(expected.sum(axis=0), abs=1e-12)


@pytest.mark.parametrize(("scale", "shift", "degrees"), [(1e-6, 0, 0), (1e6, 0, 40), (1, 1e6, 0)])
def test_size_and_place_change_nothing(scale, shift, degrees):
    expected = loads_of(FLUID, SOLID) @ turn(degrees).T
    loads = loads_of(*(one.moved(shift, scale, turn(degrees)) for one in (FLUID, SOLID)))
    assert loads / scale**2 == pytest.approx(expected, abs=0.01 * np.abs(expected).max())


def test_cells_with_nodes_of_their_own_keep_the_balances():
    fluid, solid = (
        Mesh(one.points[one.simplices.ravel()], np.arange(one.simplices.size).reshape(-1, 3))
        for one in (FLUID, SOLID)
    )
    pressure = noise(len(FLUID.simplices))
    loads = Interface(fluid, solid).pressure_to_forces(pressure, on="faces")
    centres, forces = (
        FLUID.points[FLUID.simplices].mean(axis=1),
        -pressure[:, None] * FLUID.area_vectors,
    )
    assert max(imbalance(centres, forces, solid.points, loads)) < 1e-10


def quadratic_sphere(nodes):
    corners = sphere(nodes)
    cells = corners.simplices
    distinct, number = np.unique(np.sort(corners.sides), axis=0, return_inverse=True)
    middles = corners.points[distinct].sum(axis=1)
    middles /= np.linalg.norm(middles, axis=1, keepdims=True)
    return Mesh(
        np.vstack([corners.points, middles]), np.hstack([cells, nodes + number.reshape(-1, 3)])
    )


def test_curved_quadratic_faces_are_integrated_as_such():
    fluid, solid = quadratic_sphere(150), quadratic_sphere(60)
    interface = Interface(fluid, solid)
    buoyancy = interface.pressure_to_forces(-fluid.points[:, 2]).sum(axis=0)
    assert buoyancy == pytest.approx([0, 0, 4 * np.pi / 3], abs=4e-3)
    uniform = np.linalg.norm(interface.pressure_to_forces(np.ones(len(fluid.points))), axis=1)
    assert uniform[:60].sum() < 0.05 * uniform.sum()


@pytest.mark.parametrize("order", [1, -1])
def test_a_flap_standing_on_a_wall_is_wetted_outside(order):
    def flap(count):
        rise = np.linspace(0, 1, count)
        points = np.vstack([np.c_[0 * rise, rise], [[0.05, 1]], np.c_[0 * rise + 0.1, rise[::-1]]])
        nodes = np.arange(len(points))
        return Mesh(points, np.c_[nodes[:-1], nodes[1:]][:, ::order])

    upstream = np.arange(60) < 29
    loads = Interface(flap(30), flap(11)).pressure_to_forces(1.0 * upstream, on="faces")
    assert loads.sum(axis=0) == pytest.approx([1, 0])


def test_slivers_in_the_solid_leave_the_totals_exact():
    fluid, solid = plate((6, 6)), plate((30, 30), "triangles")
    solid = replace(solid, points=solid.points ** [4, 1, 1])
    loads = Interface(fluid.mesh(), solid.mesh()).pressure_to_forces(np.ones(25), on="faces")
    assert (
        max(imbalance(fluid.points, np.outer(fluid.areas, [0, 0, -1]), solid.points, loads)) < 1e-10
    )
