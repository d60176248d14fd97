"""The flap in the in-process mode, beside its equilibrium found without any mapping."""

from pathlib import Path

from matplotlib.figure import Figure

from tutorials.models import flap
from tutorials.tools.case import Case, Figures
from tutorials.tools.pictures import draw_surface, new_picture, read_result

COLUMNS = {
    "Largest deflection": "{deflection_mm:.2f} mm",
    "Normal force": "{normal_force:.2f} N",
}


def run(case: Case) -> Figures:
    runs = {"unfolded": case.run_unfolded("--in-process")}
    runs["monolithic"] = flap.figures(*flap.equilibrium())
    return runs


def draw(folder: Path) -> Figure:
    figure, panels = new_picture("abc", (12, 3.3))
    for name, title, result in (
        ("a", "Fluid before remeshing", "fluid-before-remeshing"),
        ("b", "Fluid at the end", "fluid"),
    ):
        mesh = read_result(folder, "fluid", result)
        deflection = 1e3 * mesh.point_data["Displacement"][:, 2]
        title += " (mm, drawn 10×)"
        draw_surface(panels[name], title, mesh, deflection, view=(25, -50), magnify=10)
    solid = read_result(folder, "solid")
    net_force = solid.point_data["Force"][:, 2]
    title = "Plate: net nodal force of both faces (N)"
    draw_surface(panels["c"], title, solid, net_force, "plasma", view=(25, -50))
    return figure
