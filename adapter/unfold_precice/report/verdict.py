"""The figures in plain words."""

from collections.abc import Iterator
from math import inf
from typing import Any

from .figures import SIDES

_HEADLINES = {
    "good": "This mapping can be trusted.",
    "check": "Look at the points below before you rely on this mapping.",
    "bad": "Do not rely on this mapping.",
}
Check = tuple[float, float, float, str]  # a figure, where it earns a look, where it is bad, and why


def judge(figures: dict[str, Any]) -> dict[str, Any]:
    checks = [check for side in SIDES for check in _mesh_checks(figures, side)]
    checks += [check for field in figures["fields"] for check in _field_checks(field)]
    bad = [text for value, _, limit, text in checks if value > limit]
    doubtful = [text for value, notable, limit, text in checks if notable < value <= limit]
    level = "bad" if bad else "check" if doubtful else "good"
    findings = [*bad, *doubtful] or _reassurance(figures)
    return {"level": level, "headline": _HEADLINES[level], "findings": findings}


def percent(share: float) -> str:
    return f"{100 * share:.0f} %" if share >= 0.1 else f"{100 * share:.2g} %"


def vector(numbers: list[float], digits: int = 4) -> str:
    text = ", ".join(f"{number:.{digits}g}" for number in numbers)
    return f"({text})" if len(numbers) > 1 else text


def _mesh_checks(figures: dict[str, Any], side: str) -> Iterator[Check]:
    mesh = figures[side]

    def some(count: int) -> str:
        return f"{count:,} of the {side}'s {mesh['nodes']:,} nodes"

    if count := mesh["uncovered"]:
        low, high = map(vector, mesh["uncovered_box"])
        text = (
            f"The other mesh does not reach {some(count)}, between {low} and {high}. "
            "Select the wetted surface only, or say what they get with --uncovered."
        )
        yield count / mesh["nodes"], 0, 0.25, text
    gap = mesh["largest_gap"] / figures["size"]
    text = (
        f"The {side} lies up to {mesh['largest_gap']:.3g} from the other mesh, which is "
        f"{percent(gap)} of the body's size. That is right only for a structure inside the skin."
    )
    yield gap, 0.02, inf, text
    count = mesh["fallbacks"]["linear"] + mesh["fallbacks"]["barycentric"]
    text = f"{some(count)} fall back to linear weights, which are safe but less accurate."
    yield count / mesh["nodes"], 0.2, inf, text
    count = mesh["uncertain_sides"]
    text = f"At {some(count)} it is hard to tell one face of a thin body from the other."
    if not all(figures[one]["cells"] for one in SIDES):
        text += " Files with cells would help."
    yield count / mesh["nodes"], 0.01, 0.25, text
    text = (
        f"A smooth test field arrives on the {side} with an error of "
        f"{percent(mesh['test_error'])}. The other mesh is too coarse, or too far away."
    )
    yield mesh["test_error"], 0.01, 0.1, text


def _field_checks(field: dict[str, Any]) -> Iterator[Check]:
    name = f"\u201c{field['name']}\u201d"
    if field["round_trip"] and not field["as_forces"]:
        error = field["round_trip"]["rms_over_range"]
        text = (
            f"{name} has a round-trip error of {percent(error)} of its range: "
            f"the {field['to']} is too coarse for its detail."
        )
        yield error, 0.02, 0.1, text
    for balance in field["balances"]:
        text = (
            f"The {balance['quantity'].lower()} of {name} differs by "
            f"{percent(balance['difference'])} between the two sides."
        )
        if field["constraint"] == "consistent" and balance["quantity"] in ("Force", "Moment"):
            text += " With --pressure-to-forces it is exact."
        yield balance["difference"], 0.02, 0.2, text


def _reassurance(figures: dict[str, Any]) -> list[str]:
    gap = max(figures[side]["largest_gap"] for side in SIDES) / figures["size"]
    error = max(figures[side]["test_error"] for side in SIDES)
    findings = [
        f"Each mesh covers the other, with gaps of at most {percent(gap)} of the body's size.",
        f"A smooth test field arrives with an error of {percent(error)} of its range.",
    ]
    if differences := [b["difference"] for field in figures["fields"] for b in field["balances"]]:
        findings.append(f"The totals on the two sides agree to {percent(max(differences))}.")
    return findings
