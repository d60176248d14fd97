"""The edits that both forms of a converted case need."""

from collections.abc import Callable, Iterable
from itertools import count

from ..case import Case, Scheme
from ..document import Tag
from .editor import Editor, Lines, copy_of, element
from .routes import Route


class Rewrite:
    """A case that is being converted. `notes` are for the user."""

    def __init__(self, case: Case):
        self.case = case
        self.editor = Editor(case.document)
        self.notes: list[str] = []
        self.hook_numbers = count(1)

    def add(self, kind: str, lines: Lines) -> None:
        """A new top-level tag, after the last of its kind."""
        gap = [""] if len(lines) > 1 else []
        self.editor.insert_after(self.case.root.all(kind)[-1], [*gap, *lines])

    def add_to(self, parent: Tag, after: str, lines: Lines) -> None:
        self.editor.insert_after((parent.all(after) or parent.children)[-1], lines)

    def use_data(self, mesh: str, data: str) -> None:
        self.add_to(self.case.named("mesh", mesh), "use-data", element("use-data", {"name": data}))

    def keep_observable(self, mesh: str, data: str) -> None:
        """Watch points and exports take all data of a mesh, and abort on one without samples."""
        solver = self.case.named("participant", self.case.provider(mesh))
        if any(map(solver.all, ("watch-point", "watch-integral", "export"))):
            self.add_to(solver, "provide-mesh", access("write", mesh, data))

    def remove_mappings(self) -> None:
        """With the received meshes that they work on."""
        for participant in self.case.root.all("participant"):
            for tag in (*participant.all("receive-mesh"), *participant.all("mapping")):
                self.editor.remove(tag)
            if participant.all("export") and participant.all("receive-mesh"):
                self.notes.append(f"The exports of {participant['name']} now show its own meshes.")
            for tag in (*participant.all("watch-point"), *participant.all("watch-integral")):
                if self.case.provider(tag["mesh"]) != participant["name"]:
                    raise tag.error("watches a received mesh. Move it to that mesh's solver.")

    def move_exchanges(
        self, scheme: Scheme, routes: list[Route], changes: Callable[[Route], dict[str, str]]
    ) -> None:
        """Apply `changes` to each route's exchange; measures and acceleration follow its mesh."""
        unmatched = {tag for tag in scheme.tag.walk() if "mesh" in tag.attributes}
        for exchange in scheme.exchanges:
            moved = [changes(route) for route in routes if route.exchange is exchange]
            for tag in scheme.tag.walk():
                data = tag.get("data") or tag.get("name")
                if tag is exchange:
                    self._multiply(tag, moved)
                elif tag.name != "exchange" and (data, tag.get("mesh")) == _carried(exchange):
                    self._multiply(tag, [{"mesh": change["mesh"]} for change in moved])
                    if tag.name.startswith("absolute") and moved[0]["mesh"] != tag["mesh"]:
                        self.notes.append(
                            f"{data} is now measured on {moved[0]['mesh']}. Check its absolute "
                            "limit, which depends on the number of vertices."
                        )
                else:
                    continue
                unmatched.discard(tag)
        if unmatched:
            first = min(unmatched, key=lambda tag: tag.start)
            raise first.error("names data that is not exchanged on that mesh.")

    def _multiply(self, tag: Tag, variants: list[dict[str, str]]) -> None:
        self.editor.set(tag, variants[0])
        for variant in variants[1:]:
            if variant != variants[0]:
                self.editor.insert_after(tag, copy_of(tag, **variant))


def receive(case: Case, mesh: str, api_access: bool) -> Lines:
    access = {"api-access": "true"} if api_access else {}
    return element("receive-mesh", {"name": mesh, "from": case.provider(mesh), **access})


def access(direction: str, mesh: str, data: str) -> Lines:
    return element(f"{direction}-data", {"name": data, "mesh": mesh})


def actions_on_received_meshes(case: Case, routes: Iterable[Route]) -> list[tuple[str, Tag]]:
    """Each with its participant. Refuses any action whose effect a conversion would change."""
    mapped_after = {(r.source, r.data) for r in routes if r.mapping["direction"] == "write"}
    found = []
    for participant in case.root.all("participant"):
        for action in participant.all("action"):
            on_write = action["timing"].startswith("write")
            targets = {(action["mesh"], tag["name"]) for tag in action.all("target-data")}
            if case.provider(action["mesh"]) != participant["name"]:
                if not on_write or action.kind in ("python", "summation"):
                    raise action.error(
                        f"works on the received mesh {action['mesh']}. Move it to that mesh's "
                        'solver, with timing="read-mapping-post".'
                    )
                found.append((participant["name"], action))
            elif on_write and targets & mapped_after:
                raise action.error(
                    "changes data that has already been mapped for sending, so it has no effect "
                    "on the coupling now, but would have after a conversion. Remove it."
                )
    return found


def _carried(exchange: Tag) -> tuple[str, str]:
    return exchange["data"], exchange["mesh"]
