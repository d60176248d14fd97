"""The cooled copper wall: reads Pressure and Heat-Flux, writes Displacement and Temperature."""

import argparse

import precice

from tutorials.models.body import Body
from tutorials.models.material import Material
from tutorials.models.nozzle import wall
from tutorials.tools.case import save_figures
from tutorials.tools.coupling import CONFIG, define_mesh, iterations

MESH = "Solid-Mesh"
COPPER = Material(youngs_modulus=120e9, poissons_ratio=0.34, expansion=17e-6, conductivity=350)
COOLANT_TEMPERATURE = 300
GAS_SIDE, COOLANT_SIDE = (1, 0), (1, 1)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--matching", action="store_true", help="put nodes where the fluid has them")
bricks = (30, 1, 24) if parser.parse_args().matching else (17, 1, 13)

body = Body(wall, bricks, COPPER)
deflect = body.elasticity(clamped=body.face_nodes(0, 0))
conduct = body.conduction(GAS_SIDE, COOLANT_SIDE, film=2e4)
pressure_loads, thermal_loads = body.pressure_loads(GAS_SIDE), body.thermal_loads()
surface, pick = body.surface(body.face_nodes(*GAS_SIDE))

participant = precice.Participant("Solid", CONFIG, 0, 1)
ids = define_mesh(participant, MESH, surface)

for iteration in iterations(participant):
    pressure = participant.read_data(MESH, "Pressure", ids, iteration.step)
    heat_flux = participant.read_data(MESH, "Heat-Flux", ids, iteration.step)
    rise = conduct(pick.T @ heat_flux)
    displacement = pick @ deflect(pressure_loads(pick.T @ pressure) + thermal_loads(rise))
    temperature = COOLANT_TEMPERATURE + pick @ rise
    participant.write_data(MESH, "Displacement", ids, displacement)
    participant.write_data(MESH, "Temperature", ids, temperature)
    iteration.report(f"hottest point {temperature.max():.1f} K")

fields = {"Pressure": pressure, "Heat-Flux": heat_flux, "Temperature": temperature}
surface.save("solid.vtu", Displacement=displacement, **fields)
save_figures(iterations=iteration.total)
