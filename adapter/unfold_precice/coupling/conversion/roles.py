"""Which of two coupled solvers is the fluid. Forces and motion are mapped differently."""

import re
from collections.abc import Collection

from ...errors import InputError
from ..case import Case
from .routes import Route

_LOAD = re.compile("force|stress|traction|pressure|load", re.IGNORECASE)
_MOTION = re.compile("displ|deform|deflect|position", re.IGNORECASE)
_NOT_MOTION = re.compile(f"{_LOAD.pattern}|flux|gradient|normal", re.IGNORECASE)
_FLUID = re.compile("fluid|flow|cfd|aero|foam|su2", re.IGNORECASE)
_SOLID = re.compile("solid|struct|csm|calculix|shell|beam", re.IGNORECASE)


def choose_fluid(case: Case, routes: list[Route], stated: Collection[str]) -> tuple[str, str]:
    """The fluid among the two solvers of `routes`, and the reason for it."""
    pair = (routes[0].sender, routes[0].receiver)
    if all(solver in stated for solver in pair):
        raise InputError(f"{pair[0]} and {pair[1]} are coupled, so only one can be the fluid.")
    vectors = [route for route in routes if case.value_shape(route.source, route.data)]
    evidence = [
        *((solver, "as stated") for solver in pair if solver in stated),
        *((r.receiver, f"it reads {r.data}") for r in vectors if _MOTION.search(r.data)),
        *((r.sender, f"it writes {r.data}") for r in routes if _LOAD.search(r.data)),
        *(
            (route.sender, f"it writes the conservative vector {route.data}")
            for route in vectors
            if route.constraint == "conservative"
        ),
        *(
            (solver, "by the solvers' names")
            for solver, other in (pair, pair[::-1])
            if _fluidity(solver) > _fluidity(other)
        ),
        *((route.receiver, f"it reads the vector {route.data}") for route in vectors),
        (pair[0], "nothing tells the two apart, and for scalars it does not matter"),
    ]
    return evidence[0]


def mistaken_for_motion(case: Case, route: Route, fluid: str) -> bool:
    """Whether this is a vector for the fluid that its name shows to be no motion."""
    return (
        route.receiver == fluid
        and route.constraint == "consistent"
        and bool(case.value_shape(route.source, route.data))
        and bool(_NOT_MOTION.search(route.data) and not _MOTION.search(route.data))
    )


def _fluidity(name: str) -> int:
    return bool(_FLUID.search(name)) - bool(_SOLID.search(name))
