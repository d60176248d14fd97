"""Panels for the tutorials' pictures, drawn from their VTU results."""

from pathlib import Path

import meshio
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from scipy.spatial.transform import Rotation

from unfold_precice.unfolding.embedding import Chart

FLUID_COLOUR, SOLID_COLOUR = "tab:blue", "tab:orange"


def read_result(folder: Path, side: str, name: str = "") -> meshio.Mesh:
    """What the "fluid" or "solid" solver of a run saved."""
    (path,) = folder.glob(f"{side}-*/{name or side}.vtu")
    return meshio.read(path)


def new_picture(layout: str, inches: tuple[float, float]) -> tuple[Figure, dict[str, Axes]]:
    """`layout` names the panels, as in Matplotlib's `subplot_mosaic`."""
    figure = Figure(inches, dpi=90, layout="constrained")
    return figure, figure.subplot_mosaic(layout)


def draw_surface(
    axes: Axes,
    title: str,
    mesh: meshio.Mesh,
    values: np.ndarray,
    colours: str = "viridis",
    limits: tuple[float, float] | None = None,
    view: tuple[float, float] = (45, -15),
    magnify: float = 0.0,
) -> None:
    """`values` of the nodes or quads, on the mesh moved by `magnify` times its Displacement.

    `view` is the eye's elevation and azimuth in degrees.
    """
    points, quads = mesh.points, mesh.cells_dict["quad"]
    if magnify:
        points = points + magnify * mesh.point_data["Displacement"]
    seen = Rotation.from_euler("zy", (-view[1], view[0]), degrees=True).apply(points)
    order = seen[quads, 0].mean(axis=1).argsort()  # the nearest is painted last
    shades = values[quads].mean(axis=1) if len(values) == len(points) else values
    faces = PolyCollection(seen[quads[order], 1:], array=shades[order], cmap=colours)
    faces.set(clim=limits or (values.min(), values.max()), edgecolor="#0005", linewidth=0.3)
    axes.add_collection(faces)
    axes.autoscale_view()
    axes.set_aspect("equal", "datalim")
    axes.set_title(title)
    axes.set_axis_off()
    axes.figure.colorbar(faces, ax=axes, location="bottom", shrink=0.7, aspect=30, pad=0)


def draw_chart(axes: Axes, title: str, chart: Chart) -> None:
    axes.plot(*chart.fluid_coordinates.T, ".", color=FLUID_COLOUR, label="fluid nodes")
    axes.plot(*chart.solid_coordinates.T, "o", color=SOLID_COLOUR, mfc="none", label="solid nodes")
    axes.set(title=title, xticks=[], yticks=[])
