"""The preCICE configuration of a reference run. The solid holds every mapping."""

from collections.abc import Sequence
from dataclasses import dataclass

from unfold_precice.arrays import Floats


@dataclass(frozen=True)
class Mapping:
    """A preCICE mapping tag, the basis function inside it, and any further attributes."""

    tag: str
    basis: str = ""
    attributes: str = ""

    @classmethod
    def thin_plate_splines(cls) -> "Mapping":
        return cls("rbf-pum-direct", "<basis-function:thin-plate-splines/>")

    @classmethod
    def compact_c6(cls, radius: float) -> "Mapping":
        basis = f'<basis-function:compact-polynomial-c6 support-radius="{radius!r}"/>'
        return cls("rbf-pum-direct", basis)


@dataclass(frozen=True)
class Transfer:
    """Values to carry `to` "solid" or "fluid". One run takes one constraint each way."""

    to: str
    values: Floats
    constraint: str = "consistent"

    @property
    def source(self) -> str:
        return "fluid" if self.to == "solid" else "solid"


def configuration(
    mapping: Mapping, transfers: Sequence[Transfer], dimension: int, steps: int
) -> str:
    data = uses = exchanges = ""
    access = {"fluid": "", "solid": ""}
    for index, transfer in enumerate(transfers):
        name, source, to = f"data{index}", transfer.source, transfer.to
        data += f'<data:{"scalar" if transfer.values.ndim == 1 else "vector"} name="{name}"/>'
        uses += f'<use-data name="{name}"/>'
        access[source] += f'<write-data name="{name}" mesh="{source}"/>'
        access[to] += f'<read-data name="{name}" mesh="{to}"/>'
        exchanges += f'<exchange data="{name}" mesh="fluid" from="{source}" to="{to}"/>'
    mappings = "".join(
        f'<mapping:{mapping.tag} direction="{"read" if to == "solid" else "write"}" '
        f'from="{transfer.source}" to="{to}" constraint="{transfer.constraint}" '
        f"{mapping.attributes}>{mapping.basis}</mapping:{mapping.tag}>"
        for to, transfer in {transfer.to: transfer for transfer in transfers}.items()
    )
    return f"""<?xml version="1.0"?>
<precice-configuration>
  <log><sink filter="%Severity% > warning"/></log>
  <profiling mode="all"/>
  {data}
  <mesh name="fluid" dimensions="{dimension}">{uses}</mesh>
  <mesh name="solid" dimensions="{dimension}">{uses}</mesh>
  <participant name="fluid"><provide-mesh name="fluid"/>{access["fluid"]}</participant>
  <participant name="solid">
    <provide-mesh name="solid"/>
    <receive-mesh name="fluid" from="fluid"/>
    {access["solid"]}{mappings}
  </participant>
  <m2n:sockets acceptor="fluid" connector="solid"/>
  <coupling-scheme:serial-explicit>
    <participants first="fluid" second="solid"/>
    <max-time-windows value="{steps + 1}"/>
    <time-window-size value="1"/>
    {exchanges}
  </coupling-scheme:serial-explicit>
</precice-configuration>
"""
