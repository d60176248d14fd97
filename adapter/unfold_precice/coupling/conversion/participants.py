"""The tags of one of the mapper's participants."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from .. import names
from .editor import Lines, element
from .rewrite import Rewrite, access, receive


@dataclass(frozen=True)
class Traffic:
    """The data that the mapper reads and writes on one solver's mesh."""

    participant: str
    mesh: str
    read: list[str]
    written: list[str]


def direct_access(rewrite: Rewrite, traffic: Traffic) -> Iterator[Lines]:
    yield receive(rewrite.case, traffic.mesh, api_access=True)
    yield from (access("read", traffic.mesh, data) for data in traffic.read)
    yield from (access("write", traffic.mesh, data) for data in traffic.written)


def hooked_access(rewrite: Rewrite, traffic: Traffic) -> Iterator[Lines]:
    """See `links.hooked` for what these tags achieve."""
    mesh, anchor = traffic.mesh, names.anchor(traffic.participant, traffic.mesh)
    written = [names.POSITION, *traffic.written]
    rewrite.add("data", element("data:vector", {"name": names.POSITION}))
    rewrite.use_data(mesh, names.POSITION)
    rewrite.keep_observable(mesh, names.POSITION)
    yield from _own_mesh(rewrite, mesh, anchor, written, traffic.read)
    yield receive(rewrite.case, mesh, api_access=False)
    basis = element("basis-function:compact-polynomial-c0", {"support-radius": "0.1"})
    yield _mapping("rbf-global-direct", "write", anchor, mesh, "consistent", basis)
    if traffic.read:
        yield _mapping("nearest-neighbor", "read", mesh, anchor, "consistent")
    for timing, listed in (("write", written), ("read", traffic.read)):
        for data in listed:
            module = f"unfold_precice_hook_{next(rewrite.hook_numbers)}"
            yield element(
                "action:python",
                {"mesh": mesh, "timing": f"{timing}-mapping-post"},
                [
                    element("path", {"name": "."}),
                    element("module", {"name": module}),
                    element("source-data", {"name": data}),
                    element("target-data", {"name": data}),
                ],
            )


def ask_for_cells(rewrite: Rewrite, wanted: Collection[Traffic]) -> Iterator[Lines]:
    """A projection of any data makes the solver send cells, and only an export shows them."""
    for traffic in wanted:
        probe = names.cell_probe(traffic.participant, traffic.mesh)
        data = (traffic.read or traffic.written)[:1]
        yield from _own_mesh(rewrite, traffic.mesh, probe, [], data)
        yield _mapping("nearest-projection", "read", traffic.mesh, probe, "consistent")
    if wanted:
        never = {"directory": names.CELLS_FOLDER, "every-n-time-windows": "1000000000"}
        yield element("export:vtk", never)


def _own_mesh(
    rewrite: Rewrite, partner: str, mesh: str, written: list[str], read: list[str]
) -> Iterator[Lines]:
    """Declare a small mesh of the mapper's."""
    attributes = {"name": mesh, "dimensions": str(rewrite.case.dimension(partner))}
    used = [element("use-data", {"name": data}) for data in (*written, *read)]
    rewrite.add("mesh", element("mesh", attributes, used))
    yield element("provide-mesh", {"name": mesh})
    yield from (access("write", mesh, data) for data in written)
    yield from (access("read", mesh, data) for data in read)


def _mapping(
    kind: str, direction: str, source: str, target: str, constraint: str, *children: Lines
) -> Lines:
    attributes = {"direction": direction, "from": source, "to": target, "constraint": constraint}
    return element(f"mapping:{kind}", attributes, children)
