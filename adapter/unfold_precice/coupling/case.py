"""What a precice-config.xml declares."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from .document import Tag, read_document

TIME_TAGS = ("max-time", "max-time-windows", "time-window-size")


@dataclass(frozen=True)
class Scheme:
    """A <coupling-scheme:...> tag."""

    tag: Tag

    @property
    def implicit(self) -> bool:
        return not self.tag.kind.endswith("explicit")

    @property
    def serial(self) -> bool:
        return self.tag.kind.startswith("serial")

    @property
    def members(self) -> list[str]:
        """The first participant, or the controller of a multi scheme, comes first."""
        if self.tag.kind != "multi":
            pair = self.tag.one("participants")
            return [pair["first"], pair["second"]]
        listed = sorted(self.tag.all("participant"), key=lambda tag: not tag.flag("control"))
        return [tag["name"] for tag in listed]

    @property
    def exchanges(self) -> list[Tag]:
        return self.tag.all("exchange")

    @property
    def first_sets_window(self) -> bool:
        sizes = self.tag.all("time-window-size")
        return any(size.get("method") == "first-participant" for size in sizes)

    def has_substeps(self, exchange: Tag) -> bool:
        return exchange.flag("substeps", default=self.implicit)


class Case:
    def __init__(self, path: Path):
        self.path = path
        self.document = read_document(path, "precice-configuration")
        self.root = self.document.root
        self.schemes = [Scheme(tag) for tag in self.root.all("coupling-scheme")]
        self.remeshes = self.root.flag("allow-remeshing")

    def named(self, kind: str, name: str) -> Tag:
        """The "participant", "mesh" or "data" of this name."""
        tags = {tag["name"]: tag for tag in self.root.all(kind)}
        if name not in tags:
            raise InputError(f"{self.path} has no {kind} {name!r}. It has: {', '.join(tags)}.")
        return tags[name]

    def provider(self, mesh: str) -> str:
        for participant in self.root.all("participant"):
            if any(tag["name"] == mesh for tag in participant.all("provide-mesh")):
                return participant["name"]
        raise self.named("mesh", mesh).error(f"{mesh!r} is provided by no participant.")

    def dimension(self, mesh: str) -> int:
        tag = self.named("mesh", mesh)
        if tag["dimensions"].strip() not in ("2", "3"):
            raise tag.error("must have 2 or 3 dimensions.")
        return int(tag["dimensions"])

    def value_shape(self, mesh: str, data: str) -> tuple[int, ...]:
        """Of the value at one vertex."""
        return (self.dimension(mesh),) if self.named("data", data).kind == "vector" else ()

    def waveform_degree(self, data: str) -> int:
        tag = self.named("data", data)
        degree = tag.get("waveform-degree", "1").strip()
        if not degree.isdecimal():
            raise tag.error("needs a whole number as its waveform-degree.")
        return int(degree)

    def is_hooked(self, participant: str) -> bool:
        """Whether one of the mapper's participants works through `links.hooked`."""
        return bool(self.named("participant", participant).all("action:python"))

    def scheme_of(self, participant: str) -> Scheme:
        for scheme in self.schemes:
            if participant in scheme.members:
                return scheme
        raise self.named("participant", participant).error("is in no coupling scheme.")

    def channel(self, one: str, other: str) -> Tag:
        """The <m2n> between two participants."""
        for tag in self.root.all("m2n"):
            if {tag["acceptor"], tag["connector"]} == {one, other}:
                return tag
        raise InputError(f"{self.path} has no <m2n> between {one} and {other}. Add one.")
