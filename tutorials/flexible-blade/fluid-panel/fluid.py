"""The air round the blade: reads Displacement, writes Pressure."""

import precice

from tutorials.models.blade import DYNAMIC_PRESSURE, PANELS, Blade
from tutorials.models.panel_method import panel_forces, pressure_coefficient
from tutorials.tools.case import save_figures
from tutorials.tools.coupling import CONFIG, define_mesh, iterations

MESH = "Fluid-Mesh"

surface = Blade().surface(*PANELS)
participant = precice.Participant("Fluid", CONFIG, 0, 1)
ids = define_mesh(participant, MESH, surface)

for iteration in iterations(participant):
    displacement = participant.read_data(MESH, "Displacement", ids, iteration.step)
    grid = (surface.points + displacement)[surface.numbers]
    on_panels = DYNAMIC_PRESSURE * iteration.time * pressure_coefficient(grid)
    pressure = surface.average(on_panels)
    participant.write_data(MESH, "Pressure", ids, pressure)

surface.save("fluid.vtu", Pressure=pressure, Displacement=displacement)
save_figures(lift=panel_forces(grid, on_panels)[..., 2].sum())
