"""The nozzle with the unfolded mapping, and on matching meshes."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from tutorials.tools.case import Case, Figures
from tutorials.tools.pictures import draw_surface, new_picture, read_result

COLUMNS = {
    "Heat into the wall": "{heat_kw:.2f} kW",
    "Hottest point": "{hottest_k:.1f} K",
    "Growth of the throat's radius": "{throat_growth_um:.1f} µm",
    "Iterations": "{iterations}",
}


def run(case: Case) -> Figures:
    return {"unfolded": case.run_unfolded(), "matching": case.run_matching()}


def draw(folder: Path) -> Figure:
    fluid, solid = read_result(folder, "fluid"), read_result(folder, "solid")
    motion = np.linalg.norm(fluid.point_data["Displacement"], axis=1)
    figure, panels = new_picture("ab;cd", (8, 5.5))
    for name, title, mesh, values, colours in (
        ("a", "Pressure on the solid (MPa)", solid, solid.point_data["Pressure"] / 1e6, "Blues"),
        ("b", "Heat flux on the solid (MW/m²)", solid, solid.point_data["Heat-Flux"] / 1e6, "Reds"),
        ("c", "Temperature on the fluid (K)", fluid, fluid.point_data["Temperature"], "inferno"),
        ("d", "Displacement on the fluid (mm)", fluid, 1e3 * motion, "viridis"),
    ):
        draw_surface(panels[name], title, mesh, values, colours, view=(20, -70))
    return figure
