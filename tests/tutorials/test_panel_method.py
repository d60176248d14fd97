import numpy as np
import pytest

from tutorials.models.blade import Blade
from tutorials.models.panel_method import panel_forces, pressure_coefficient
from tutorials.models.surface import corners


def half_ellipsoid(chordwise, spanwise, semi_axes):
    around = np.linspace(0, 2 * np.pi, 2 * chordwise + 1)[:, None]
    out = np.linspace(0, np.pi / 2, spanwise + 1)
    x, y, z = np.cos(around) * np.cos(out), np.sin(out), -np.sin(around) * np.cos(out)
    grid = np.stack(np.broadcast_arrays(x, y, z), axis=-1) * semi_axes
    grid[:, -1] = grid[0, -1]
    return grid


def pitched(grid, degrees):
    section = (grid[..., 0] + 1j * grid[..., 2]) * np.exp(-1j * np.radians(degrees))
    return np.stack([section.real, grid[..., 1], section.imag], axis=-1)


def test_pressure_on_a_sphere_converges_to_the_exact_one():
    errors = []
    for count in (8, 16):
        grid = half_ellipsoid(2 * count, count, (1, 1, 1))
        centres = corners(grid).mean(axis=2)
        cosine = centres[..., 0] / np.linalg.norm(centres, axis=-1)
        errors.append(np.abs(pressure_coefficient(grid) - (1 - 2.25 * (1 - cosine**2))).mean())
    assert errors[1] < min(0.005, errors[0] / 2)


def test_a_long_wing_has_the_lift_of_its_karman_trefftz_section():
    power, radius, incidence = 2 - 12 / 180, 1.05, 4
    circle = 1 - radius + radius * np.exp(-2j * np.pi * np.linspace(0, 1, 121))
    ratio = ((circle - 1) / (circle + 1)) ** power
    section = power * (1 + ratio) / (1 - ratio)
    x, y, z = section.real[:, None], np.linspace(0, 4000, 7), section.imag[:, None]
    grid = pitched(np.stack(np.broadcast_arrays(x, y, z), axis=-1), incidence)
    lift = panel_forces(grid, pressure_coefficient(grid))[:, 0, 2].sum() / y[1]
    assert lift == pytest.approx(8 * np.pi * radius * np.sin(np.radians(incidence)), rel=0.02)


def test_a_circular_wing_has_kinners_lift_slope():
    grid = Blade(chord=(1, 1), incidence=(0, 0), sweep=0, thickness=0.02, camber=0)
    grid = grid.surface(24, 24).grid
    grid[..., 0] -= 0.25
    grid[..., 1] = np.sin(np.linspace(0, 0.99 * np.pi / 2, 25))
    grid[..., ::2] *= 2 * np.sqrt(1 - grid[..., 1:2] ** 2)
    grid = pitched(grid, 2)
    lift = panel_forces(grid, pressure_coefficient(grid))[..., 2].sum() / (np.pi / 2)
    assert lift / np.radians(2) == pytest.approx(1.790, rel=0.04)
