"""What the page's script draws: thinned meshes, a byte a node for each map, and some charts."""

from base64 import b64encode
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..interface import Interface
from ..quality import FALLBACKS
from ..unfolding.embedding import Chart
from .figures import SIDES, placed_points, uncovered
from .samples import Examined, magnitudes
from .thinning import Thinned, thinned

_MOST_FIELDS = 24
_MOST_CHARTS = 240
_CHART_NODES = 60_000  # for each side, over all charts


def scene(interface: Interface, fields: Sequence[Examined]) -> dict[str, Any]:
    stage = _Stage(interface)
    quality = {side: interface.quality(side) for side in SIDES}
    gaps = {side: np.nan_to_num(quality[side].gap, posinf=0) for side in SIDES}
    layers = [
        stage.layer("Meshes", "Each mesh, with the nodes of the other as dots.", interface, {}),
        stage.layer("Gap", "The distance to the other surface.", interface, gaps, worst=True),
    ]
    for title, caption, attribute, labels in (
        (
            "Coverage",
            "Whether the other mesh reaches a node.",
            "covered",
            ("covered", "not covered"),
        ),
        ("Fall-backs", "Where the full order was not safe.", "fallback", FALLBACKS),
        (
            "Uncertain sides",
            "Where the face was hard to tell.",
            "uncertain_side",
            ("sure", "uncertain"),
        ),
        ("Two-sided", "Shells with fluid on both faces.", "two_sided", ("one face", "both faces")),
    ):
        classes = {side: getattr(quality[side], attribute) for side in SIDES}
        if attribute == "covered":
            classes = {side: uncovered(interface, side) for side in SIDES}
        if attribute != "two_sided" or classes["solid"].any():
            layers.append(stage.layer(title, caption, interface, classes, labels, worst=True))
    for field in fields[:_MOST_FIELDS]:
        name, constraint = field.figures["name"], field.figures["constraint"]
        values = {side: magnitudes(field.values[side]) for side in SIDES}
        what = "The values" if field.values["fluid"].ndim == 1 else "The magnitude"
        caption = f"{what}, given on the {field.source} and mapped as {constraint}."
        layers.append(stage.layer(name, caption, field.interface, values))
        if field.errors is not None:
            caption = "Half the change in a value that is mapped there and back."
            errors = {field.source: field.errors}
            layers.append(
                stage.layer(f"{name}: round trip", caption, field.interface, errors, worst=True)
            )
    return {
        "meshes": stage.meshes,
        "layers": layers,
        "charts": _charts(interface, stage),
        "extent": (np.ptp(stage.scaled(interface.fluid.points), axis=0)).tolist(),
    }


class _Stage:
    """The meshes of the page, centred and scaled alike. Values on faces bring one of their own."""

    def __init__(self, interface: Interface):
        points = np.concatenate([placed_points(interface, side) for side in SIDES])
        self._centre = (points.min(axis=0) + points.max(axis=0)) / 2
        self._radius = np.linalg.norm(points - self._centre, axis=1).max() or 1.0
        self._thinned: dict[int, tuple[int, Thinned]] = {}
        self.meshes: list[dict[str, str]] = []

    def scaled(self, points: Floats) -> Floats:
        return np.pad((points - self._centre) / self._radius, ((0, 0), (0, 3 - points.shape[1])))

    def layer(
        self,
        title: str,
        caption: str,
        interface: Interface,
        values: dict[str, Floats],
        classes: Sequence[str] = (),
        worst: bool = False,
    ) -> dict[str, Any]:
        low = 0.0 if worst or not values else min(float(v.min()) for v in values.values())
        high = 255.0 if classes else max((float(v.max()) for v in values.values()), default=0.0)
        views = []
        for side in SIDES:
            index, mesh = self._mesh(interface, side)
            views.append({"mesh": index, "values": ""})
            if side in values:
                shown = mesh.worst(values[side]) if worst else values[side][mesh.nodes]
                views[-1]["values"] = _packed(
                    np.rint(255 * (shown - low) / (high - low or 1)), "u1"
                )
        return {
            "title": title,
            "caption": caption,
            "range": [low, high],
            "classes": classes,
            "views": views,
        }

    def _mesh(self, interface: Interface, side: str) -> tuple[int, Thinned]:
        mesh = getattr(interface, side)
        if id(mesh) not in self._thinned:
            thin = thinned(mesh)
            self._thinned[id(mesh)] = len(self.meshes), thin
            self.meshes.append(
                {
                    "points": _packed(
                        self.scaled(placed_points(interface, side)[thin.nodes]), "<f4"
                    ),
                    "triangles": _packed(thin.triangles, "<u2"),
                    "lines": _packed(thin.lines, "<u2"),
                }
            )
        return self._thinned[id(mesh)]


def _charts(interface: Interface, stage: _Stage) -> list[dict[str, Any]]:
    embedding = interface.embedding
    picks = np.linspace(0, len(embedding) - 1, min(len(embedding), _MOST_CHARTS)).astype(int)
    points = {side: placed_points(interface, side) for side in SIDES}

    def drawn(chart: Chart, side: str) -> dict[str, Any]:
        nodes, flat = getattr(chart, f"{side}_nodes"), getattr(chart, f"{side}_coordinates")
        most = _CHART_NODES // len(picks)
        rows = np.random.default_rng(0).permutation(len(nodes))[:most]
        return {
            "count": len(nodes),
            "flat": _packed(np.pad(flat[rows], ((0, 0), (0, 2 - flat.shape[1]))), "<f4"),
            "points": _packed(stage.scaled(points[side][nodes[rows]]), "<f4"),
        }

    charts = ((int(pick), embedding[pick]) for pick in picks)
    return [
        {"number": n + 1, "sides": [drawn(chart, side) for side in SIDES]} for n, chart in charts
    ]


def _packed(values: ArrayLike, kind: str) -> str:
    return b64encode(np.ascontiguousarray(values, kind).tobytes()).decode()
