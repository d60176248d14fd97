"""The converted precice-config.xml and its unfold-config.xml, as text."""

from collections.abc import Collection
from dataclasses import dataclass

from ...errors import InputError
from ..case import Case
from ..config import VERSION
from .bridged import Bridging
from .editor import Lines, element
from .in_process import map_in_process
from .rewrite import Rewrite, actions_on_received_meshes
from .roles import choose_fluid, mistaken_for_motion
from .routes import Route, trace_routes


@dataclass(frozen=True)
class Choices:
    """`in_process` lists the solvers that map: none for a bridge, `None` for all of them."""

    fluids: Collection[str] = ()
    cells: Collection[str] = ()
    in_process: Collection[str] | None = ()


@dataclass(frozen=True)
class Plan:
    precice_config: bytes
    unfold_config: bytes
    notes: list[str]


def plan_conversion(case: Case, choices: Choices) -> Plan:
    for solver in (*choices.fluids, *(choices.in_process or ())):
        case.named("participant", solver)
    for mesh in choices.cells:
        case.named("mesh", mesh)
    routes, rewrite = trace_routes(case), Rewrite(case)
    traced = [route for found in routes.values() for route in found]
    rewrite.remove_mappings()
    solvers = choices.in_process
    if solvers is None:
        solvers = list(dict.fromkeys(name for scheme in routes for name in scheme.members))
    cells = {mesh for route in traced for mesh in route.meshes_with_cells} | set(choices.cells)
    if solvers:
        cells = {mesh for mesh in cells if case.provider(mesh) in solvers}
        tags = [element("solver", {"name": solver}) for solver in solvers]
        tags += _interfaces(rewrite, traced, choices.fluids).values()
        couplings = [element("mesh", {"name": mesh, "cells": "true"}) for mesh in sorted(cells)]
        couplings.append(element("in-process", {}, tags))
        map_in_process(rewrite, routes, solvers)
    else:
        _require_no_ring(case)
        actions, couplings = actions_on_received_meshes(case, traced), []
        for scheme, found in routes.items():
            interfaces = _interfaces(rewrite, found, choices.fluids)
            fluid = case.provider(next(iter(interfaces))[0])
            bridging = Bridging(rewrite, scheme, found, fluid)
            bridging.apply(cells, actions)
            ends = {"relay": bridging.relay, "deputy": bridging.deputy}
            couplings.append(element("bridge", ends, interfaces.values()))
    if cells:
        rewrite.notes.append(f"The solvers are asked for the cells of {', '.join(sorted(cells))}.")
    heading = {"version": VERSION, "precice-config": case.path.name}
    lines = [
        '<?xml version="1.0" encoding="UTF-8" ?>',
        *element("unfold-configuration", heading, couplings),
    ]
    return Plan(rewrite.editor.result(), "\n".join([*lines, ""]).encode(), rewrite.notes)


def _interfaces(
    rewrite: Rewrite, routes: list[Route], stated: Collection[str]
) -> dict[tuple[str, str], Lines]:
    """By their fluid and solid mesh."""
    by_solvers: dict[frozenset[str], list[Route]] = {}
    for route in routes:
        by_solvers.setdefault(frozenset((route.sender, route.receiver)), []).append(route)
    by_meshes: dict[tuple[str, str], list[Lines]] = {}
    for pair, between in by_solvers.items():
        fluid, reason = choose_fluid(rewrite.case, between, stated)
        (solid,) = pair - {fluid}
        rewrite.notes.append(f"{fluid} is the fluid ({reason}), and {solid} the solid.")
        for route in between:
            to = "fluid" if route.receiver == fluid else "solid"
            data = {"name": route.data, "to": to, "constraint": route.constraint}
            if mistaken_for_motion(rewrite.case, route, fluid):
                data["rigid"] = "false"
            meshes = route.mesh_of(fluid), route.mesh_of(solid)
            by_meshes.setdefault(meshes, []).append(element("data", data))
            rewrite.notes.append(
                f"  {route.data}: {route.source} -> {route.target}, {route.constraint}"
            )
    return {
        (fluid, solid): element("interface", {"fluid-mesh": fluid, "solid-mesh": solid}, data)
        for (fluid, solid), data in by_meshes.items()
    }


def _require_no_ring(case: Case) -> None:
    """Bridges connect to their solvers one by one, and in a ring they could wait for ever."""
    groups: list[set[str]] = []
    for scheme in case.schemes:
        members = set(scheme.members)
        touched = [group for group in groups if group & members]
        if any(len(group & members) > 1 for group in touched):
            raise InputError(
                f"{scheme.tag.where}: this scheme closes a ring of coupled solvers, which bridges "
                "cannot start. Use --in-process."
            )
        groups = [group for group in groups if group not in touched] + [members.union(*touched)]
