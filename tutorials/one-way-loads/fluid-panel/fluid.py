"""The air round the rigid blade: writes the pressure on each face, as a CFD code would."""

import meshio

from tutorials.models.blade import DYNAMIC_PRESSURE, PANELS, Blade
from tutorials.models.panel_method import pressure_coefficient

surface = Blade().surface(*PANELS)
pressure = DYNAMIC_PRESSURE * pressure_coefficient(surface.grid)
meshio.write_points_cells(
    "fluid.vtu",
    surface.points,
    [("quad", surface.quads)],
    cell_data={"Pressure": [pressure.ravel()]},
)
print(f"  pressure on {pressure.size} faces, from {pressure.min():.0f} to {pressure.max():.0f} Pa")
