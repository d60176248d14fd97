"""The page's HTML. Every piece of text passes through `escape` or through JSON."""

import json
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from .figures import SIDES
from .verdict import percent, vector


def render(figures: dict[str, Any], scene: dict[str, Any]) -> str:
    def asset(name: str) -> str:
        return files(__package__).joinpath(name).read_text("utf-8")

    verdict = figures["verdict"]
    return Template(asset("page.html")).substitute(
        {side: escape(figures[side]["name"]) for side in SIDES},
        level=verdict["level"],
        headline=escape(verdict["headline"]),
        findings="".join(f"<li>{escape(finding)}</li>" for finding in verdict["findings"]),
        charts=f"{len(scene['charts']):,} of {figures['charts']:,}",
        method=escape(
            f"Unfolded by {figures['unfolding']}, interpolated by {figures['interpolation']}. "
            f"The set-up took {figures['setup_seconds']:.2g} s."
        ),
        meshes=_mesh_table(figures),
        fields="".join(map(_field_section, figures["fields"])),
        style=asset("page.css"),
        scene=json.dumps(scene).replace("<", "\\u003c"),
        script=asset("raster.js") + asset("viewer.js"),
    )


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    return f"<table>{row(heads, 'th')}{''.join(row(cells, 'td') for cells in rows)}</table>"


def _mesh_table(figures: dict[str, Any]) -> str:
    def column(mesh: dict[str, Any]) -> dict[str, str]:
        return {
            "Nodes": f"{mesh['nodes']:,}",
            "Cells": f"{mesh['cells']:,}",
            "Bounding box": " to ".join(map(vector, mesh["box"])),
            "Median gap": f"{mesh['median_gap']:.3g}",
            "Largest gap": f"{mesh['largest_gap']:.3g}",
            "Nodes not covered": f"{mesh['uncovered']:,}",
            **{f"Fall-backs to {kind}": f"{n:,}" for kind, n in mesh["fallbacks"].items()},
            "Uncertain sides": f"{mesh['uncertain_sides']:,}",
            "Two-sided nodes": f"{mesh['two_sided']:,}",
            "Error of a smooth test field (RMS over range)": percent(mesh["test_error"]),
        }

    fluid, solid = (column(figures[side]) for side in SIDES)
    return _table(("", "Fluid", "Solid"), ((name, fluid[name], solid[name]) for name in fluid))


def _field_section(field: dict[str, Any]) -> str:
    ranges = ("{:.6g} to {:.6g}".format(*field["range"][side]) for side in SIDES)
    rows = [("Range", *ranges, "")] + [
        (b["quantity"], vector(b["fluid"], 6), vector(b["solid"], 6), percent(b["difference"]))
        for b in field["balances"]
    ]
    text = f"Mapped to the {field['to']} as {field['constraint']}."
    if field["as_forces"]:
        text = (
            "Integrated on the fluid and passed on as nodal forces, which keep its totals. "
            "The picture shows the pressure itself, mapped as consistent."
        )
    if trip := field["round_trip"]:
        text += (
            f" Its round-trip error, |P \u2212 P\u2032|/2, is {percent(trip['rms_over_range'])} of "
            f"the range as an RMS, and at most {trip['largest']:.3g}. Relative to |P| it is at "
            f"most {percent(trip['largest_relative'])}, leaving out {trip['nodes_near_zero']:,} "
            "nodes where P is near zero."
        )
    table = _table(("", "Fluid", "Solid", "Difference"), rows)
    return f"<section><h2>{escape(field['name'])}</h2><p>{escape(text)}</p>{table}</section>"
