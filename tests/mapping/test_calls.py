"""Shapes, matrices and refusals of the public calls."""

import numpy as np
import pytest

from benchmarks.geometry import plate
from tests.mapping.pairs import built, built_throughout, noise
from unfold_precice import InputError, Interface, Mesh, Transform

GRID = plate((5, 5)).points


@pytest.mark.parametrize("constraint", ["consistent", "conservative"])
@pytest.mark.parametrize("to", ["solid", "fluid"])
@pytest.mark.parametrize("name", ["thinner-solid", "section", "wingbox"])
def test_the_matrices_do_what_the_calls_do(name, to, constraint, cells):
    fluid, solid, interface = built_throughout(name, cells)
    carry, values = (
        getattr(interface, f"to_{to}"),
        noise(*(solid if to == "fluid" else fluid).points.shape),
    )
    by_component = carry(values, constraint, rigid=False)
    assert interface.matrix(to, constraint) @ values == pytest.approx(by_component, abs=1e-10)
    assert carry(values[:, 0], constraint) == pytest.approx(by_component[:, 0], abs=1e-10)
    rigid = carry(values, constraint, rigid=True)
    assert interface.matrix(to, constraint, rigid=True) @ values.ravel() == pytest.approx(
        rigid.ravel(), abs=1e-10
    )
    counts_as_rigid = (to, constraint) in [("fluid", "consistent"), ("solid", "conservative")]
    assert np.array_equal(carry(values, constraint), rigid if counts_as_rigid else by_component)


@pytest.mark.parametrize("rigid", [False, True])
def test_conservative_is_the_transpose_of_consistent_the_other_way(rigid, cells):
    *_, interface = built("thinner-solid", cells)
    for to, other in (("solid", "fluid"), ("fluid", "solid")):
        forward = interface.matrix(to, "conservative", rigid=rigid)
        assert abs(forward - interface.matrix(other, rigid=rigid).T).max() < 1e-13


@pytest.mark.parametrize("columns", [1, 2, 4, 9])
def test_any_number_of_components_maps_one_by_one(columns):
    fluid, _, interface = built("blade", False)
    values = noise(len(fluid), columns)
    expected = np.column_stack([interface.to_solid(column) for column in values.T])
    assert interface.to_solid(values) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    "stored",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        lambda a: a.astype(np.float32),
        lambda a: a.astype(int),
        lambda a: np.repeat(a, 2, axis=0)[::2],
    ],
    ids=["list", "fortran", "float32", "integers", "strided"],
)
def test_values_may_be_stored_in_any_way(stored):
    _, solid, interface = built("blade", False)
    values = np.round(9 * noise(len(solid), 3))
    assert np.array_equal(interface.to_fluid(stored(values)), interface.to_fluid(values))


def test_the_callers_arrays_are_neither_changed_nor_kept():
    fluid, solid, values = GRID.copy(), plate((4, 4)).points, noise(25)
    interface = Interface(fluid, solid)
    first = interface.to_solid(values)
    expected = first.copy()
    fluid += 1
    interface.to_solid(-values)
    assert np.array_equal(values, noise(25))
    assert np.array_equal(first, expected)
    assert np.array_equal(interface.to_solid(values), expected)


def test_the_embedding_holds_the_nodes_of_both_meshes_in_two_dimensions(cells):
    for name, width in (("sphere", 2), ("section", 1)):
        *_, interface = built(name, cells)
        chart = interface.embedding[len(interface.embedding) // 2]
        for nodes, coordinates in (
            (chart.fluid_nodes, chart.fluid_coordinates),
            (chart.solid_nodes, chart.solid_coordinates),
        ):
            assert len(nodes) > 0
            assert coordinates.shape == (len(nodes), width)
        assert interface.builds == 1


def spoiled(array, value):
    copy = np.array(array, float)
    copy[7] = value
    return copy


@pytest.mark.parametrize(
    ("fluid", "message"),
    [
        (spoiled(GRID, np.nan), "node 7"),
        (spoiled(GRID, np.inf), "node 7"),
        (np.empty((0, 3)), "no nodes"),
        (GRID.ravel(), r"\(75,\)"),
        (GRID.T, r"\(3, 25\)"),
        (GRID[:, :2], "2D|dimension"),
        ([[0, 0, 0], [1, 1]], "rectangular"),
        (GRID * 1j, "real numbers"),
        ("fluid.vtu", "real numbers"),
        (None, "real numbers"),
    ],
)
def test_bad_points_are_refused(fluid, message):
    with pytest.raises(InputError, match=message):
        Interface(fluid, GRID)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"cells": [[0, 1, 25]]}, "0 to 24"),
        ({"cells": [[0, 1, -1]]}, "0 to 24"),
        ({"cells": [[0, 1, 2.5]]}, "whole numbers"),
        ({"cells": np.zeros((2, 5), int)}, r"\(2, 5\)"),
        ({"sides": [1, 2]}, "25"),
    ],
)
def test_bad_cells_and_sides_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Mesh(GRID, **arguments)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (lambda: {"unfolding": "flat"}, "atlas"),
        (lambda: {"uncovered": "ignore"}, "nearest"),
        (lambda: {"bounded": "yes"}, "True or False"),
        (lambda: {"transform": 1000}, "Transform"),
        (lambda: {"transform": Transform(scale=0)}, "positive"),
        (lambda: {"transform": Transform(rotation=2 * np.eye(3))}, "orthogonal"),
        (lambda: {"transform": Transform(rotation=[90, 0])}, "2 numbers"),
        (lambda: {"transform": Transform(shift=[1, 2])}, "3 numbers"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        Interface(GRID, GRID, **settings())


@pytest.mark.parametrize("constraint", ["consistent", "conservative", "scaled-consistent"])
@pytest.mark.parametrize(
    ("values", "message"),
    [
        (np.ones(24), "25"),
        (np.ones((3, 25)), "25"),
        (1.0, "25"),
        (np.ones((25, 3, 3)), r"\(25, 3, 3\)"),
        (spoiled(np.ones(25), np.nan), "node 7"),
        (spoiled(np.ones((25, 3)), -np.inf), "node 7"),
        (np.ma.masked_equal(np.arange(25.0), 3), "masked"),
    ],
)
def test_bad_values_are_refused(values, message, constraint):
    interface = Interface(GRID, GRID + [0.01, 0, 0])
    for carry in (interface.to_solid, interface.to_fluid):
        with pytest.raises(InputError, match=message):
            carry(values, constraint)


@pytest.mark.parametrize(
    "call",
    [
        lambda interface: interface.to_solid(np.ones(25), "nearest"),
        lambda interface: interface.to_solid(np.ones(25), face="top"),
        lambda interface: interface.to_fluid(np.ones(25), rigid=True),
        lambda interface: interface.to_fluid(np.ones(25), large_rotations=True),
        lambda interface: interface.to_solid(GRID, "conservative", about=np.ones((9, 3))),
        lambda interface: interface.matrix("gas"),
        lambda interface: interface.quality("gas"),
        lambda interface: interface.areas("gas"),
    ],
)
def test_bad_arguments_are_refused(call):
    with pytest.raises(InputError):
        call(Interface(GRID, GRID))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda i, v: i.to_solid(v, "scaled-consistent", rigid=True), "cannot be scaled"),
        (lambda i, v: i.to_solid(v, "conservative", face="front"), "always add up"),
        (lambda i, v: i.to_solid(v, about=v), "`about` is for force"),
        (lambda i, v: i.to_fluid(v[:, 0], large_rotations=True), "is for displacements"),
    ],
)
def test_options_that_do_not_fit_the_call_are_refused(call, message):
    points = noise(9, 3)
    with pytest.raises(InputError, match=message):
        call(Interface(points, points), points)
