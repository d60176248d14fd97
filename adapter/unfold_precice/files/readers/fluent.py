"""Fluent's profiles: ((name point n) (x ...) (y ...) (field ...)), one for each surface."""

import re
from pathlib import Path

import numpy as np

from ...errors import InputError
from ..model import Model, joined
from .columns import point_model
from .text import read_text


def read(path: Path) -> Model:
    text = read_text(path)
    if text.count("(") != text.count(")"):
        raise InputError("it is cut short: its brackets do not close")
    parts = []
    for profile in re.split(r"\(\s*(?=\()", text)[1:]:
        heading, *lists = (entry.split() for entry in re.findall(r"\(([^()]*)\)", profile))
        parts.append((heading[0], point_model({n: np.array(v, float) for n, *v in lists})))
    return joined(parts)
