"""From a CFD file to CalculiX's stresses, beside the CFD's own totals and a run without mapping."""

import re
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from tutorials.models import blade_core
from tutorials.models.blade import PANELS, Blade, skin_places, wetted_nodes
from tutorials.models.body import Body
from tutorials.tools.case import Case, Figures
from tutorials.tools.pictures import draw_surface, new_picture, read_result

STEPS = ("fluid-panel", "mesher-python", "mapper-unfold", "solid-calculix")
COLUMNS = {
    "Lift": "{force[2]:.2f} N",
    "Bending moment at the wall": "{moment[0]:.2f} N m",
    "Largest deflection": "{deflection_mm:.2f} mm",
}


def run(case: Case) -> Figures:
    folder = case.new_folder("unfolded")
    for step in STEPS:
        print(f"-- {step}", flush=True)
        case.start(folder, [case.source / step / "run.sh"])

    core = blade_core.body()
    fields = read_frd(folder / "solid-calculix" / "static.frd", len(core.points))
    clamped = core.face_nodes(1, 0).ravel()
    reactions = fields["FORC"][clamped]
    runs = {
        "unfolded": figures(core.points[clamped], -reactions, fields["DISP"]),
        "reference": reference(core, read_result(folder, "fluid").cell_data["Pressure"][0]),
    }

    surface, pick = core.surface(wetted_nodes(core.numbers)[::2, ::2])
    solid = folder / "solid-calculix" / "solid.vtu"
    surface.save(solid, Displacement=pick @ fields["DISP"], Stress=pick @ fields["STRESS"])
    return runs


def read_frd(path: Path, nodes: int) -> dict[str, np.ndarray]:
    """The nodal fields of a CalculiX result file. Stress is xx, yy, zz, xy, yz, zx."""
    fields = {}
    for name, block in re.findall(r"^ -4  (\w+)(.*?)^ -3", path.read_text(), re.M | re.S):
        rows = [line[3:] for line in block.splitlines() if line.startswith(" -1")]
        table = np.genfromtxt(rows, delimiter=[10] + [12] * ((len(rows[0]) - 10) // 12))
        fields[name] = np.zeros((nodes, table.shape[1] - 1))
        fields[name][table[:, 0].astype(int) - 1] = table[:, 1:]
    return fields


def reference(core: Body, pressure: np.ndarray) -> Figures:
    """The CFD's totals, and scikit-fem's deflection with loads placed by the blade's shape."""
    surface = Blade().surface(*PANELS)
    a, b, c = surface.points[surface.triangles.T]
    on_triangles = -np.repeat(pressure, 2)[:, None] * np.cross(b - a, c - a) / 2
    forces = np.zeros_like(surface.points)
    np.add.at(forces, surface.triangles.T, on_triangles / 3)
    shapes = core.shape_functions(blade_core.own_places(surface.at_nodes(skin_places(*PANELS))))
    displacement = core.elasticity(core.face_nodes(1, 0))(shapes.T @ forces)
    return figures(surface.points, forces, displacement)


def figures(points: np.ndarray, forces: np.ndarray, displacement: np.ndarray) -> Figures:
    return {
        "force": forces.sum(axis=0).tolist(),
        "moment": np.cross(points, forces).sum(axis=0).tolist(),
        "deflection_mm": 1e3 * displacement[:, 2].max(),
    }


def draw(folder: Path) -> Figure:
    fluid, solid = read_result(folder, "fluid"), read_result(folder, "solid")
    figure, panels = new_picture("ab", (9, 2.8))
    kilopascals = fluid.cell_data["Pressure"][0] / 1e3
    draw_surface(panels["a"], "CFD pressure (kPa)", fluid, kilopascals, "RdBu_r", (-4, 4))
    stress = solid.point_data["Stress"][:, 1] / 1e6
    limits = (stress.min(), -stress.min())
    title = "CalculiX: spanwise stress (MPa, drawn 5×)"
    draw_surface(panels["b"], title, solid, stress, "PuOr_r", limits, magnify=5)
    return figure
