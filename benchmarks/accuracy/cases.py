"""The generated cases. Each is built when it is asked for, with its nodes shuffled."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from ..geometry import Sample, blade, joined, nozzle, plate, sphere, wingbox

_FINE = (148, 99), (76, 76)
_COARSE = (74, 41), (40, 30)


@dataclass(frozen=True)
class Case:
    """Pressure goes from `fluid` to `solid`, and displacement the other way."""

    fluid: Sample
    solid: Sample
    chord: float = 1.0

    def shuffled(self) -> "Case":
        return replace(self, fluid=self.fluid.shuffled(1), solid=self.solid.shuffled(2))

    @property
    def has_cells(self) -> bool:
        return bool(self.fluid.cells or self.solid.cells)


Cases = dict[str, Callable[[], Case]]


def _blades(
    thickness: float,
    counts: tuple[tuple[int, int], tuple[int, int]] = _FINE,
    layouts: tuple[str, str] = ("quads", "quads"),
    solid_share: float = 1.0,
    solid_clustering: float = 1.0,
) -> Case:
    fluid = blade(counts[0], layouts[0], thickness=thickness, seed=1)
    solid = blade(
        counts[1], layouts[1], thickness=solid_share * thickness, clustering=solid_clustering
    )
    return Case(fluid, solid).shuffled()


def _nozzles(turn: float, fluid: tuple[int, int], solid: tuple[int, int]) -> Case:
    return Case(nozzle(fluid, turn=turn), nozzle(solid, turn=turn)).shuffled()


def _cascade(case: Case) -> Case:
    fluid, solid = (joined(one, one.moved([0, 0.1, 0])) for one in (case.fluid, case.solid))
    return Case(fluid, solid).shuffled()


_UNSTRUCTURED = ("unstructured", "unstructured")

FIELD_CASES: Cases = {
    "blade-6%": lambda: _blades(0.06),
    "blade-2%": lambda: _blades(0.02),
    "blade-4%-other-spacing": lambda: _blades(0.04, solid_clustering=0.7),
    "blade-6%-unstructured": lambda: _blades(0.06, layouts=_UNSTRUCTURED),
    "blade-2%-unstructured": lambda: _blades(0.02, layouts=_UNSTRUCTURED),
    "blade-4%-coarse": lambda: _blades(0.04, _COARSE),
    "blade-4%-face-centres": lambda: _blades(0.04, layouts=("centres", "quads")),
    "blade-6%-thinner-solid": lambda: _blades(0.06, solid_share=0.9),
    "nozzle-quarter": lambda: _nozzles(0.25, (64, 94), (49, 68)),
    "nozzle-full": lambda: _nozzles(1.0, (128, 94), (84, 68)),
}

FACE_CASES: Cases = {
    "two-blades": lambda: _cascade(_blades(0.04)),
    "two-blades-coarse-unstructured": lambda: _cascade(_blades(0.04, _COARSE, _UNSTRUCTURED)),
}

_WING: dict[str, Any] = {"thickness": 0.12, "camber": 0.02, "twist": 10.0}

LOAD_CASES: Cases = {
    "plate-4x-finer-solid": lambda: Case(plate(900, "unstructured"), plate(3600)).shuffled(),
    "sphere-4x-finer-solid": lambda: Case(sphere(1000), sphere(4000)).shuffled(),
    "nozzle-4x-finer-solid": lambda: _nozzles(1.0, (41, 34), (84, 68)),
    "blade-4%-coarse": FIELD_CASES["blade-4%-coarse"],
    "blade-6%-thinner-solid": FIELD_CASES["blade-6%-thinner-solid"],
    "wingbox": lambda: Case(blade((74, 41), **_WING), wingbox(**_WING)).shuffled(),
}
