"""The air on both faces of the flap: reads Displacement, writes Force, and remeshes half-way."""

from tutorials.models import flap
from tutorials.tools.case import save_figures
from tutorials.tools.coupling import CONFIG, define_mesh, iterations
from unfold_precice import Participant  # in place of precice.Participant

MESH = "Fluid-Mesh"
REMESH_WINDOW = 3

surface = flap.FLAP.surface(*flap.COARSE_PANELS)
participant = Participant("Fluid", CONFIG, 0, 1)
ids = define_mesh(participant, MESH, surface)
nodes = [len(ids)]

for iteration in iterations(participant):
    displacement = participant.read_data(MESH, "Displacement", ids, iteration.step)
    if (iteration.window, iteration.number) == (REMESH_WINDOW, 1):
        # A reset mesh cannot be read until the next advance, so start from the old one's shape.
        old, surface = surface, flap.FLAP.surface(*flap.FINE_PANELS)
        displacement = flap.carry_over(old, displacement, surface)
        participant.reset_mesh(MESH)
        ids = participant.set_mesh_vertices(MESH, surface.points)
        nodes.append(len(ids))
        print(f"  the fluid remeshes from {nodes[0]} to {nodes[1]} nodes", flush=True)
    force = iteration.time * flap.air_forces(surface, displacement)
    participant.write_data(MESH, "Force", ids, force)
    if iteration.window < REMESH_WINDOW:
        surface.save("fluid-before-remeshing.vtu", Force=force, Displacement=displacement)

surface.save("fluid.vtu", Force=force, Displacement=displacement)
save_figures(fluid_nodes=nodes, **flap.figures(force, displacement))
