"""One self-contained page that says whether to trust a mapping, and its figures as JSON."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..atomic import replacing
from ..errors import InputError
from ..interface import Interface
from .figures import measure
from .page import render
from .pictures import scene
from .samples import Sample, examine
from .verdict import judge

__all__ = ["Sample", "write_report"]
_VERSION = 1


def write_report(
    path: str | os.PathLike[str],
    interface: Interface,
    samples: Sequence[Sample] = (),
    names: tuple[str, str] = ("mesh", "mesh"),
) -> dict[str, Any]:
    """Write the page, and beside it a .json file with the figures, which are also returned.

    samples: fields to show on both sides, with their round-trip errors and balances.
    names: what to call the fluid's mesh and the solid's.
    """
    page, beside = Path(path), Path(path).with_suffix(".json")
    if page == beside:
        raise InputError(f"The report is a web page, so {page} must end in .html.")
    examined = [examine(sample, interface) for sample in samples]
    figures = measure(interface, names) | {"fields": [field.figures for field in examined]}
    figures = {"version": _VERSION, "verdict": judge(figures), **figures}
    with replacing(page) as page_scratch, replacing(beside) as json_scratch:
        page_scratch.write_text(render(figures, scene(interface, examined)), encoding="utf-8")
        json_scratch.write_text(json.dumps(figures, indent=2, allow_nan=False) + "\n")
    return figures
