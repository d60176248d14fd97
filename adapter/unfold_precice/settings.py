"""The choices that the API, the command and the XML share. Imports nothing heavy."""

from dataclasses import dataclass
from math import isfinite
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from .errors import InputError, require_choice

if TYPE_CHECKING:
    from .transform import Transform

SIDES = ("solid", "fluid")
OTHER = {"solid": "fluid", "fluid": "solid"}
CONSTRAINTS = ("consistent", "conservative", "scaled-consistent")
FACES = ("net", "front", "back", "sum")
UNCOVERED_RULES = ("refuse", "nearest", "zero")
FIT_UNFOLDINGS = ("isomap", "landmark-isomap", "lle", "hlle", "ltsa")
UNFIT_UNFOLDINGS = (
    "spe",
    "diffusion-maps",
    "mds",
    "kernel-pca",
    "laplacian-eigenmaps",
    "sammon",
    "autoencoder",
    "t-sne",
)
UNFOLDINGS = ("atlas", *FIT_UNFOLDINGS, *UNFIT_UNFOLDINGS)
INTERPOLATIONS = ("polyharmonic", "quadratic-least-squares")
NEIGHBOURS_RANGE = (4, 64)
FIT_NODES_RANGE = (6, 64)  # a quadratic in 2D has six coefficients


@dataclass(frozen=True)
class Settings:
    """The keywords of `Interface`. The last four belong to the paper's method.

    neighbours: its k, the neighbours of a node in an unfolding other than the atlas.
    fit_nodes: its l, the nearest nodes that "quadratic-least-squares" fits.
    landmark_share: the share of nodes that "landmark-isomap" takes as landmarks.
    cutting_plane: a point and then a normal, in the fluid's frame: six numbers, or four in 2D.
        Without it a closed surface is cut automatically.
    """

    unfolding: str = "atlas"
    interpolation: str = "polyharmonic"
    bounded: bool = False
    uncovered: str = "refuse"
    transform: "Transform | None" = None
    neighbours: int = 12
    fit_nodes: int = 14
    landmark_share: float = 0.01
    cutting_plane: tuple[float, ...] | None = None

    def __post_init__(self) -> None:
        from .transform import Transform

        require_choice("unfolding", self.unfolding, UNFOLDINGS)
        require_choice("interpolation", self.interpolation, INTERPOLATIONS)
        require_choice("rule for uncovered nodes", self.uncovered, UNCOVERED_RULES)
        if self.bounded not in (True, False):
            raise InputError(f"bounded must be True or False, not {self.bounded!r}.")
        if not isinstance(self.transform, Transform | None):
            raise InputError("transform must be a Transform(scale, rotation, shift).")
        plain = {
            "neighbours": _count("neighbours (k)", self.neighbours, *NEIGHBOURS_RANGE),
            "fit_nodes": _count("fit nodes (l)", self.fit_nodes, *FIT_NODES_RANGE),
            "landmark_share": _share(self.landmark_share),
            "cutting_plane": None if self.cutting_plane is None else _plane(self.cutting_plane),
        }
        for name, value in plain.items():
            object.__setattr__(self, name, value)
        if self.cutting_plane is not None and self.unfolding == "atlas":
            raise InputError(
                "The atlas needs no cutting plane. Leave it out, or choose one of the paper's "
                f"unfoldings: {', '.join(FIT_UNFOLDINGS)}."
            )


def _count(what: str, value: Any, least: int, most: int) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(
            f"The number of {what} must be a whole number from {least} to {most}, not {value!r}."
        )
    return int(value)


def _share(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) <= 1:
        raise InputError(
            f"The landmark share must be above 0 and at most 1 (1 % is 0.01), not {value!r}."
        )
    return float(value)


def _plane(given: Any) -> tuple[float, ...]:
    from .arrays import as_floats

    numbers = tuple(as_floats("The cutting plane's numbers", given).ravel().tolist())
    normal = numbers[len(numbers) // 2 :]
    if len(numbers) not in (4, 6) or not all(map(isfinite, numbers)) or not any(normal):
        raise InputError(
            "A cutting plane is a point and then a normal that is not zero: six finite numbers, "
            f"or four in 2D, not {numbers}."
        )
    return numbers
