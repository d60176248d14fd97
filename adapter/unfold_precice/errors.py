"""What is raised for bad input."""

from collections.abc import Collection


class InputError(ValueError):
    """Input that cannot be used. The message says what, where, and what to do."""


class MismatchError(InputError):
    """The two meshes do not lie on each other."""


class UncoveredError(InputError):
    """Some nodes lie beyond the other mesh, and no rule for them was stated."""


def require_choice(what: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"Unknown {what} {value!r}. Choose one of: {', '.join(choices)}.")
