"""The paper's method through `Interface`."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist
from scipy.spatial.transform import Rotation

from benchmarks import geometry
from benchmarks.geometry import away_from_edges, blade, nozzle, plate, relative_error, tube
from benchmarks.study.cases import cylinder_case
from unfold_precice import InputError, Interface, Mesh, Transform
from unfold_precice.settings import FIT_UNFOLDINGS, INTERPOLATIONS
from unfold_precice.unfolding.joint import unfold

FIT = "quadratic-least-squares"
NOZZLE = nozzle((22, 32)), nozzle((17, 23), "unstructured")
TUBE = tube((24, 16), length=2), tube((17, 12), length=2)


def papers(fluid, solid, cells=True, **chosen):
    chosen = {"unfolding": "ltsa", "interpolation": FIT, **chosen}
    return Interface(fluid.mesh(cells), solid.mesh(cells), **chosen)


def smooth(*samples):
    return [replace(each, pressure=np.sin(3 * each.points[:, 0])) for each in samples]


def error(fluid, solid, cells=True, **chosen):
    interface = papers(fluid, solid, cells, **chosen)
    return max(
        relative_error(interface.to_solid(fluid.pressure), solid.pressure),
        relative_error(interface.to_fluid(solid.pressure), fluid.pressure),
    )


@pytest.mark.parametrize("cells", [True, False])
@pytest.mark.parametrize("interpolation", INTERPOLATIONS)
@pytest.mark.parametrize("unfolding", ["atlas", *FIT_UNFOLDINGS])
def test_any_unfolding_combines_with_any_interpolation(unfolding, interpolation, cells):
    assert error(*NOZZLE, cells, unfolding=unfolding, interpolation=interpolation) < 4e-3


@pytest.mark.parametrize("fit_nodes", [10, 14, 25])
def test_on_a_plane_it_is_the_fit_to_the_l_nearest_nodes(fit_nodes):
    fluid, solid = plate((18, 18), "unstructured"), plate((13, 13), "unstructured", seed=1)
    mapped = papers(fluid, solid, fit_nodes=fit_nodes).to_solid(fluid.pressure)
    inner = np.flatnonzero((np.abs(solid.points[:, :2] - 0.5) < 0.45).all(axis=1))
    near = KDTree(fluid.points).query(solid.points[inner], fit_nodes)[1]
    for node, nodes in zip(inner, near, strict=True):
        u, v, _ = (fluid.points[nodes] - solid.points[node]).T
        design = np.c_[u * u, v * v, u * v, u, v, np.ones_like(u)]
        expected = np.linalg.lstsq(design, fluid.pressure[nodes], rcond=None)[0][-1]
        assert mapped[node] == pytest.approx(expected, abs=1e-7)


def test_an_open_cylinder_is_one_chart_that_holds_both_meshes_unrolled():
    fluid, solid = (each.shuffled() for each in cylinder_case(0.6)[:2])
    (chart,) = papers(fluid, solid).embedding
    assert sorted(chart.fluid_nodes) == list(range(len(fluid)))
    assert sorted(chart.solid_nodes) == list(range(len(solid)))
    x, y, z = np.vstack([fluid.points[chart.fluid_nodes], solid.points[chart.solid_nodes]]).T
    flat = np.c_[np.arctan2(y + 1e-9, x) % (2 * np.pi), z]
    found = np.vstack([chart.fluid_coordinates, chart.solid_coordinates])
    np.testing.assert_allclose(pdist(found), pdist(flat), atol=0.03)
    assert chart.measure.distortion < 1.02


def test_converges_at_better_than_second_order():
    counts = np.array([12, 24, 48])
    errors = [error(nozzle((n, 2 * n)), nozzle((3 * n // 4, 3 * n // 2))) for n in counts]
    assert -np.polyfit(np.log(counts), np.log(errors), 1)[0] > 2.3


@pytest.mark.parametrize("plane", [None, (0, 0, 0, 0.3, 1, 0)])
@pytest.mark.parametrize("unfolding", FIT_UNFOLDINGS)
def test_a_tube_is_cut_in_two_and_the_cut_leaves_no_trace(unfolding, plane):
    fluid, solid = TUBE
    interface = papers(fluid, solid, unfolding=unfolding, cutting_plane=plane)
    assert len(interface.embedding) == 2
    assert not interface.quality("solid").fallback.max() > 2
    assert np.abs(interface.to_solid(fluid.pressure) - solid.pressure).max() < 0.02


def test_the_pieces_lie_on_either_side_of_the_plane_in_the_fluids_frame():
    fluid, solid = TUBE
    interface = papers(
        fluid.moved([5, 0, 0]),
        solid.moved(scale=1000),
        cutting_plane=(5, 0, 0, 1, 0, 0),
        transform=Transform(1e-3, shift=[5, 0, 0]),
    )
    centres = sorted(fluid.points[chart.fluid_nodes, 0].mean() for chart in interface.embedding)
    assert centres[0] < -0.15 and centres[1] > 0.15


@pytest.mark.parametrize("cells", [True, False])
@pytest.mark.parametrize("unfolding", ["ltsa", "lle", "landmark-isomap"])
def test_no_value_comes_from_the_other_face_of_a_thin_blade(unfolding, cells):
    fluid, solid = (blade(count, thickness=0.02).shuffled() for count in (4000, 1800))
    mapped = papers(fluid, solid, cells, unfolding=unfolding).to_solid(fluid.face)
    off_the_rims = np.abs(solid.points[:, 2] - 1) < 0.9  # where bare points show no face
    assert np.abs(mapped - solid.face)[away_from_edges(fluid, solid) & off_the_rims].max() < 0.5


@pytest.mark.parametrize(
    ("make", "tolerance"),
    [
        (lambda: (geometry.sphere(900), geometry.sphere(500)), 0.01),
        (lambda: (tube((14, 90), length=20), tube((11, 60), length=20)), 0.01),
        (lambda: (blade(2500, cap=True, blunt=0.1), blade(1500, cap=True, blunt=0.1)), 0.05),
        (lambda: smooth(geometry.section(400), geometry.section(270)), 0.001),
        (lambda: smooth(geometry.strip(400), geometry.strip(270)), 0.001),
        (lambda: (plate((200, 4)), plate((130, 5))), 0.02),
        (lambda: (NOZZLE[0], NOZZLE[0]), 0.002),
        (lambda: (plate((3, 3)), plate((2, 2))), 0.5),
        (lambda: [geometry.joined(each, each.moved([3, 0, 0])) for each in TUBE], 0.005),
    ],
    ids=[
        "sphere",
        "long-tube",
        "cap",
        "section",
        "strip",
        "stretched",
        "matching",
        "handful",
        "two-bodies",
    ],
)
def test_other_shapes_are_cut_automatically(make, tolerance):
    assert error(*make()) < tolerance


def test_a_section_is_cut_by_a_line():
    pair = smooth(geometry.section(400), geometry.section(270))
    assert error(*pair, cutting_plane=(0.4, 0, 1, 0)) < 0.005


def test_a_shell_wetted_on_both_faces_gets_the_net_pressure():
    sheet, shell = plate((14, 14)), plate((9, 9))
    fluid = geometry.joined(sheet.moved([0, 0, 0.01]), sheet.flipped().moved([0, 0, -0.01]))
    pressure = np.repeat([3.0, 1.0], len(sheet))
    expected = Interface(fluid.mesh(), shell.mesh()).to_solid(pressure)
    np.testing.assert_allclose(papers(fluid, shell).to_solid(pressure), expected)
    np.testing.assert_allclose(np.abs(expected), 2)


def test_repeated_nodes_change_nothing():
    fluid, solid = NOZZLE
    doubled = Mesh(np.vstack([solid.points, solid.points[:40]]))
    mapped = Interface(fluid.points, doubled, unfolding="ltsa", interpolation=FIT).to_solid
    expected = papers(fluid, solid, False).to_solid(fluid.pressure)
    np.testing.assert_allclose(mapped(fluid.pressure), np.r_[expected, expected[:40]], atol=1e-6)


@settings(max_examples=6, deadline=None, derandomize=True)
@given(seed=st.integers(0, 999), power=st.integers(-6, 6), cells=st.booleans())
def test_scale_attitude_and_order_leave_the_accuracy_alone(seed, power, cells):
    turn, scale = Rotation.random(random_state=seed).as_matrix(), 10.0**power
    moved = (each.moved(1000 * scale, scale, turn).shuffled(seed) for each in NOZZLE)
    assert error(*moved, cells) < 1.5 * error(*NOZZLE, cells)


def test_forces_and_rigid_motion_go_through_the_same_operators():
    fluid, solid = TUBE
    interface = papers(fluid, solid)
    force = np.random.default_rng(0).normal(size=fluid.points.shape)
    load = interface.to_solid(force, "conservative")
    np.testing.assert_allclose(load.sum(axis=0), force.sum(axis=0), atol=1e-9)
    moments = np.cross(solid.points, load).sum(axis=0), np.cross(fluid.points, force).sum(axis=0)
    np.testing.assert_allclose(*moments, atol=1e-9)


def test_a_piece_too_large_for_one_solve_is_cut(monkeypatch):
    monkeypatch.setattr(unfold, "_MOST_NODES", 900)
    assert len(papers(*NOZZLE).embedding) > 1
    assert error(*NOZZLE) < 4e-3


@pytest.mark.parametrize("setting", [{"neighbours": 20}, {"landmark_share": 0.3}])
def test_the_parameters_take_effect(setting):
    charts = [papers(*NOZZLE, unfolding="landmark-isomap", **s).embedding[0] for s in ({}, setting)]
    first, second = (pdist(chart.solid_coordinates) for chart in charts)
    assert 1e-4 < np.abs(first - second).max() < 0.3


@pytest.mark.parametrize("unfolding", ["mds", "spe", "kernel-pca", "diffusion-maps"])
def test_a_folded_embedding_is_refused_with_a_better_choice(unfolding):
    with pytest.raises(InputError, match=f"'{unfolding}' folds the surface.*Choose 'ltsa'"):
        papers(*cylinder_case(0.6)[:2], unfolding=unfolding)


def test_an_unfit_algorithm_is_accepted_where_it_does_not_fold():
    assert error(plate((20, 20)), plate((15, 15)), unfolding="mds") < 2e-3


@pytest.mark.parametrize(
    ("plane", "message"),
    [
        ((9, 0, 0, 1, 0, 0), "misses the surface"),
        ((0, 0, 1, 0), "six numbers"),
    ],
)
def test_a_useless_plane_is_refused(plane, message):
    with pytest.raises(InputError, match=message):
        papers(*TUBE, cutting_plane=plane)


def test_a_piece_that_the_plane_leaves_closed_is_cut_again():
    assert len(papers(*TUBE, cutting_plane=(0, 0, 1, 0, 0, 1)).embedding) == 4
    assert error(*TUBE, cutting_plane=(0, 0, 1, 0, 0, 1)) < 0.005


def test_a_curve_on_a_surface_is_refused():
    line = Mesh(np.linspace([0, 0.5, 0], [1, 0.5, 0], 9), np.c_[:8, 1:9])
    with pytest.raises(InputError, match="two surfaces or two curves"):
        Interface(plate().mesh(), line, unfolding="ltsa", uncovered="nearest")


def test_the_atlas_refuses_a_fit_to_more_nodes_than_a_chart_has():
    with pytest.raises(InputError, match="too few for a fit to 40"):
        papers(*NOZZLE, unfolding="atlas", fit_nodes=40)


def test_a_patch_serves_the_nodes_that_it_covers():
    solid = plate((25, 25))
    fluid = plate((40, 40), "unstructured")
    fluid = fluid.taken(fluid.points[:, 0] < 0.4)
    mapped = papers(fluid, solid, uncovered="zero").to_solid(fluid.pressure)
    inside = solid.points[:, 0] < 0.35
    np.testing.assert_allclose(mapped[inside], solid.pressure[inside], atol=1e-3)
    assert not mapped[solid.points[:, 0] > 0.6].any()


def test_face_centres_map_to_a_strip():
    fluid, solid = smooth(geometry.strip(400, "centres"), geometry.strip(270))
    assert relative_error(papers(fluid, solid).to_solid(fluid.pressure), solid.pressure) < 1e-3


def test_a_saved_mapping_keeps_its_settings_charts_and_values(tmp_path):
    interface = papers(*TUBE, cutting_plane=(0, 0, 0, 1, 0, 0), fit_nodes=18)
    interface.save(tmp_path / "mapping")
    loaded, pressure = Interface.load(tmp_path / "mapping"), TUBE[0].pressure
    assert loaded.settings == interface.settings and len(loaded.embedding) == 2
    np.testing.assert_array_equal(loaded.to_solid(pressure), interface.to_solid(pressure))


@pytest.mark.parametrize(
    "unfolding", ["isomap", "landmark-isomap", "sammon", "kernel-pca", "diffusion-maps", "t-sne"]
)
def test_dense_and_slow_algorithms_refuse_a_large_piece(unfolding):
    with pytest.raises(InputError, match=r"(GB of memory|too slow) for a piece of 30,000 .*'ltsa'"):
        papers(plate((200, 100)), plate((100, 100)), unfolding=unfolding, landmark_share=0.9)


def test_a_body_too_coarse_to_cut_is_refused():
    with pytest.raises(InputError, match="too coarse.*'atlas'"):
        papers(geometry.sphere(12), geometry.sphere(12))
