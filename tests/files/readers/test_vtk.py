import sys

import numpy as np
import pytest
import pyvista as pv
from pyvista import examples
from scipy.spatial import ConvexHull

from tests.files.models import enclosed, save_fluid, saved
from unfold_precice import InputError
from unfold_precice.files import read_mesh
from unfold_precice.optional import MissingDependency


def with_fields(grid):
    grid.point_data["x"] = grid.points[:, 0]
    grid.cell_data["y"] = grid.cell_centers().points[:, 1]
    return grid


@pytest.fixture
def without_vtk(monkeypatch):
    return lambda: monkeypatch.setitem(sys.modules, "pyvista", None)


@pytest.mark.parametrize("binary", [True, False])
@pytest.mark.parametrize("suffix", ["vtk", "vtp", "vtu", "VTU"])
def test_mixed_faces_keep_their_own_values(tmp_path, suffix, binary):
    points = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [2, 0, 0], [0, 3, 0], [3, 0, 0.0]]
    grid = with_fields(pv.PolyData(points, [3, 1, 4, 2, 4, 0, 1, 2, 3, 3, 3, 2, 5]))
    grid = grid.cast_to_unstructured_grid() if suffix.lower() == "vtu" else grid
    grid.save(tmp_path / f"a.{suffix.lower()}", binary=binary)
    file = read_mesh((tmp_path / f"a.{suffix.lower()}").rename(tmp_path / f"b.{suffix}"))
    assert file.mesh.points.tolist() == points
    assert np.allclose(file.field("x").values, file.mesh.points[:, 0])
    assert np.allclose(file.field("y").values, file.mesh_for(file.field("y")).points[:, 1])


@pytest.mark.parametrize(
    "name",
    [
        "Voxel",
        "Hexahedron",
        "Wedge",
        "Pyramid",
        "Polyhedron",
        "HexagonalPrism",
        "QuadraticTetrahedron",
        "QuadraticWedge",
        "QuadraticPyramid",
        "TriQuadraticHexahedron",
        "BiQuadraticQuadraticWedge",
    ],
)
def test_the_skin_of_each_volume_cell(tmp_path, name):
    grid = with_fields(getattr(examples.cells, name)())
    grid.save(tmp_path / "a.vtu")
    file = read_mesh(tmp_path / "a.vtu")
    assert enclosed(file) == pytest.approx(
        ConvexHull(grid.points[: 5 if "Pyramid" in name else None]).volume
    )
    assert np.allclose(file.field("x").values, file.mesh.points[:, 0])
    for faces in file.faces:
        if faces.nodes.shape[1] == 9:
            assert np.allclose(
                *(file.mesh.points[n].mean(1) for n in np.split(faces.nodes, [8], 1))
            )


def test_strips_and_blocks(tmp_path):
    sphere = pv.Sphere(theta_resolution=8, phi_resolution=8)
    blocks = pv.MultiBlock({"ball": sphere.strip(), "more": pv.MultiBlock({"wall": pv.Plane()})})
    blocks.save(tmp_path / "a.vtm")
    file = read_mesh(tmp_path / "a.vtm", ["ball"])
    assert enclosed(file) == pytest.approx(sphere.volume, rel=1e-6)
    assert len(file.files) == 3
    file.files[-1].unlink()
    with pytest.raises(InputError, match="No such file"):
        read_mesh(tmp_path / "a.vtm")


def test_a_curve_at_constant_z_is_2d(tmp_path):
    pv.MultipleLines([[0, 0, 1], [1, 0, 1], [2, 1, 1]]).save(tmp_path / "a.vtp")
    mesh = read_mesh(tmp_path / "a.vtp").mesh
    assert (mesh.dimension, mesh.cells[0].tolist()) == (2, [[0, 1], [1, 2]])


def test_a_plain_install_reads_vtu_alike(tmp_path, without_vtk):
    path = save_fluid(tmp_path / "a.vtu")
    full = read_mesh(path)
    without_vtk()
    plain = read_mesh(path)
    assert np.array_equal(plain.mesh.cells, full.mesh.cells)
    for name in full.field_names:
        assert np.array_equal(plain.field(name).values, full.field(name).values)


def test_a_plain_install_says_what_to_install(tmp_path, without_vtk):
    pv.Plane().save(tmp_path / "a.vtp")
    pv.Plane().triangulate().strip().cast_to_unstructured_grid().save(tmp_path / "strips.vtu")
    pv.Plane().cast_to_unstructured_grid().save(tmp_path / "a.vtu", binary=False)
    head, piece, tail = (
        (tmp_path / "a.vtu")
        .read_text()
        .replace("</Piece>", "</Piece>@")
        .replace("<Piece", "@<Piece")
        .split("@")
    )
    assert (
        len(read_mesh(saved(tmp_path / "two.vtu", head + 2 * piece + tail)).centres.points) == 200
    )
    without_vtk()
    for name in ("a.vtp", "strips.vtu", "two.vtu"):
        with pytest.raises((InputError, MissingDependency), match=r'install "\.\[formats\]"'):
            read_mesh(tmp_path / name)
