"""The gas in the nozzle: reads Displacement and Temperature, writes Pressure and Heat-Flux."""

import numpy as np
import precice

from tutorials.models.nozzle import Gas, wetted_surface
from tutorials.models.surface import area_vectors
from tutorials.tools.case import save_figures
from tutorials.tools.coupling import CONFIG, define_mesh, iterations

MESH = "Fluid-Mesh"
CHAMBER_PRESSURE = 3e6  # reached at time 1

surface = wetted_surface(60, 48)
rings = surface.numbers[:, :-1].T  # (round, sections)
angle = np.linspace(0, 2 * np.pi, len(rings), endpoint=False)[:, None]
streaks = 1 + 0.1 * np.cos(3 * angle)  # behind three injectors
pressure, heat_flux = np.empty((2, len(surface.points)))

participant = precice.Participant("Fluid", CONFIG, 0, 1)
ids = define_mesh(participant, MESH, surface)

for iteration in iterations(participant):
    displacement = participant.read_data(MESH, "Displacement", ids, iteration.step)
    temperature = participant.read_data(MESH, "Temperature", ids, iteration.step)
    x, y, z = np.moveaxis((surface.points + displacement)[rings], -1, 0)
    area = np.pi * (y**2 + z**2).mean(axis=0)
    flow = Gas(CHAMBER_PRESSURE * iteration.time).flow(x.mean(axis=0), area)
    pressure[rings] = flow.pressure
    heat_flux[rings] = flow.heat_flux(temperature[rings], streaks)
    participant.write_data(MESH, "Pressure", ids, pressure)
    participant.write_data(MESH, "Heat-Flux", ids, heat_flux)

fields = {"Pressure": pressure, "Heat-Flux": heat_flux, "Temperature": temperature}
surface.save("fluid.vtu", Displacement=displacement, **fields)
throat = np.abs(surface.grid[:, 0, 0]).argmin()
save_figures(
    heat_kw=1e-3 * heat_flux @ surface.share(np.linalg.norm(area_vectors(surface.grid), axis=-1)),
    hottest_k=temperature.max(),
    throat_growth_um=1e6 * (np.sqrt(area[throat] / np.pi) - surface.grid[throat, 0, 1]),
)
