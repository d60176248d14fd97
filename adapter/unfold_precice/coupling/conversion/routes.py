"""Follow each exchanged data from the mesh where it is written to those where it is read."""

from dataclasses import dataclass

from ..case import Case, Scheme
from ..document import Tag

_SURFACE_MAPPINGS = ("nearest-", "rbf")
_CONSTRAINTS = {
    "consistent": "consistent",
    "conservative": "conservative",
    "scaled-consistent-surface": "scaled-consistent",
}


@dataclass(frozen=True)
class Route:
    """One data through one of the case's mappings."""

    exchange: Tag
    mapping: Tag

    @property
    def data(self) -> str:
        return self.exchange["data"]

    @property
    def sender(self) -> str:
        return self.exchange["from"]

    @property
    def receiver(self) -> str:
        return self.exchange["to"]

    @property
    def source(self) -> str:
        return self.mapping["from"]

    @property
    def target(self) -> str:
        return self.mapping["to"]

    @property
    def constraint(self) -> str:
        return _CONSTRAINTS[self.mapping["constraint"]]

    @property
    def initial(self) -> bool:
        return self.exchange.flag("initialize")

    def mesh_of(self, solver: str) -> str:
        return self.source if solver == self.sender else self.target

    @property
    def meshes_with_cells(self) -> set[str]:
        """Those whose cells the original mapping asks for, so their solvers can send them."""
        if self.constraint == "scaled-consistent":
            return {self.source, self.target}
        if self.mapping.kind != "nearest-projection":
            return set()
        return {self.target if self.constraint == "conservative" else self.source}


def trace_routes(case: Case) -> dict[Scheme, list[Route]]:
    """Refuses, by name and line, all that the converted case could not reproduce."""
    for old in case.root.all("solver-interface"):
        raise old.error("is from preCICE 2. Port the case to preCICE 3 first.")
    if not case.schemes:
        raise case.root.error("has no coupling scheme, so there is nothing to convert.")
    participants = case.root.all("participant")
    for participant in participants:
        _require_surface_mappings(participant)
    routes = {
        scheme: [route for exchange in scheme.exchanges for route in _routes(case, exchange)]
        for scheme in case.schemes
    }
    for scheme, found in routes.items():
        if not found:
            raise scheme.tag.error("exchanges no data.")
    traced = [route for found in routes.values() for route in found]
    for participant in participants:
        for mapping in participant.all("mapping"):
            if not any(route.mapping is mapping for route in traced):
                raise mapping.error("maps no data that is exchanged. Remove it.")
    _require_single_sources(traced)
    return routes


def _require_surface_mappings(participant: Tag) -> None:
    for mesh in participant.all("receive-mesh"):
        if mesh.flag("api-access") or mesh.flag("direct-access"):
            raise mesh.error(
                f"gives {participant['name']} direct access to {mesh['name']}. A solver that "
                "maps by itself or just in time has no mapping that could be replaced."
            )
    for mapping in participant.all("mapping"):
        if mapping.kind == "linear-cell-interpolation" or "volume" in mapping["constraint"]:
            raise mapping.error("is for volume coupling. unfold-precice maps surfaces and curves.")
        if not mapping.kind.startswith(_SURFACE_MAPPINGS):
            raise mapping.error("is not a mapping between two meshes of one surface.")
        if mapping["constraint"] not in _CONSTRAINTS:
            raise mapping.error(f"needs one of the constraints {', '.join(_CONSTRAINTS)}.")


def _routes(case: Case, exchange: Tag) -> list[Route]:
    data, mesh = exchange["data"], exchange["mesh"]
    case.named("data", data)
    for end in ("from", "to"):
        case.named("participant", exchange[end])
    on_write = case.provider(mesh) == exchange["to"]
    solver = case.named("participant", exchange["from" if on_write else "to"])
    direction, own, other = ("write", "from", "to") if on_write else ("read", "to", "from")
    used = {tag["mesh"] for tag in solver.all(f"{direction}-data") if tag["name"] == data}
    mappings = [
        tag
        for tag in solver.all("mapping")
        if tag["direction"] == direction and tag[other] == mesh and tag[own] in used
    ]
    if not mappings:
        raise exchange.error(
            f"carries {data} on {mesh}, but {solver['name']} has no {direction}-data for it behind "
            f"a {direction} mapping. Check the names; data that only an action on a received mesh "
            "makes or uses cannot be converted."
        )
    for mapping in mappings:
        if case.dimension(mapping["from"]) != case.dimension(mapping["to"]):
            raise mapping.error("joins meshes of different dimensions.")
    return [Route(exchange, mapping) for mapping in mappings]


def _require_single_sources(routes: list[Route]) -> None:
    seen = set()
    for route in routes:
        if (route.data, route.target) in seen:
            raise route.mapping.error(
                f"brings {route.data} to {route.target}, as another mapping does. "
                "Give the two data different names."
            )
        seen.add((route.data, route.target))
