"""The choices that the API, the command and the XML share. Imports nothing heavy."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from .errors import InputError, require_choice

if TYPE_CHECKING:
    from .transform import Transform

SIDES = ("solid", "fluid")
CONSTRAINTS = ("consistent", "conservative", "scaled-consistent")
FACES = ("net", "front", "back", "sum")
UNCOVERED_RULES = ("refuse", "nearest", "zero")
UNFOLDINGS = ("atlas",)
INTERPOLATIONS = ("polyharmonic",)


@dataclass(frozen=True)
class Settings:
    """The keywords of `Interface`."""

    unfolding: str = "atlas"
    interpolation: str = "polyharmonic"
    bounded: bool = False
    uncovered: str = "refuse"
    transform: "Transform | None" = None

    def __post_init__(self) -> None:
        from .transform import Transform

        require_choice("unfolding", self.unfolding, UNFOLDINGS)
        require_choice("interpolation", self.interpolation, INTERPOLATIONS)
        require_choice("rule for uncovered nodes", self.uncovered, UNCOVERED_RULES)
        if self.bounded not in (True, False):
            raise InputError(f"bounded must be True or False, not {self.bounded!r}.")
        if not isinstance(self.transform, Transform | None):
            raise InputError("transform must be a Transform(scale, rotation, shift).")
