"""Faults that would otherwise make a coupled run hang, or go wrong in silence."""

from ..arrays import Floats, non_finite_rows
from ..errors import InputError
from ..files.outputs import protect_inputs
from . import names
from .case import TIME_TAGS, Case, Scheme
from .config import Config, Coupling


def require_finite_data(
    solver: str, mesh: str, data: str, points: Floats, values: Floats, window: int
) -> None:
    if len(vertices := non_finite_rows(values)):
        raise InputError(
            f"{data} from {solver} is NaN or infinite in time window {window}, at {len(vertices)} "
            f"of {len(values)} vertices of {mesh}, first at vertex {vertices[0]} "
            f"{tuple(points[vertices[0]].tolist())}. Check {solver}'s log for divergence."
        )


def require_sound_names(config: Config, case: Case) -> None:
    """Of meshes, and of the files that will be written."""
    couplings = [*config.bridges, *filter(None, [config.in_process])]
    mapped = [mesh for c in couplings for pair in c.pairs for mesh in (pair.fluid, pair.solid)]
    for mesh in (*mapped, *config.meshes):
        case.named("mesh", mesh)
    pairs = [pair for coupling in couplings for pair in coupling.pairs]
    reports = [pair.report for pair in pairs if pair.report]
    caches = [pair.cache for pair in pairs if pair.cache]
    protect_inputs(
        [*caches, *reports, *(report.with_suffix(".json") for report in reports)],
        [config.path, config.precice, *(h.file for h in config.meshes.values() if h.file)],
    )
    for mesh, hints in config.meshes.items():
        if hints.region and len(hints.region) != 2 * case.dimension(mesh):
            raise InputError(f"{config.path}: the region of {mesh} needs two numbers an axis.")


def require_matching_bridge(config: Config, case: Case, bridge: Coupling) -> None:
    """Both files can be edited after `convert`, and must still tell the same story."""
    for name in (bridge.relay, bridge.deputy):
        case.named("participant", name)
    for mesh in (name for name, hints in config.meshes.items() if hints.cells):
        raise InputError(
            f"{config.path}: cells= is for the in-process mode. For a bridge, convert the "
            f"original case with --cells {mesh}."
        )
    inner, outer = case.scheme_of(bridge.relay), case.scheme_of(bridge.deputy)
    if _timing(inner) != _timing(outer):
        raise inner.tag.error(
            f"has other time settings than the scheme at {outer.tag.where}. Make them equal."
        )
    listed = {(mesh, flow.data) for flow in bridge.flows for mesh in (flow.source, flow.target)}
    exchanges = [
        tag
        for tag in (*inner.exchanges, *outer.exchanges)
        if tag["data"] != names.counter(bridge.relay)
    ]
    for tag in exchanges:
        if (tag["mesh"], tag["data"]) not in listed:
            raise tag.error(f"carries {tag['data']}, but {config.path} has no <data> for it.")
    ends = {
        (tag["mesh"], tag["data"], tag["to"] in (bridge.relay, bridge.deputy)) for tag in exchanges
    }
    targets = [(flow.target, flow.data) for flow in bridge.flows]
    for flow in bridge.flows:
        if not {(flow.source, flow.data, True), (flow.target, flow.data, False)} <= ends:
            raise InputError(
                f"{config.path} maps {flow.data} from {flow.source} to {flow.target}, but "
                f"{case.path} does not exchange it that way. Check its name and its to=."
            )
        if targets.count((flow.target, flow.data)) > 1:
            raise InputError(f"{config.path} maps {flow.data} to {flow.target} twice.")
    if not case.is_hooked(bridge.relay):
        _require_plain_waveforms(case, bridge, [inner, outer])


def _require_plain_waveforms(case: Case, bridge: Coupling, schemes: list[Scheme]) -> None:
    substeps = {
        (tag["mesh"], tag["data"]): scheme.has_substeps(tag)
        for scheme in schemes
        for tag in scheme.exchanges
    }
    for flow in bridge.flows:
        if case.waveform_degree(flow.data) > 1:
            raise case.named("data", flow.data).error(
                "has a waveform-degree that needs another kind of bridge. Set it in the original "
                "case, and convert that."
            )
        if substeps[flow.source, flow.data] != substeps[flow.target, flow.data]:
            raise InputError(
                f"{case.path}: only one of the two exchanges of {flow.data} has substeps. "
                "Make them equal."
            )


def _timing(scheme: Scheme) -> dict[str, object]:
    def number(text: str) -> object:
        try:
            return float(text)
        except ValueError:
            return text

    tags = [tag for tag in scheme.tag.children if tag.name in TIME_TAGS]
    return {tag.name: (number(tag.get("value")), tag.get("method", "fixed")) for tag in tags}
