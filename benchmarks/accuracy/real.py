"""The cases made of real meshes, from a folder that docs/benchmarks.md describes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ..geometry import Sample
from .cases import Case, Cases
from .planform import Planform

_LEFT_OUT = 0.3


def load(path: Path, field: str | None = None) -> Sample:
    """Quadratic faces come as the linear triangles that subdivide them."""
    with np.load(path) as data:
        none = np.zeros(len(data["points"]))
        cells = tuple(data[kind] for kind in ("edges", "triangles", "quads") if kind in data)
        return Sample(data["points"], cells, data[f"field_{field}"] if field else none, none)


def field_cases(folder: Path) -> Cases:
    wing, tube = folder / "naca2312_wing", folder / "elastic_tube_3d"
    return {
        **_blade_pairs(folder),
        "rotor37": partial(_rotor_pair, folder / "rotor37"),
        "elastic_tube_3d": partial(_tube_pair, tube, "fluid"),
        "elastic_tube_3d-centres": partial(_tube_pair, tube, "fluid_centres"),
        "naca2312_wing-left-out": partial(_left_out, wing / "fluid_centres.npz", "p_kinematic"),
        "rae2822_2d-left-out": partial(_left_out, folder / "rae2822_2d/fluid.npz", "cp"),
    }


def face_cases(folder: Path) -> Cases:
    cases: Cases = {
        **_blade_pairs(folder),
        "kratos_blade": partial(_kratos_sides, folder / "kratos_blade"),
        "rotor37-centres": partial(_rotor_centres, folder / "rotor37"),
    }
    return {name: partial(_with_mean_chord, build) for name, build in cases.items()}


def _with_mean_chord(build: Callable[[], Case]) -> Case:
    case = build()
    span = np.ptp(case.solid.points, axis=0).max()
    return replace(case, chord=case.solid.areas.sum() / (2 * span))


def load_cases(folder: Path) -> Cases:
    cases = field_cases(folder)
    return {name: cases[name] for name in ("naca2312_wing", "aste_blade", "elastic_tube_3d")}


def _blade_pairs(folder: Path) -> Cases:
    return {
        "naca2312_wing": partial(_blade_pair, folder / "naca2312_wing"),
        "kratos_blade": partial(_blade_pair, folder / "kratos_blade"),
        "aste_blade": partial(_blade_pair, folder / "aste_blade"),
        "aste_blade-coarse": partial(_blade_pair, folder / "aste_blade", "solid_coarse"),
    }


def _blade_pair(folder: Path, solid: str = "solid") -> Case:
    fluid = load(folder / "fluid.npz")
    planform = Planform(fluid)
    return Case(
        planform.labelled(fluid), planform.labelled(load(folder / f"{solid}.npz"))
    ).shuffled()


def _rotor_pair(folder: Path) -> Case:
    """The solid is a bare cloud, whose faces nothing tells us; so both carry the same pressure."""
    fluid, solid = load(folder / "fluid.npz"), load(folder / "solid.npz")
    planform = Planform(fluid)
    fluid = replace(fluid, pressure=planform.pressure(fluid.points, 0 * fluid.face))
    return Case(fluid, planform.labelled(solid)).shuffled()


def _rotor_centres(folder: Path) -> Case:
    nodes = load(folder / "fluid.npz")
    nodes = Planform(nodes).labelled(nodes)
    (quads,) = nodes.cells
    face = np.trunc(nodes.face[quads].mean(axis=1))
    return Case(Sample(nodes.points[quads].mean(axis=1), (), face, face), nodes).shuffled()


def _kratos_sides(folder: Path) -> Case:
    """With the sides that come with the meshes. A node on both is on an edge."""

    def labelled(path: Path) -> Sample:
        sample, data = load(path), np.load(path)
        face = np.zeros(len(sample))
        face[data["suction_side_nodes"]] += 1
        face[data["pressure_side_nodes"]] -= 1
        return replace(sample, face=face)

    return Case(labelled(folder / "fluid.npz"), labelled(folder / "solid.npz")).shuffled()


def _tube_pair(folder: Path, fluid: str) -> Case:
    samples = [load(folder / f"{name}.npz") for name in (fluid, "solid")]
    length = np.ptp(samples[1].points[:, 2])

    def with_pulse(sample: Sample) -> Sample:
        x, y, z = sample.points.T
        pulse = np.exp(-(((z / length - 0.4) / 0.15) ** 2))
        return replace(sample, pressure=pulse * (1 + 0.2 * np.cos(2 * np.arctan2(y, x))))

    return Case(with_pulse(samples[0]), with_pulse(samples[1])).shuffled()


def _left_out(path: Path, field: str) -> Case:
    sample = load(path, field).bare()
    order = np.random.default_rng(0).permutation(len(sample))
    left_out, kept = np.split(order, [round(_LEFT_OUT * len(sample))])
    return Case(sample.taken(kept), sample.taken(left_out))
