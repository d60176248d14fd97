"""unfold-config.xml, checked against its schema."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any

from lxml import etree

from ..errors import InputError
from ..settings import Settings
from ..transform import Transform
from .document import Document, Tag, read_document

VERSION = "1"
DEFAULT_WAIT = 120.0


@dataclass(frozen=True)
class Flow:
    """One data on its way from a solver's mesh to another's. `keywords` go to the mapping."""

    data: str
    source: str
    target: str
    to: str
    constraint: str
    keywords: dict[str, Any] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Pair:
    """An <interface>: two meshes, and what flows between them."""

    fluid: str
    solid: str
    flows: list[Flow]
    settings: dict[str, Any]
    cache: Path | None = None
    report: Path | None = None


@dataclass(frozen=True)
class Coupling:
    """A <bridge>, with its two participants, or <in-process>, with the solvers that map."""

    pairs: list[Pair]
    relay: str = ""
    deputy: str = ""
    solvers: tuple[str, ...] = ()
    substeps: int = 1

    @property
    def flows(self) -> list[Flow]:
        return [flow for pair in self.pairs for flow in pair.flows]


@dataclass(frozen=True)
class MeshHints:
    file: Path | None = None
    sets: tuple[str, ...] = ()
    region: tuple[float, ...] | None = None
    cells: bool = False


@dataclass(frozen=True)
class Config:
    path: Path
    precice: Path
    bridges: list[Coupling]
    in_process: Coupling | None
    meshes: dict[str, MeshHints]
    threads: int | None
    wait: float
    log_balances: bool


def read_config(path: Path) -> Config:
    """Paths in the file count from its folder."""
    document = read_document(path, "unfold-configuration")
    root, folder = document.root, path.absolute().parent
    if root["version"] != VERSION:
        raise root.error(
            f"has version {root['version']!r}, but this unfold-precice reads version {VERSION}. "
            "Upgrade it, or convert the original case again."
        )
    _validate(document)
    run = _at_most_one(root, "run") or root
    in_process = _at_most_one(root, "in-process")
    return Config(
        path=path.absolute(),
        precice=folder / root["precice-config"],
        bridges=[_coupling(tag, folder) for tag in root.all("bridge")],
        in_process=_coupling(in_process, folder) if in_process else None,
        meshes={tag["name"]: _hints(tag, folder) for tag in root.all("mesh")},
        threads=int(run["threads"]) if run.get("threads") else None,
        wait=float(run.get("wait") or DEFAULT_WAIT),
        log_balances=run.flag("log-balances"),
    )


def _validate(document: Document) -> None:
    schema = etree.XMLSchema(etree.XML((files(__package__) / "unfold-config.xsd").read_bytes()))
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    try:
        schema.assertValid(etree.fromstring(document.text, parser))
    except (etree.XMLSyntaxError, etree.DocumentInvalid) as error:
        first = (schema.error_log or parser.error_log)[0]
        raise InputError(f"{document.path}, line {first.line}: {first.message}") from error


def _at_most_one(parent: Tag, name: str) -> Tag | None:
    found = parent.all(name)
    if len(found) > 1:
        raise found[1].error("stands twice. Merge the two.")
    return found[0] if found else None


def _coupling(tag: Tag, folder: Path) -> Coupling:
    return Coupling(
        pairs=[_pair(interface, folder) for interface in tag.all("interface")],
        relay=tag.get("relay"),
        deputy=tag.get("deputy"),
        solvers=tuple(solver["name"] for solver in tag.all("solver")),
        substeps=int(tag.get("substeps", "1")),
    )


def _pair(tag: Tag, folder: Path) -> Pair:
    fluid, solid = tag["fluid-mesh"], tag["solid-mesh"]
    flows = []
    for data in tag.all("data"):
        ends = (fluid, solid) if data["to"] == "solid" else (solid, fluid)
        keywords = _given(data, {"face": str, "rigid": _truth})
        if "face" in keywords and data["to"] == "fluid":
            raise data.error('has a face, which only data with to="solid" can have.')
        flows.append(Flow(data["name"], *ends, data["to"], data["constraint"], keywords))
    if not flows:
        raise tag.error("needs a <data> tag.")
    outputs = _given(tag, dict.fromkeys(("cache", "report"), folder.joinpath))
    return Pair(fluid, solid, flows, _settings(tag), **outputs)


def _settings(tag: Tag) -> dict[str, Any]:
    settings = _given(tag, _SETTINGS)
    frame = _at_most_one(tag, "transform")
    try:
        if frame:
            settings["transform"] = Transform(**_given(frame, _FRAME))
        Settings(**settings)
    except InputError as error:
        raise InputError(f"{tag.where}: {error}") from error
    return settings


def _hints(tag: Tag, folder: Path) -> MeshHints:
    sets = tuple(entry["name"] for entry in tag.all("set"))
    if sets and not tag.get("file"):
        raise tag.error("names a set, but no file to take it from.")
    hints = MeshHints(
        sets=sets,
        cells=tag.flag("cells"),
        **_given(tag, {"file": folder.joinpath, "region": _numbers}),
    )
    if hints.region is not None and len(hints.region) not in (4, 6):
        raise tag.error("needs a region of four or six numbers: xmin xmax ymin ymax [zmin zmax].")
    return hints


def _given(tag: Tag, readers: dict[str, Callable[[str], Any]]) -> dict[str, Any]:
    """The attributes that are present, as keywords."""
    present = readers.keys() & tag.attributes.keys()
    return {name.replace("-", "_"): readers[name](tag[name]) for name in present}


def _truth(text: str) -> bool:
    return text.strip() in ("true", "1")


def _numbers(text: str) -> tuple[float, ...]:
    return tuple(map(float, text.split()))


_FRAME: dict[str, Callable[[str], Any]] = {"scale": float, "rotation": _numbers, "shift": _numbers}
_SETTINGS: dict[str, Callable[[str], Any]] = {
    "unfolding": str,
    "interpolation": str,
    "bounded": _truth,
    "uncovered": str,
    "neighbours": int,
    "fit-nodes": int,
    "landmark-share": float,
    "cutting-plane": _numbers,
}
