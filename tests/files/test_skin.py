from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import ConvexHull, Delaunay

from tests.files.models import SIZE, VOLUMES, block, deck, enclosed, plate, read_text
from unfold_precice.files import MeshFile
from unfold_precice.files.model import Block, Model
from unfold_precice.files.skin import area_vectors

CUBE = np.array([[x, y, z] for z in (0, 1) for x, y in [(0, 0), (1, 0), (1, 1), (0, 1)]], float)


def surface(points, *blocks, sets=(), **more):
    model = Model(points, [Block(shape, np.array(nodes)) for shape, nodes in blocks], **more)
    return MeshFile(Path("mesh"), model, sets, points.shape[1])


@pytest.mark.parametrize("kind", VOLUMES)
@pytest.mark.parametrize("mirror", [1, -1])
def test_the_skin_is_closed_and_points_outwards(tmp_path, kind, mirror):
    points, cells = block(kind)
    file = read_text(tmp_path / "a.inp", deck(points * [1, mirror, 1], cells, kind))
    assert enclosed(file) == pytest.approx(SIZE.prod())
    outer = (np.isclose(points, 0) | np.isclose(points, SIZE)).any(axis=1)
    assert file.nodes.tolist() == np.flatnonzero(outer).tolist()
    for faces in file.faces:
        corners = file.mesh.points[faces.corners]
        middles = file.mesh.points[faces.nodes[:, corners.shape[1] :]]
        assert not middles.size or np.allclose(middles, (corners + np.roll(corners, -1, 1)) / 2)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(seed=st.integers(0, 10**6), dimension=st.sampled_from([2, 3]))
def test_the_skin_of_a_triangulation_is_the_convex_hull(seed, dimension):
    points = np.random.default_rng(seed).normal(size=(40, dimension))
    file = surface(points, ("tetra" if dimension == 3 else "triangle", Delaunay(points).simplices))
    hull = ConvexHull(points)
    assert set(file.nodes) == set(hull.vertices)
    assert enclosed(file) == pytest.approx(hull.volume)


def test_a_collapsed_brick_meets_a_wedge_and_a_pyramid():
    points = np.vstack([CUBE, [0.5, -1, 0.5]])
    file = surface(
        points,
        ("hexahedron", [[0, 1, 2, 2, 4, 5, 6, 6]]),
        ("wedge", [[0, 2, 3, 4, 6, 7]]),
        ("pyramid", [[0, 1, 5, 4, 8]]),
    )
    assert enclosed(file) == pytest.approx(4 / 3)
    assert len(file.centres.points) == 11


def test_a_patch_on_the_skin_is_one_face_with_the_patchs_data_and_the_skins_normal():
    blocks = ("hexahedron", [range(8)]), ("quad", [[7, 6, 5, 4]])
    more = {"cell_sets": {"top": np.array([1])}, "cell_data": {"p": np.array([1.0, 2.0])}}
    assert sorted(surface(CUBE, *blocks, **more).field("p").values) == [1, 1, 1, 1, 1, 2]
    top = surface(CUBE, *blocks, sets=["top"], **more)
    assert area_vectors(top.mesh.points, top.mesh.cells[0]).tolist() == [[0, 0, 1]]


def test_a_polygon_with_hanging_nodes_has_one_centre_and_no_flat_triangle():
    points = np.array([[0, 0, 0], [0.5, 0, 0], [1, 0, 0], [1, 0.5, 0], [1, 1, 0], [0, 1, 0]])
    file = surface(points, ("polygon", [range(6)]))
    areas = area_vectors(points, file.mesh.cells[0])[:, 2]
    assert areas.sum() == pytest.approx(1) and areas.min() > 0.1
    assert np.allclose(file.centres.points, [[0.5, 0.5, 0]])
    assert file.face_of_cell.tolist() == [0] * 4


def test_quadratic_lines_in_space_are_not_taken_for_triangles():
    file = surface(CUBE[:3], ("line", [[0, 2, 1]]))
    assert file.mesh.cells[0].tolist() == [[0, 1], [1, 2]]


def test_cells_that_are_repeated_for_each_group_count_once():
    blocks = ("hexahedron", [range(8)] * 2), ("quad", [[4, 5, 6, 7]]), ("quad", [[4, 5, 6, 7]])
    groups = {"first": np.array([2]), "second": np.array([3])}
    assert enclosed(surface(CUBE, *blocks)) == pytest.approx(1)
    for name in groups:
        assert surface(CUBE, *blocks, sets=[name], cell_sets=groups).nodes.tolist() == [4, 5, 6, 7]


def test_face_centres_are_joined_with_the_faces_own_orientation():
    points, quads = plate(5, 4)
    centres = surface(points, ("quad", quads)).centres
    areas = area_vectors(centres.points, centres.cells[0])[:, 2]
    assert areas.min() > 0 and areas.sum() == pytest.approx(1.5 * 2 / 3)
    curve = surface(points[:4, :2], ("line", [[2, 3], [0, 1], [1, 2]])).centres
    assert curve.cells[0].tolist() == [[1, 2], [2, 0]]


def test_centres_stay_bare_on_a_strip_and_where_orientation_is_lost():
    points, quads = plate(5, 4)
    for cells in (quads[::3], np.vstack([quads[:1, ::-1], quads[1:]])):
        assert not surface(points, ("quad", cells)).centres.cells
