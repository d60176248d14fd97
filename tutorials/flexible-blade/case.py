"""The blade with the unfolded mapping, on matching meshes, and with preCICE's own mappings."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from tutorials.tools.case import BUILT_IN, Case, Figures
from tutorials.tools.pictures import (
    FLUID_COLOUR,
    SOLID_COLOUR,
    draw_chart,
    draw_surface,
    new_picture,
    read_result,
)
from unfold_precice import Interface

CHART_PLACES = {"1": ("the nose", [-0.14, 0.5, 0.01]), "2": ("the upper face", [0.0, 0.5, 0.02])}
COLUMNS = {
    "Tip deflection": "{tip_deflection_mm:.2f} mm",
    "Against matching": "{error:+.2%}",
    "Lift": "{lift:.1f} N",
    "Iterations": "{iterations}",
}


def run(case: Case) -> Figures:
    cells = ("--cells", "Fluid-Mesh", "--cells", "Solid-Mesh")
    runs = {
        "unfolded": case.run_unfolded(),
        "unfolded-with-cells": case.run_unfolded(*cells, name="unfolded-with-cells"),
        "matching": case.run_matching(),
    }
    runs |= {mapping: case.run_built_in(mapping) for mapping in BUILT_IN}
    for figures in runs.values():
        figures["error"] = figures["tip_deflection_mm"] / runs["matching"]["tip_deflection_mm"] - 1
    return runs


def draw(folder: Path) -> Figure:
    fluid, solid = read_result(folder, "fluid"), read_result(folder, "solid")
    figure, panels = new_picture("fsd;p12", (12, 5.6))
    for name, title, mesh in (
        ("f", "Pressure on the fluid", fluid),
        ("s", "Mapped to the solid", solid),
    ):
        kilopascals = mesh.point_data["Pressure"] / 1e3
        draw_surface(panels[name], f"{title} (kPa)", mesh, kilopascals, "RdBu_r", (-4, 4))
    deflection = 1e3 * fluid.point_data["Displacement"][:, 2]
    title = "Deflection on the fluid (mm, drawn 5×)"
    draw_surface(panels["d"], title, fluid, deflection, view=(25, -15), magnify=5)

    for mesh, marker, colour in ((fluid, ".", FLUID_COLOUR), (solid, "o", SOLID_COLOUR)):
        x, y, _ = mesh.points.T
        section = np.isclose(y, y[np.abs(y - 0.6).argmin()])
        kilopascals = mesh.point_data["Pressure"][section] / 1e3
        panels["p"].plot(x[section], kilopascals, marker, color=colour, mfc="none")
    panels["p"].set(title="Pressure on both faces, 60 % span", xlabel="x (m)", ylabel="kPa")
    panels["p"].invert_yaxis()

    charts = list(Interface(fluid.points, solid.points).embedding)
    centres = np.array([fluid.points[chart.fluid_nodes].mean(axis=0) for chart in charts])
    for name, (place, point) in CHART_PLACES.items():
        nearest = np.linalg.norm(centres - point, axis=1).argmin()
        draw_chart(panels[name], f"Unfolded chart at {place}", charts[nearest])
    figure.legend(handles=panels["1"].lines, loc="outside lower center", ncols=2, frameon=False)
    return figure
