"""A mid-surface with fluid on both of its faces."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.geometry import displacement, imbalance, joined, plate, relative_error
from tests.mapping.pairs import SHELLS, built, noise, turn
from unfold_precice import InputError, Interface, Mesh


def coincident_sheets(front=1.0, back=-1.0):
    sheet = plate((15, 15))
    return joined(
        replace(sheet, pressure=np.full(len(sheet), front), face=np.ones(len(sheet))),
        replace(sheet.flipped(), pressure=np.full(len(sheet), back), face=-np.ones(len(sheet))),
    )


def with_shared_rim(sheets):
    half = len(sheets) // 2
    rim = np.isin(sheets.points[:, :2], (0, 1)).any(axis=1)
    number = np.where(rim, np.arange(len(sheets)) % half, np.arange(len(sheets)))
    shared = replace(sheets, cells=(number[sheets.cells[0]],), pressure=sheets.pressure * ~rim)
    return shared.taken(np.unique(number))


@pytest.fixture(params=["oriented-cells", "side-labels"])
def baffle(request):
    fluid, shell = coincident_sheets(3, 1), plate((9, 11))
    mesh = (
        fluid.mesh() if request.param == "oriented-cells" else Mesh(fluid.points, sides=fluid.face)
    )
    return fluid, shell, Interface(mesh, shell.mesh())


@pytest.mark.parametrize(
    ("face", "expected"), [(None, 2), ("net", 2), ("front", 3), ("back", 1), ("sum", 4)]
)
def test_coincident_sheets_give_the_net_pressure_or_each_face(baffle, face, expected):
    fluid, _, interface = baffle
    assert interface.to_solid(fluid.pressure, face=face) == pytest.approx(expected)


def test_coincident_sheets_add_their_forces_and_follow_the_shell(baffle):
    fluid, shell, interface = baffle
    forces = -fluid.pressure[:, None] * fluid.lumped(fluid.area_vectors)
    assert interface.to_solid(forces, "conservative").sum(axis=0) == pytest.approx([0, 0, -2])
    moved = interface.to_fluid(displacement(shell.points, shell.points))
    assert relative_error(moved, displacement(fluid.points, shell.points)) < 1e-3


def test_sheets_that_share_their_rim_stay_apart():
    fluid, shell = with_shared_rim(coincident_sheets()), plate((9, 11))
    interface = Interface(fluid.mesh(), shell.mesh())
    inner = (np.abs(shell.points[:, :2] - 0.5) < 0.25).all(axis=1)
    assert interface.to_solid(fluid.pressure)[inner] == pytest.approx(2, rel=0.05)
    assert interface.to_fluid(shell.points) == pytest.approx(fluid.points, abs=1e-10)


def test_flipping_the_shell_swaps_front_and_back():
    fluid = coincident_sheets(3, 1)
    interface = Interface(fluid.mesh(), plate((9, 11)).flipped().mesh())
    assert interface.to_solid(fluid.pressure) == pytest.approx(-2)


def test_coincident_points_with_different_pressures_are_refused():
    fluid, shell = coincident_sheets(), plate((9, 11))
    interface = Interface(fluid.points, shell.mesh())
    with pytest.raises(InputError, match="(?s)cells.*sides|sides.*cells|cells.*labels"):
        interface.to_solid(fluid.pressure)
    loads = interface.to_solid(np.ones((len(fluid), 3)), "conservative")
    assert loads.sum(axis=0) == pytest.approx(len(fluid))


@pytest.mark.parametrize("name", SHELLS)
def test_a_shell_between_offset_sheets_is_recognised(name, cells):
    *_, interface = built(name, cells)
    assert interface.quality("solid").two_sided.mean() > 0.8


@pytest.mark.parametrize(
    "name", ["blade", "thin-blade", "thinner-solid", "gapped-tubes", "wingbox"]
)
def test_other_solids_are_not_taken_for_shells(name, cells):
    *_, interface = built(name, cells)
    assert not interface.quality("solid").two_sided.any()


@pytest.mark.parametrize("name", ["flat-shell", "spherical-shell"])
def test_offset_sheets_give_the_net_pressure(name, cells):
    fluid, _, interface = built(name, cells)
    front = (
        fluid.points[:, 2] > 0 if name == "flat-shell" else np.linalg.norm(fluid.points, axis=1) > 1
    )
    net = interface.to_solid(np.where(front, 5.0, 2.0))
    assert net == pytest.approx(3 if cells else 3 * np.sign(net[0]))  # bare points have no front


def test_a_blade_gives_its_camber_surface_the_net_pressure(cells):
    fluid, shell, interface = built("cambered-shell", cells)
    net = interface.to_solid(fluid.pressure)
    net *= 1 if cells else np.sign(net @ shell.pressure)
    assert relative_error(net, shell.pressure) < 0.03


def test_inner_and_outer_loads_add_up_on_a_closed_shell(cells):
    fluid, shell, interface = built("spherical-shell", cells)
    outward = fluid.points / np.linalg.norm(fluid.points, axis=1, keepdims=True)
    loads = interface.to_solid(fluid.areas[:, None] * outward, "conservative")
    assert (loads * shell.points).sum(axis=1) == pytest.approx(2 * shell.areas, rel=0.2)


@pytest.mark.parametrize("name", ["flat-shell", "cambered-shell"])
def test_the_non_linear_step_keeps_the_thickness_under_a_large_rotation(name, cells):
    fluid, shell, interface = built(name, cells)
    change = turn(60).T - np.eye(3)
    moved = interface.to_fluid(shell.points @ change + 1, large_rotations=True)
    assert np.abs(moved - fluid.points @ change - 1).max() < 1e-8 * fluid.size


def test_loads_of_the_non_linear_step_come_from_its_linearisation(cells):
    fluid, shell, interface = built("flat-shell", cells)
    motion = shell.points @ (turn(60).T - np.eye(3)) + displacement(shell.points, shell.points)
    forces, step = noise(len(fluid), 3), 1e-6 * noise(len(shell), 3, seed=1)
    loads = interface.to_solid(forces, "conservative", about=motion)
    ahead, here, behind = (
        interface.to_fluid(motion + k * step, large_rotations=True) for k in (1, 0, -1)
    )
    assert np.vdot(loads, step) == pytest.approx(np.vdot(forces, ahead - behind) / 2, rel=1e-5)
    assert max(imbalance(fluid.points + here, forces, shell.points + motion, loads)) < 1e-10
