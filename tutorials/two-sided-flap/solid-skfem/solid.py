"""The flap as a plate, known by its mid-surface alone: reads Force, writes Displacement."""

from tutorials.models import flap
from tutorials.tools.case import save_figures
from tutorials.tools.coupling import CONFIG, define_mesh, iterations
from unfold_precice import Participant  # in place of precice.Participant

MESH = "Solid-Mesh"

plate = flap.plate()
participant = Participant("Solid", CONFIG, 0, 1)
ids = define_mesh(participant, MESH, plate.surface)

for iteration in iterations(participant):
    force = participant.read_data(MESH, "Force", ids, iteration.step)
    displacement = plate.displacement(plate.surface.points, force)
    participant.write_data(MESH, "Displacement", ids, displacement)
    iteration.report(f"trailing edge at {1e3 * displacement[:, 2].max():.2f} mm")

plate.surface.save("solid.vtu", Force=force, Displacement=displacement)
save_figures(force_on_plate=force[:, 2].sum(), iterations=iteration.total)
