"""Put the mapper between the solvers of a coupling scheme.

One solver, the inner one, leaves the scheme. The mapper's deputy takes its place there, and the
mapper's relay runs a scheme of its own with it.
"""

from collections.abc import Collection

from .. import names
from ..case import TIME_TAGS, Scheme
from ..document import Tag
from .editor import Lines, copy_of, element
from .participants import Traffic, ask_for_cells, direct_access, hooked_access
from .rewrite import Rewrite, access
from .routes import Route


class Bridging:
    def __init__(self, rewrite: Rewrite, scheme: Scheme, routes: list[Route], fluid: str):
        self.rewrite, self.scheme, self.routes = rewrite, scheme, routes
        self.case, self.editor = rewrite.case, rewrite.editor
        self.initial = {route.receiver for route in routes if route.initial}
        self.hooked = bool(self.case.remeshes or self.initial or any(map(self._curved, routes)))
        self.inner, *self.outer = self._seating(fluid)
        suffix = f"-{self.outer[0]}" if len(self.case.schemes) > 1 else ""
        self.relay = f"{names.PREFIX}{self.inner}{suffix}-Relay"
        self.deputy = f"{names.PREFIX}{self.inner}{suffix}-Deputy"
        self.counter_mesh = routes[0].mesh_of(self.inner)
        self.iterates = scheme.implicit or self.case.remeshes
        # Neither side can be given its initial data before the other has been, unless one waits.
        self.mutual = not scheme.serial and self.inner in self.initial and len(self.initial) > 1
        self.outer_waits = self.mutual and not self.iterates

    def apply(self, cells: Collection[str], actions: list[tuple[str, Tag]]) -> None:
        """`cells` are the meshes to ask cells of, `actions` those on received meshes."""
        self._refuse_unsupported(actions)
        for name, solvers in ((self.relay, [self.inner]), (self.deputy, self.outer)):
            self._add_participant(name, solvers, cells, actions)
        self._reconnect()
        self._seat_deputy()
        self._add_relay_scheme()
        self._explain()

    def _seating(self, fluid: str) -> list[str]:
        """The solvers, inner one first. Only a parallel scheme leaves a choice.

        Hooked, the inner one may have to repeat iterations, which costs a solid less. Otherwise
        its substeps must show in the first iteration, when a solid is still at rest.
        """
        if not self.scheme.tag.kind.startswith("parallel"):
            return self.scheme.members
        return sorted(self.scheme.members, key=lambda solver: (solver == fluid) == self.hooked)

    def _refuse_unsupported(self, actions: list[tuple[str, Tag]]) -> None:
        for route in self.routes:
            if self.inner not in (route.sender, route.receiver):
                raise route.exchange.error(
                    f"bypasses {self.inner}. A bridge needs every exchange of a multi scheme to "
                    "involve its controller. Use --in-process."
                )
            if self._starts_late(route) and self.case.waveform_degree(route.data) == 0:
                raise route.exchange.error(
                    f"needs substeps to bring initial data to {route.receiver} through a bridge. "
                    f'Give {route.data} waveform-degree="1", or use --in-process.'
                )
        for solver, action in actions:
            if self.hooked and solver in self.scheme.members:
                raise action.error(
                    "works on a received mesh, which a bridge with initial data, remeshing or "
                    "waveforms of degree 2 and up cannot do. Move it to that mesh's solver."
                )

    def _add_participant(
        self, name: str, solvers: list[str], cells: Collection[str], actions: list[tuple[str, Tag]]
    ) -> None:
        traffic: dict[str, Traffic] = {}
        for route in self.routes:
            reads = route.sender in solvers
            mesh = route.source if reads else route.target
            entry = traffic.setdefault(mesh, Traffic(name, mesh, [], []))
            listed = entry.read if reads else entry.written
            listed += [] if route.data in listed else [route.data]
        if name == self.relay and self.iterates:
            traffic[self.counter_mesh].written.append(names.counter(name))
        tags_for = hooked_access if self.hooked else direct_access
        tags = [tag for entry in traffic.values() for tag in tags_for(self.rewrite, entry)]
        tags += ask_for_cells(self.rewrite, [traffic[mesh] for mesh in traffic if mesh in cells])
        for solver, action in actions:
            if solver in self.scheme.members and action["mesh"] in traffic:
                self.editor.remove(action)
                tags.append(copy_of(action))
        self.rewrite.add("participant", element("participant", {"name": name}, tags))

    def _reconnect(self) -> None:
        """preCICE's connector publishes its address, which shows the mapper who has started."""
        # preCICE ignores errors in its rank-to-rank messages, and an explicit scheme sends no
        # others. All programs would carry on with old data after one of them has died.
        watchful = {} if self.iterates else {"enforce-gather-scatter": "true"}
        for solver in self.outer:
            channel = self.case.channel(self.inner, solver)
            self.editor.set(channel, {"acceptor": self.deputy, "connector": solver, **watchful})
            if channel.flag("use-two-level-initialization"):
                self.editor.set(channel, {"use-two-level-initialization": "false"})
                self.rewrite.notes.append("Two-level initialization is off: it needs known meshes.")
        unshared = ("port", "use-two-level-initialization")
        attributes = {key: text for key, text in channel.attributes.items() if key not in unshared}
        attributes |= {"acceptor": self.relay, "connector": self.inner, **watchful}
        self.editor.insert_after(channel, element(channel.name, attributes))

    def _seat_deputy(self) -> None:
        tag = self.scheme.tag
        for member in tag.all("participant"):
            if member["name"] == self.inner:
                self.editor.set(member, {"name": self.deputy})
        for pair in tag.all("participants"):
            # With initial data the order changes the first residual, and so the iterations.
            stays_second = self.initial and pair["second"] == self.inner and not self.outer_waits
            seats = ("second", "first") if stays_second else ("first", "second")
            self.editor.set(pair, dict(zip(seats, (self.deputy, *self.outer), strict=True)))
        if self.outer_waits:
            self.editor.rename(tag, "coupling-scheme:serial-explicit")
        self.rewrite.move_exchanges(self.scheme, self.routes, self._outer_leg)

    def _outer_leg(self, route: Route) -> dict[str, str]:
        if route.sender != self.inner:
            return {"mesh": route.source, "to": self.deputy}
        return {"mesh": route.target, "from": self.deputy, **self._forced(route)}

    def _inner_leg(self, route: Route) -> Lines:
        end = "to" if route.sender == self.inner else "from"
        changes = {"mesh": route.mesh_of(self.inner), end: self.relay}
        if self.iterates != self.scheme.implicit:
            changes["substeps"] = str(self.scheme.has_substeps(route.exchange)).lower()
        return copy_of(route.exchange, **changes | (self._forced(route) if end == "from" else {}))

    def _add_relay_scheme(self) -> None:
        tags = [element("participants", {"first": self.inner, "second": self.relay})]
        tags += [copy_of(tag) for tag in self.scheme.tag.children if tag.name in TIME_TAGS]
        for route in self.routes:
            leg = self._inner_leg(route)
            tags += [] if leg in tags else [leg]
        if self.iterates:
            tags += self._add_counter()
        order = "parallel" if self.case.remeshes or self.outer_waits else "serial"
        kind = f"coupling-scheme:{order}-{'implicit' if self.iterates else 'explicit'}"
        self.editor.insert_after(self.scheme.tag, ["", *element(kind, {}, tags)])

    def _add_counter(self) -> list[Lines]:
        counter, mesh = names.counter(self.relay), self.counter_mesh
        self.rewrite.add("data", element("data:scalar", {"name": counter}))
        self.rewrite.use_data(mesh, counter)
        solver = self.case.named("participant", self.inner)
        self.rewrite.add_to(solver, "provide-mesh", access("read", mesh, counter))
        carried = {"data": counter, "mesh": mesh}
        ends = {"from": self.relay, "to": self.inner, "substeps": "false"}
        return [
            element("exchange", carried | ends),
            element("absolute-convergence-measure", carried | {"limit": "0.5"}),
        ]

    def _starts_late(self, route: Route) -> bool:
        """Whether its value at the start of a window is known only after the connection."""
        if route.receiver == self.inner:
            return route.initial and self.mutual and self.iterates
        waited_for = self.scheme.serial and self.inner in self.initial
        return self.outer_waits or (route.initial and waited_for)

    def _forced(self, route: Route) -> dict[str, str]:
        """Only an exchange with substeps carries the value at the start of the window."""
        lacking = self._starts_late(route) and not self.scheme.has_substeps(route.exchange)
        return {"substeps": "true"} if lacking else {}

    def _curved(self, route: Route) -> bool:
        return self.case.waveform_degree(route.data) > 1

    def _explain(self) -> None:
        if self.case.remeshes:
            self.rewrite.notes.append(
                f"With remeshing, {self.inner} computes every iteration twice, from a checkpoint. "
                "--in-process avoids that."
            )
        if self.mutual and self.iterates:
            self.rewrite.notes.append(
                f"{self.inner} starts with one extra iteration on zero data, which is discarded."
            )
