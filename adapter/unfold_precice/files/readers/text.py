"""Text files, and the decks that include others."""

import re
from collections.abc import Collection
from pathlib import Path

from ...errors import InputError
from ..outputs import SIGNATURE

_FRACTION = re.compile(r"(?:\.\d*(?:[eE][-+]?\d*)?)?$")
_STEP = re.compile(r"^[ \t]*\*STEP\b", re.IGNORECASE | re.MULTILINE)


def read_text(path: Path) -> str:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise InputError("it is binary or UTF-16. Save it as plain text, in ASCII or UTF-8")
    if _ends_within_a_number(text):
        raise InputError(
            "it is cut short in its last number. If it is whole, end it with a newline"
        )
    return text


def _ends_within_a_number(text: str) -> bool:
    """Whether the last line stops short of a number format that all the lines above it keep."""
    *above, last = (len(_FRACTION.findall(line)[0]) for line in text[-50_000:].split("\n")[-50:])
    return (
        bool(re.search(r"\d[.eE+-]*\Z", text[-4:]))
        and len(above) >= 20
        and last < min(above) == max(above)
    )


def with_includes(
    path: Path, statement: re.Pattern[str], outputs: Collection[Path]
) -> tuple[str, list[Path]]:
    """The text, with each `statement` followed by the file that it names, and those files.

    A deck often includes the very loads that are to be written. They need not exist yet, and
    where they do, they are no input.
    """
    included: list[Path] = []
    to_come = {output.resolve() for output in outputs}

    def expand(file: Path, text: str, above: tuple[Path, ...]) -> str:
        if file.resolve() in above:
            raise InputError(f"{file} includes itself")

        def insert(found: re.Match[str]) -> str:
            name = re.sub(r"\s*\n\s*", "", found["name"]).strip().strip("\"'").replace("\\", "/")
            # Solvers look beside the main deck, some of them also beside the including file.
            places = [path.parent / name, file.parent / name]
            other = next(filter(Path.exists, places), places[0])
            if not other.exists() and (
                other.resolve() in to_come or _STEP.search(text, 0, found.start())
            ):
                return ""
            content = read_text(other)
            if SIGNATURE in content[:80]:
                return ""
            included.append(other)
            return f"{found[0]}\n{expand(other, content, (*above, file.resolve()))}\n"

        return statement.sub(insert, text)

    return expand(path, read_text(path), ()), included
