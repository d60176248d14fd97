"""Apply a conversion to the files of a case, without ever losing one."""

from collections.abc import Iterator
from difflib import unified_diff
from itertools import count
from pathlib import Path
from shutil import copymode

from ...atomic import replacing
from ...errors import InputError
from .. import names
from ..case import Case
from ..config import read_config
from .plan import Choices, Plan, plan_conversion


def convert(path: Path, choices: Choices, dry_run: bool = False) -> Iterator[str]:
    """Yields the lines to show."""
    path = path.resolve() if path.is_symlink() else path  # solvers often link to one shared file
    case, settings = Case(path), path.with_name(names.CONFIG_FILE)
    if _is_converted(case, settings):
        if choices != Choices() and not _made_with(case, choices):
            raise InputError(
                f"{path} is already converted, with other options. To apply these, put its "
                f"original back in its place and remove {settings}."
            )
        yield f"{path} is already converted. Nothing was changed."
        return
    plan = plan_conversion(case, choices)
    if settings.exists() and settings.read_bytes() != plan.unfold_config:
        raise InputError(
            f"{settings} exists and may hold your settings. Move it away, then convert again."
        )
    yield from plan.notes
    if dry_run:
        yield from _difference(path, case.document.text, plan.precice_config)
        yield from _difference(settings, b"", plan.unfold_config)
        return
    original = _write(case, plan, settings)
    yield f"Rewrote {path}, kept the original as {original.name}, and wrote {settings.name}."
    if choices.in_process == ():
        yield f"Start the solvers as before, and beside them: unfold-precice run {settings}"
    else:
        yield "In each solver that maps, use unfold_precice.Participant for precice.Participant."


def _is_converted(case: Case, settings: Path) -> bool:
    participants = case.root.all("participant")
    if any(tag["name"].startswith(names.PREFIX) for tag in participants):
        if not settings.exists():
            raise InputError(
                f"{case.path} is already converted, but {settings} is missing. Put the original "
                "back in its place, and convert again."
            )
        return True
    if any(tag.all("mapping") for tag in participants) or not settings.exists():
        return False
    return read_config(settings).precice == case.path.absolute()


def _made_with(case: Case, choices: Choices) -> bool:
    """Whether these choices turn one of the kept originals into this case and its roles."""
    config = read_config(case.path.with_name(names.CONFIG_FILE))
    couplings = [*config.bridges, *filter(None, [config.in_process])]
    fluids = {case.provider(pair.fluid) for coupling in couplings for pair in coupling.pairs}
    for original in _original_names(case.path):
        if not original.exists():
            break
        if plan_conversion(Case(original), choices).precice_config == case.document.text:
            return fluids.issuperset(choices.fluids)
    return False


def _original_names(path: Path) -> Iterator[Path]:
    for number in count(1):
        yield path.with_suffix(f".original{f'-{number}' if number > 1 else ''}{path.suffix}")


def _write(case: Case, plan: Plan, settings: Path) -> Path:
    text = case.document.text
    original = next(
        path
        for path in _original_names(case.path)
        if not path.exists() or path.read_bytes() == text
    )
    for path, content in (
        (original, text),
        (settings, plan.unfold_config),
        (case.path, plan.precice_config),  # last, so that an interruption leaves the case whole
    ):
        with replacing(path) as scratch:
            scratch.write_bytes(content)
            if path != settings:
                copymode(case.path, scratch)
    return original


def _difference(path: Path, before: bytes, after: bytes) -> Iterator[str]:
    old, new = (text.decode(errors="replace").splitlines() for text in (before, after))
    return unified_diff(old, new, str(path), str(path), lineterm="")
