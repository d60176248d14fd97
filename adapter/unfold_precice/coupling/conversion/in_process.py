"""Leave the mapping to solvers that use `unfold_precice.Participant`."""

from collections.abc import Collection

from ..case import Scheme
from .rewrite import Rewrite, access, actions_on_received_meshes, receive
from .routes import Route


def map_in_process(
    rewrite: Rewrite, routes: dict[Scheme, list[Route]], solvers: Collection[str]
) -> None:
    """The receiver maps if it is among `solvers`; otherwise the sender does."""
    case, traced = rewrite.case, [route for found in routes.values() for route in found]
    for _, action in actions_on_received_meshes(case, traced):
        raise action.error("works on a received mesh. Move it to that mesh's solver.")
    for route in traced:
        _require_mapper(rewrite, route, solvers)
        if route.receiver in solvers:
            solver, direction, mesh = route.receiver, "read", route.source
        else:
            solver, direction, mesh = route.sender, "write", route.target
        participant = case.named("participant", solver)
        rewrite.add_to(participant, "provide-mesh", receive(case, mesh, api_access=True))
        rewrite.add_to(participant, "provide-mesh", access(direction, mesh, route.data))
        own = route.mesh_of(solver)
        for tag in participant.all("action"):
            if direction == "read" and tag["mesh"] == own and tag["timing"].startswith("read"):
                raise tag.error("works on data that the solver would map itself. Use a bridge.")
        for tag in participant.all("read-data"):
            if (tag["name"], tag["mesh"]) == (route.data, own):
                rewrite.editor.remove(tag)
                rewrite.keep_observable(own, route.data)

    def exchanged_on(route: Route) -> dict[str, str]:
        return {"mesh": route.source if route.receiver in solvers else route.target}

    for scheme, found in routes.items():
        rewrite.move_exchanges(scheme, found, exchanged_on)


def _require_mapper(rewrite: Rewrite, route: Route, solvers: Collection[str]) -> None:
    if route.receiver in solvers:
        return
    if route.sender not in solvers:
        raise route.exchange.error("joins two solvers of which neither maps in-process. Add one.")
    if route.initial or rewrite.case.remeshes:
        cause = "initial data" if route.initial else "remeshing"
        raise route.exchange.error(
            f"has {cause}, so preCICE does not let {route.sender} write on {route.target}. "
            f"Make {route.receiver} map in-process too, or use a bridge."
        )
