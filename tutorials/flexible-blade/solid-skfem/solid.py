"""The blade, solid glass-fibre plastic clamped at its root: reads Pressure, writes Displacement."""

import argparse

import precice

from tutorials.models.blade import GLASS_FIBRE, PANELS, Blade, skin_places, wetted_nodes
from tutorials.models.body import Body
from tutorials.models.surface import area_vectors
from tutorials.tools.case import save_figures
from tutorials.tools.coupling import CONFIG, define_mesh, iterations

MESH = "Solid-Mesh"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "--matching",
    action="store_true",
    help="couple the same bricks at the fluid's nodes, through their shape functions",
)
matching = parser.parse_args().matching

body = Body(Blade().shape, (7, 7, 1), GLASS_FIBRE)
deflect = body.elasticity(clamped=body.face_nodes(1, 0))
tip = body.numbers[7, -1, 0]  # at half chord

if matching:
    surface = Blade().surface(*PANELS)
    shapes = body.shape_functions(surface.at_nodes(skin_places(*PANELS)))
    areas = surface.share(area_vectors(surface.grid))
else:
    surface, shapes = body.surface(wetted_nodes(body.numbers))
    pressure_loads = body.pressure_loads((2, 0), (2, 1))

participant = precice.Participant("Solid", CONFIG, 0, 1)
ids = define_mesh(participant, MESH, surface)

for iteration in iterations(participant):
    pressure = participant.read_data(MESH, "Pressure", ids, iteration.step)
    if matching:
        loads = shapes.T @ (-pressure[:, None] * areas)
    else:
        loads = pressure_loads(shapes.T @ pressure)
    displacement = deflect(loads)
    participant.write_data(MESH, "Displacement", ids, shapes @ displacement)
    iteration.report(f"tip deflection {1e3 * displacement[tip, 2]:.2f} mm")

surface.save("solid.vtu", Pressure=pressure, Displacement=shapes @ displacement)
save_figures(tip_deflection_mm=1e3 * displacement[tip, 2], iterations=iteration.total)
